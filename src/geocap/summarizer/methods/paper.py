"""The summarizer of Aker and Gaizauskas (section 5)."""

import math
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial

import numpy as np

from geocap.object_types.models import Keys, Ngrams, TypeModels, bigram_keys
from geocap.summarizer.analysis.filters import is_prose
from geocap.summarizer.analysis.material import Material
from geocap.summarizer.analysis.sentences import Selection, Sentence, selection_of
from geocap.text.english.common import STOP_WORDS
from geocap.text.tokens import lemmas
from geocap.toponyms.taxonomy import PlaceType

WEIGHTS = (0.3, 0.1, 0.8, 0.9)
"""Query similarity, sentence position, centroid similarity, starter similarity."""
MAX_OVERLAP = 0.3
MODEL_RANK_WEIGHT = 0.1

Vector = dict[str, float]
ModelScore = Callable[[Ngrams, Keys], float]


def query_ranking(documents: Sequence[list[Sentence]], query: str, kind: PlaceType | None, lang: str) -> list[Sentence]:
    """Formula 6: the sentences, best first."""
    frequencies = [Counter(lemma for sentence in document for lemma in sentence.lemmas) for document in documents]
    spread = Counter(lemma for counts in frequencies for lemma in counts)
    # The added 1 keeps a word that every document has, as the place's name is, from counting for nothing.
    idf = {word: 1 + math.log(len(documents) / count) for word, count in spread.items() if word not in STOP_WORDS}
    vectors = {
        sentence: _unit({word: counts[word] * idf[word] for word in sentence.lemmas if word in idf})
        for document, counts in zip(documents, frequencies, strict=True)
        for sentence in document
        if is_prose(sentence.text)
    }
    total: Vector = {}
    for vector in vectors.values():
        for word, weight in vector.items():
            total[word] = total.get(word, 0) + weight
    centroid = _unit(total)
    query_words = [word for word in lemmas(query, lang) if word not in STOP_WORDS]
    query_vector = _unit({word: idf.get(word, 0) for word in query_words})
    starters = [[word] for word in query_words] + ([lemmas(kind.name)] if kind else [])
    positions = {sentence: 1 - i / len(document) for document in documents for i, sentence in enumerate(document)}

    def score(sentence: Sentence) -> float:
        opening = sentence.lemmas[sentence.lemmas[:1] == ["the"] :]
        features = (
            _dot(query_vector, vectors[sentence]),
            positions[sentence],
            _dot(vectors[sentence], centroid),
            any(opening[: len(starter)] == starter for starter in starters),
        )
        return sum(weight * feature for weight, feature in zip(WEIGHTS, features, strict=True))

    return sorted(vectors, key=score, reverse=True)


def _unit(vector: Vector) -> Vector:
    norm = math.sqrt(sum(weight**2 for weight in vector.values()))
    return {word: weight / norm for word, weight in vector.items()} if norm else {}


def _dot(vector: Vector, other: Mapping[str, float]) -> float:
    return sum(weight * other.get(word, 0) for word, weight in vector.items())


def signature_score(ngrams: Ngrams, keys: Keys) -> float:
    """Formula 4, over the set of n-grams that the sentence shares with the model."""
    return float(ngrams.signature_scores(np.unique(keys)).sum())


def language_model_score(ngrams: Ngrams, keys: Keys) -> float:
    """The logarithm of formula 5, which ranks alike."""
    return float(np.log1p(ngrams.probabilities_of(keys)).sum())


def model_ranking(
    sentences: Sequence[Sentence], models: TypeModels, kind: PlaceType | None, measure: ModelScore, order: int
) -> list[Sentence]:
    model = models.model(kind)

    def score(sentence: Sentence) -> float:
        numbers = models.numbers(sentence.lemmas)
        if order == 1:
            return measure(model.unigrams, numbers)
        return measure(model.bigrams, bigram_keys(numbers[:-1], numbers[1:]))

    return sorted(sentences, key=score, reverse=True)


def fuse(first: Sequence[Sentence], second: Sequence[Sentence]) -> list[Sentence]:
    """Formula 7. Positions are ranks, so lower is better."""
    second_rank = {sentence: rank for rank, sentence in enumerate(second)}
    final = {sentence: rank + MODEL_RANK_WEIGHT * second_rank[sentence] for rank, sentence in enumerate(first)}
    return sorted(first, key=final.__getitem__)


def take_distinct(ranked: Iterable[Sentence], limit: int, after: Sequence[Sentence] = ()) -> list[Sentence]:
    """Section 5.3: best first, skipping a sentence if 30% of its lemmas are already in the summary."""
    chosen, seen = [], {lemma for sentence in after for lemma in sentence.lemmas}
    limit -= sum(sentence.length for sentence in after)
    for sentence in ranked:
        # With no stop list for the language, short words stand in for it.
        content = {w for w in sentence.lemmas if (w not in STOP_WORDS if sentence.lang == "en" else len(w) > 3)}
        if sentence.length <= limit and len(content & seen) < MAX_OVERLAP * len(content):
            chosen.append(sentence)
            seen |= content
            limit -= sentence.length
    return chosen


def _summarize(material: Material, limit: int, score: ModelScore | None = None, order: int = 1) -> Selection:
    """Query-based or, given a `score`, biased by the type's model of that order."""
    ranked = query_ranking(material.documents, material.name.core, material.type, material.lang)
    if score and material.lang == "en":
        ranked = fuse(ranked, model_ranking(ranked, material.models, material.type, score, order))
    return selection_of(take_distinct(ranked, limit))


by_query = _summarize
by_signature_unigrams = partial(_summarize, score=signature_score, order=1)
by_signature_bigrams = partial(_summarize, score=signature_score, order=2)
by_unigram_model = partial(_summarize, score=language_model_score, order=1)
by_bigram_model = partial(_summarize, score=language_model_score, order=2)
