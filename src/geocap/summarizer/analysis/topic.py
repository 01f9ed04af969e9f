"""Which documents are about the place, which only mention it, and which cover a namesake."""

import itertools
import math
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import PurePath

from geocap.corpora.document import Document
from geocap.corpora.names import split_qualifier
from geocap.object_types.isa import Definition, classify, define
from geocap.summarizer.analysis.grammar import first_verb
from geocap.summarizer.analysis.mentions import Name, proper_words
from geocap.summarizer.analysis.sentences import Sentence
from geocap.text.english.common import STOP_WORDS
from geocap.text.english.names import COMMONPLACE_IN_NAMES, NOT_PLACES
from geocap.text.normalization import name_words
from geocap.toponyms.taxonomy import TYPES, PlaceType, are_alike, type_from_word

_OPENING_SENTENCES = 6
_LEAD_SENTENCES = 18
_COMPARED_SENTENCES = 40
_MOST_RIVALS = 30


@dataclass(eq=False)
class Passage:
    """A whole document about the name, or one paragraph that mentions it."""

    sentences: list[Sentence]
    name: Name
    is_whole: bool
    rank: int = 0
    """Its position in the topic."""

    @property
    def document(self) -> Document:
        return self.sentences[0].document

    @cached_property
    def first_naming(self) -> Sentence | None:
        opening = self.sentences[:_OPENING_SENTENCES]
        return next((sentence for sentence in opening if self.name.is_subject_of(sentence.text)), None)

    @cached_property
    def lead(self) -> frozenset[Sentence]:
        """The sentences that are about the place without having to say so."""
        if self.is_whole:
            return frozenset(self.sentences[:_LEAD_SENTENCES])
        # A guidebook's paragraph or listing that opens with the place goes on about it.
        first = self.sentences[0]
        is_listing = self.name.is_whole(re.split(r"[,.:]", first.text)[0]) and first_verb(first.text) == len(first.text)
        # An encyclopedia's paragraph belongs to its own article's subject, unless it stops to define the place.
        goes_on = self.first_naming is first and (first.document.wiki != "wikipedia" or self.definition is not None)
        return frozenset(self.sentences[:_OPENING_SENTENCES] if is_listing or goes_on else ())

    @cached_property
    def definition(self) -> Definition | None:
        return define(self.first_naming.text) if self.first_naming else None

    @cached_property
    def type(self) -> PlaceType | None:
        if self.definition:
            return self.definition.type
        opening = " ".join(sentence.text for sentence in self.sentences[:10])
        return classify(opening, self.name.core) if self.is_whole else None

    @cached_property
    def is_no_place(self) -> bool:
        qualifier = split_qualifier(self.document.heading or "")[1] if self.is_whole else ""
        heads = {
            self.definition.head if self.definition and not self.type else "",
            *qualifier.lower().split()[-1:],
        }
        return bool(heads & NOT_PLACES)

    @cached_property
    def whereabouts(self) -> set[str]:
        """The proper names in its title and in the sentence that introduces the place."""
        heading = self.document.heading or ""
        title = split_qualifier(heading)[1] if self.is_whole else heading
        text = self.first_naming.text if self.first_naming else ""
        return self._telling(proper_words(f"The {title}") | proper_words(text[max(0, first_verb(text) - 1) :]))

    @cached_property
    def proper_names(self) -> set[str]:
        return self.whereabouts | self._telling(set().union(*(proper_words(s.text) for s in self.sentences)))

    @cached_property
    def early_names(self) -> set[str]:
        opening = self.sentences[: 2 * _OPENING_SENTENCES]
        return self.whereabouts | self._telling(set().union(*(proper_words(s.text) for s in opening)))

    @cached_property
    def vector(self) -> dict[str, float]:
        counts = Counter(lemma for sentence in self.sentences[:_COMPARED_SENTENCES] for lemma in sentence.terms)
        weights = {w: 1 + math.log(n) for w, n in counts.items() if w not in STOP_WORDS and w not in self.name.words}
        norm = math.sqrt(sum(weight**2 for weight in weights.values()))
        return {word: weight / norm for word, weight in weights.items()}

    def similarity(self, other: "Passage") -> float:
        return sum(self.vector[word] * other.vector[word] for word in sorted(self.vector.keys() & other.vector.keys()))

    def _telling(self, words: set[str]) -> set[str]:
        return {word for word in words - self.name.words - COMMONPLACE_IN_NAMES if not type_from_word(word)}


@dataclass(frozen=True)
class Topic:
    passages: list[Passage]
    """Those about one and the same place, the most central first."""
    type: PlaceType | None


def find_topic(
    documents: Sequence[list[Sentence]],
    name: Name,
    kind: PlaceType | None,
    is_distinctive: bool,
    nearby: Sequence[str] = (),
) -> Topic:
    """`kind`, the name's qualifier and `nearby` (its town, state and country) choose between namesakes."""
    passages = [passage for sentences in documents if sentences for passage in _passages(sentences, name)]
    others = [passage for passage in passages if passage.is_no_place]
    passages = [passage for passage in passages if not passage.is_no_place]
    if not passages or (others and not any(passage.type or passage.is_whole for passage in passages)):
        return Topic([], kind)
    hints = (
        {word for text in (name.qualifier, *nearby) for word in name_words(text)} - COMMONPLACE_IN_NAMES - STOP_WORDS
    )
    rivals = sorted(passages, key=lambda passage: (not passage.is_whole, not passage.first_naming))[:_MOST_RIVALS]
    # At a position in Canterbury, "Canterbury" is the city and not its prison.
    expected = kind or (TYPES["settlement"] if any(map(name.is_whole, nearby)) else None)
    anchor = max(rivals, key=lambda passage: _claim(passage, rivals, expected, hints))
    # A rare name is taken to mean one place, unless the documents themselves show a namesake.
    trusting = is_distinctive and not others and all(_same_place(r, anchor, True) for r in rivals if r.type)
    kept = [anchor] + [
        passage for passage in passages if passage is not anchor and _same_place(passage, anchor, trusting)
    ]
    kept.sort(key=lambda passage: not passage.is_whole)
    for rank, passage in enumerate(kept):
        passage.rank = rank
    return Topic(kept, kind or next((passage.type for passage in kept if passage.type), None))


def own_name(sentences: list[Sentence], name: Name) -> str | None:
    """What a page with the place's name as its title calls it: "Federal Hall" for the national memorial."""
    heading = sentences[0].document.heading if sentences else None
    if not heading or not name.is_whole(heading):
        return None
    if not define(text := sentences[0].text):
        return name.core.partition(" National ")[0]
    subject = text[: first_verb(text)].partition(",")[0].partition(" or ")[0].removeprefix("The ").strip()
    words = set(name_words(subject))
    is_variant = words & name.words - STOP_WORDS and not type_from_word(subject) and len(words) <= 6
    return subject if is_variant and subject[:1].isupper() else None


def _passages(sentences: list[Sentence], name: Name) -> list[Passage]:
    whole = Passage(sentences, name, is_whole=True)
    if _is_about(whole):
        return [whole]
    paragraphs = (list(group) for _, group in itertools.groupby(sentences, key=lambda sentence: sentence.paragraph))
    return [Passage(own, name, False) for own in paragraphs if any(name.is_in(sentence.text) for sentence in own)]


def _is_about(whole: Passage) -> bool:
    document, name = whole.document, whole.name
    if document.heading and name.is_whole(document.heading):
        return True
    first_prose = next((sentence for sentence in whole.sentences if sentence.text.endswith(".")), None)
    opens_with_it = first_prose is not None and whole.first_naming is first_prose
    if document.wiki:
        # Under another title, a wiki page is about the place only if it keeps coming back to it.
        mentions = sum(name.is_in(sentence.text) for sentence in whole.sentences[:_COMPARED_SENTENCES])
        return (
            opens_with_it
            and whole.definition is not None
            and 2 * mentions >= len(whole.sentences[:_COMPARED_SENTENCES])
        )
    if document.heading:
        return name.is_in(document.heading) or opens_with_it
    label = PurePath(document.source).stem.replace("_", " ").replace("-", " ").title()
    if opens_with_it or name.is_whole(label) or name.is_whole(whole.sentences[0].text):
        return True
    # A web page's own short description need not open with the name.
    is_blurb = document.source.startswith("http") and whole.sentences[-1].paragraph <= 1
    return is_blurb and any(name.is_in(sentence.text) for sentence in whole.sentences)


def _claim(passage: Passage, rivals: list[Passage], kind: PlaceType | None, hints: set[str]) -> tuple[float, ...]:
    """How well a passage can stand for the place that was asked for."""
    heading = passage.document.heading
    support = sum(passage.similarity(other) for other in rivals if other is not passage)
    return (
        passage.is_whole or passage.definition is not None,
        are_alike(kind, passage.type),
        passage.is_whole and (len(hints & passage.whereabouts) > 0) + (len(hints & passage.early_names) > 0),
        passage.is_whole,
        len(hints & passage.proper_names) > 0,
        passage.type is not None,
        bool(heading and passage.name.is_whole(heading) and not split_qualifier(heading)[1]),
        passage.first_naming is not None,
        support + math.log1p(len(passage.sentences)) / 10,
    )


def _same_place(passage: Passage, anchor: Passage, trusting: bool) -> bool:
    if not are_alike(passage.type, anchor.type):
        return False
    similarity = passage.similarity(anchor)
    own, its = passage.whereabouts, anchor.whereabouts
    if passage.definition and passage.type and own and its:
        mostly_known = len(own & anchor.proper_names) >= len(own) / 2
        return similarity > 0.4 or (mostly_known and bool(own & anchor.early_names and its & passage.early_names))
    shared = passage.proper_names & anchor.proper_names
    if passage.is_whole:
        return bool(shared) or similarity > 0.1 or not passage.proper_names
    if trusting and (shared or (anchor.is_whole and not passage.first_naming) or passage.document is anchor.document):
        return True
    if not anchor.is_whole:
        return len(shared) > 2
    return len(shared) > 1 or bool(own & anchor.proper_names) or similarity > 0.15
