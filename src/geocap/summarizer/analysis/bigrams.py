"""Describing each bigram in the documents, so that a model can say how likely a person is to use it."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from geocap.object_types.models import Floats, Keys, TypeModels, bigram_keys
from geocap.summarizer.analysis.mentions import Name
from geocap.summarizer.analysis.sentences import Sentence
from geocap.summarizer.analysis.topic import Topic
from geocap.text.english.common import STOP_WORDS
from geocap.text.tokens import lemma, words

_SENTENCE_FEATURES = ("names the place", "past tense", "superlative", "opens paragraph", "sentence length")
_KIND_FEATURES = ("is settlement", "is structure", "is natural")
_SPREAD_FEATURES = (
    "central count", "relevant count", "early count", "central documents", "other documents", "early documents",
    "first sentence", "first paragraph",
)  # fmt: skip
_WORD_FEATURES = (*_SPREAD_FEATURES, "stop word", "in name", "number", "year", "capitalised", "general share")
_SIZE_FEATURES = ("central sentences", "whole documents", "documents")
_TYPE_FEATURES = ("type share", "type probability", "first word: type share", "second word: type share")
FEATURES = (
    *_SENTENCE_FEATURES,
    *_KIND_FEATURES,
    *_SPREAD_FEATURES,
    *(f"{word} word: {name}" for word in ("first", "second") for name in _WORD_FEATURES),
    *_SIZE_FEATURES,
    "general share",
    *_TYPE_FEATURES,
)

_FAR = 500
_BROAD_TYPES = (("settlement", "division"), ("structure",), ("landscape", "water"))
_SUPERLATIVE = re.compile(r"est\b(?<!west)(?<!forest)|\b(?:most|famous|known|first|only|Heritage)\b")


@dataclass(frozen=True)
class Bigrams:
    pairs: list[tuple[str, str]]
    features: dict[str, NDArray[np.float32]]
    """By name, one value for each pair."""

    def matrix(self, names: Sequence[str]) -> NDArray[np.float32]:
        return np.column_stack([self.features[name] for name in names])


@dataclass(frozen=True)
class _Occurrences:
    """Where each token stands, as parallel arrays."""

    document: Keys
    number: Keys
    paragraph: Keys
    is_central: NDArray[np.bool_]
    """In a document about the place."""
    is_relevant: NDArray[np.bool_]
    """In a passage about the place."""

    def take(self, mask: NDArray[np.bool_]) -> "_Occurrences":
        return _Occurrences(*(column[mask] for column in vars(self).values()))


def describe_bigrams(
    documents: Sequence[list[Sentence]], topic: Topic, name: Name, models: TypeModels, wanted: set[Sentence]
) -> Bigrams:
    """The bigrams of the `wanted` sentences, with evidence from every document."""
    central = {sentence for passage in topic.passages if passage.is_whole for sentence in passage.sentences}
    relevant = {sentence for passage in topic.passages for sentence in passage.sentences}
    sentences = [(i, sentence) for i, document in enumerate(documents) for sentence in document]
    lengths = [len(sentence.terms) for _, sentence in sentences]
    numbers: dict[str, int] = {}
    tokens = np.array([numbers.setdefault(term, len(numbers)) for _, s in sentences for term in s.terms], np.int64)
    rows = [
        (i, s.number, s.paragraph, s in central, s in relevant, s in wanted, n) for n, (i, s) in enumerate(sentences)
    ]
    document, number, paragraph, is_central, is_relevant, is_wanted, serial = np.repeat(rows, lengths, axis=0).T
    where = _Occurrences(document, number, paragraph, is_central > 0, is_relevant > 0)
    continues = np.append(serial[1:] == serial[:-1], False)
    keys, pair_numbers = np.unique((tokens * len(numbers) + np.roll(tokens, -1))[continues], return_inverse=True)
    chosen = np.unique(pair_numbers[is_wanted[continues] > 0])
    first, second = np.divmod(keys[chosen], len(numbers))

    vocabulary = list(numbers)
    capitals = np.array([word[0].isupper() for _, s in sentences for word in words(s.text)], float)
    known = models.numbers([lemma(term) for term in vocabulary])
    general, own = models.model(None), models.model(topic.type)
    word_features = np.column_stack(
        [
            _spread(tokens, len(numbers), where),
            [(term in STOP_WORDS, term in name.words, term.isdigit(), _is_year(term)) for term in vocabulary],
            np.bincount(tokens, capitals) / np.bincount(tokens),
            _log_share(general.unigrams.signature_scores(known)),
        ]
    )
    typical = _log_share(own.unigrams.signature_scores(known))
    pair_keys = bigram_keys(known[first], known[second])
    sizes = np.log1p([len(central), sum(passage.is_whole for passage in topic.passages), len(documents)])
    kinds = [bool(topic.type and topic.type.is_a(*names)) for names in _BROAD_TYPES]
    marks = np.repeat([_marks(sentence, name) for _, sentence in sentences], lengths, axis=0)[continues]
    occurrences = np.bincount(pair_numbers)[chosen]
    features = np.column_stack(
        [
            *(np.bincount(pair_numbers, mark)[chosen] / occurrences for mark in marks.T),
            np.tile(kinds, (len(chosen), 1)),
            _spread(pair_numbers, len(keys), where.take(continues))[chosen],
            word_features[first],
            word_features[second],
            np.tile(sizes, (len(chosen), 1)),
            _log_share(general.bigrams.signature_scores(pair_keys)),
            _log_share(own.bigrams.signature_scores(pair_keys)),
            _log_share(own.bigrams.probabilities_of(pair_keys)),
            typical[first],
            typical[second],
        ]
    )
    pairs = [(vocabulary[a], vocabulary[b]) for a, b in zip(first.tolist(), second.tolist(), strict=True)]
    return Bigrams(pairs, dict(zip(FEATURES, features.astype(np.float32).T, strict=True)))


def _spread(items: Keys, count: int, where: _Occurrences) -> Floats:
    """How often, how widely and how early each item occurs."""

    def documents_with(mask: NDArray[np.bool_]) -> Keys:
        return np.bincount(np.unique(where.document[mask] * count + items[mask]) % count, minlength=count)

    def earliest(positions: Keys) -> Keys:
        first = np.full(count, _FAR)
        np.minimum.at(first, items[where.is_central], positions[where.is_central])
        return first

    early = where.is_central & (where.number < 10)
    counts = [np.bincount(items[mask], minlength=count) for mask in (where.is_central, where.is_relevant, early)]
    widths = [documents_with(mask) for mask in (where.is_central, ~where.is_central, early)]
    return np.asarray(np.log1p(np.column_stack([*counts, *widths, earliest(where.number), earliest(where.paragraph)])))


def _marks(sentence: Sentence, name: Name) -> tuple[float, ...]:
    """What kind of sentence it is."""
    terms = sentence.terms
    names_it = not name.words.isdisjoint(terms[:8])
    is_past = "was" in terms or "were" in terms
    return (
        names_it,
        is_past,
        bool(_SUPERLATIVE.search(sentence.text)),
        sentence.opens_paragraph,
        len(terms) / 30,
    )


def _log_share(shares: Floats) -> Floats:
    return np.log(shares + 1e-5)


def _is_year(term: str) -> bool:
    return len(term) == 4 and term.isdigit()


def habit_features(pairs: Sequence[tuple[str, str]], habits: Mapping[str, Sequence[int]]) -> NDArray[np.float32]:
    """How often each pair and its words were used in training references, of the times they were on offer."""
    counts = np.array([[habits.get(key, (0, 0)) for key in (f"{a} {b}", a, b)] for a, b in pairs], np.float32)
    return habit_columns(counts.reshape(-1, 3, 2))


def habit_columns(counts: NDArray[np.float32]) -> NDArray[np.float32]:
    used, offered = counts[..., 0], counts[..., 1]
    return np.column_stack([np.log((used + 0.3) / (offered + 6)), np.log1p(offered)]).astype(np.float32)
