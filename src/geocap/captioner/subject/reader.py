"""From a picture's embedding to its `Subject`."""

import zlib
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cache

import numpy as np

from geocap.captioner.subject.conditions import Condition, ConditionDetector, condition_ensembles
from geocap.captioner.subject.evidence import TypeEvidence
from geocap.captioner.subject.keywords import KeywordDetector, keyword_ensembles
from geocap.captioner.subject.phrases import PhraseTree, Shares, confidence
from geocap.captioner.subject.prompts import EmbeddedPrompts, Ensemble, Vector, subject_ensembles
from geocap.captioner.subject.vocabulary import UNKNOWN_SUBJECT, Entry, Subject, read_vocabulary, without_article
from geocap.support.errors import InputError
from geocap.support.lazy import lazy

# The best logit of a picture that a prompt describes well.
_GOOD_MATCH = 20.0
# Indoors or close up, a dark room is taken for night and green leaves for a forest.
NOT_SCENES = {
    *("an interior", "a cave", "a stage performance", "an orchestra", "musicians", "a lecture", "a portrait"),
    *("a plant", "a mushroom", "an insect", "sea life", "food", "a drink", "an object"),
    *("an architectural detail", "a close-up", "a dark or blank picture"),
}


class SubjectReader:
    def __init__(self) -> None:
        self.tree = PhraseTree(list(read_vocabulary()))
        self.types = TypeEvidence(self.tree)
        self.prompts = EmbeddedPrompts("subjects")
        self._conditions, self._keywords = ConditionDetector(), KeywordDetector()

    def read(self, embedding: Vector) -> Subject:
        logits = self.prompts.logits(embedding)
        condition, things = self._conditions.detect(embedding), self._keywords.detect(embedding)
        return _Impression(self, self.tree.own_probabilities(logits), float(logits.max()), condition, things).given({})

    def named(self, phrase: str) -> Subject:
        """The subject of an imagined picture that is plainly of `phrase`, with its evidence."""
        if phrase not in self.tree.numbers:
            raise InputError(f"{phrase!r} is not in the vocabulary of subjects; use a phrase such as 'a church'")
        own = np.zeros(len(self.tree.entries))
        own[self.tree.numbers[phrase]] = 1
        return _Impression(self, own, _GOOD_MATCH).given({})


@dataclass(frozen=True, eq=False)
class _Impression:
    reader: SubjectReader
    own: Shares
    best_logit: float
    condition: Condition | None = None
    things: tuple[str, ...] = ()

    @lazy
    def evidence(self) -> Mapping[str, float]:
        return self.reader.types.of(self.own)

    def given(self, weights: Mapping[str, float]) -> Subject:
        tree, types = self.reader.tree, self.reader.types
        own = types.reweigh(self.own, weights) if weights else self.own
        shares = tree.shares(own)
        chosen = tree.choose(shares)
        if chosen is None:
            return replace(UNKNOWN_SUBJECT, impression=self)
        entry = tree.entries[chosen]
        is_scene = NOT_SCENES.isdisjoint((entry.phrase, *entry.broader))
        condition, things = (self.condition, self.things) if is_scene else (None, ())
        return Subject(
            entry.phrase,
            entry.broader,
            types.place_types(own, entry),
            conditions=condition.phrase if condition and condition.adds_to(entry) else None,
            keywords=_keywords(entry, condition, things),
            confidence=confidence(float(shares[chosen]), self.best_logit),
            alternatives=tree.alternatives(shares, chosen),
            impression=self,
        )


def _keywords(entry: Entry, condition: Condition | None, things: tuple[str, ...]) -> tuple[str, ...]:
    words = [*map(without_article, (entry.phrase, *entry.broader)), *things]
    words += [condition.keyword] if condition else []
    # "Hill" and "hills" are one keyword.
    by_singular: dict[str, str] = {}
    for word in words:
        by_singular.setdefault(word.removesuffix("s"), word)
    return tuple(by_singular.values())


@cache
def subject_reader() -> SubjectReader:
    return SubjectReader()


def every_ensemble() -> dict[str, list[Ensemble]]:
    """What each row of each table of the shipped embeddings is made from."""
    prompts = (prompt for entry in read_vocabulary() for prompt in entry.prompts)
    return {
        "subjects": subject_ensembles(prompts),
        "conditions": condition_ensembles(),
        "keywords": keyword_ensembles(),
    }


def ensembles_checksum() -> int:
    """Stored with the embeddings, to show when they are out of date."""
    return zlib.crc32(repr(every_ensemble()).encode())
