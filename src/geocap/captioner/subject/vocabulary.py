"""Naming what a picture is of, as specifically as its embedding allows."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from geocap.captioner.subject.tower import PICTURE_SIZE as PICTURE_SIZE

VOCABULARY_FILE = Path(__file__).parents[1] / "data" / "subjects.txt"
EMBEDDINGS_FILE = VOCABULARY_FILE.with_suffix(".npy")

# The encoder's own logit scale.
_SHARPNESS = 112.0
# A phrase, with everything below it, must hold this share of all probability and of its parent's.
_MIN_SHARE = 0.3
_MIN_SHARE_OF_PARENT = 0.5
# Naming a mapped object claims more than naming its kind.
_MIN_SHARE_TO_IDENTIFY = 0.45


@dataclass(frozen=True)
class Subject:
    phrase: str
    """Such as "a stone church"."""
    broader: tuple[str, ...] = ()
    """The more general phrases above it, nearest first."""
    place_types: tuple[str, ...] = ()
    """The types of mapped place that the picture may be of."""


UNKNOWN_SUBJECT = Subject("a scene")


@dataclass(frozen=True)
class Entry:
    prompt: str
    subject: Subject
    parent: int | None


def read_vocabulary() -> Iterator[Entry]:
    above: list[tuple[int, Subject]] = []
    count = 0
    for line in VOCABULARY_FILE.read_text(encoding="utf-8").splitlines():
        if line.startswith("#"):
            continue
        del above[(len(line) - len(line.lstrip())) // 2 :]
        parent, general = above[-1] if above else (None, None)
        phrases, has_types, types = line.partition("@")
        place_types = tuple(filter(None, types.split(","))) if has_types or not general else general.place_types
        broader = (general.phrase, *general.broader) if general else ()
        for item in phrases.split(";"):
            prompt, _, phrase = (part.strip() for part in item.partition("="))
            subject = Subject(phrase or prompt, broader, place_types)
            yield Entry(prompt, subject, parent)
            count += 1
        above.append((count - 1, subject))


class SubjectVocabulary:
    def __init__(self) -> None:
        self._entries = list(read_vocabulary())
        self._embeddings = np.load(EMBEDDINGS_FILE).astype(np.float32)
        self._children: dict[int | None, list[int]] = {}
        for i, entry in enumerate(self._entries):
            self._children.setdefault(entry.parent, []).append(i)

    def subject(self, embedding: NDArray[np.float32]) -> Subject:
        """Walk down from the most general phrases for as long as one branch is clearly the likeliest."""
        logits = _SHARPNESS * (self._embeddings @ embedding)
        weights = np.exp(logits - logits.max())
        own: list[float] = (weights / weights.sum()).tolist()
        shares = own.copy()
        for i in reversed(range(len(shares))):
            if (parent := self._entries[i].parent) is not None:
                shares[parent] += shares[i]
        chosen = max(self._children[None], key=shares.__getitem__)
        if shares[chosen] < _MIN_SHARE:
            return UNKNOWN_SUBJECT
        while chosen in self._children:
            child = max(self._children[chosen], key=shares.__getitem__)
            if shares[child] < max(_MIN_SHARE, _MIN_SHARE_OF_PARENT * shares[chosen]):
                break
            chosen = child
        subject = self._entries[chosen].subject
        same_kind = (p for p, entry in zip(own, self._entries, strict=True) if _overlap(entry.subject, subject))
        if subject.place_types and sum(same_kind) < _MIN_SHARE_TO_IDENTIFY:
            return Subject(subject.phrase, subject.broader)
        return subject


def _overlap(subject: Subject, other: Subject) -> bool:
    return any(kind in other.place_types for kind in subject.place_types)


@cache
def vocabulary() -> SubjectVocabulary:
    return SubjectVocabulary()
