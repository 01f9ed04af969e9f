"""The words that the sentence judge knows: each one's number, meaning and rarity."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

PLACE, EDGE = "<place>", "<edge>"
_ENDINGS = ("ed", "ing", "ly", "est", "s")
_SHAPES = ("<year>", "<number>", "<ordinal>", "<name>", "<foreign>", "<sign>", "<word>")
CLASSES = (EDGE, PLACE, *_SHAPES, *(f"<-{ending}>" for ending in _ENDINGS))
"""What stands in for the place's own name, for the ends of a sentence, and for words that are not listed."""

VECTOR_STEPS = 127
"""Vectors are stored in one byte a component."""

_TOKEN = re.compile(r"\d+(?:[.,]\d+)*[^\W\d]*|[^\W\d]+|['’]s\b|\S")
_YEAR = re.compile(r"(?:1\d|20)\d\ds?")


@dataclass(frozen=True)
class Lexicon:
    words: Sequence[str]
    """The classes, then lower-case words from the commonest down."""
    vectors: NDArray[np.float32]
    """Of unit length, so that a product is a cosine. A class has none."""

    @cached_property
    def _numbers(self) -> dict[str, int]:
        return {word: number for number, word in enumerate(self.words)}

    def has(self, token: str) -> bool:
        return token.lower() in self._numbers

    def number(self, token: str) -> int:
        number = self._numbers.get(token.lower())
        return self._numbers[_class_of(token)] if number is None else number

    def rarity(self, numbers: NDArray[np.int64]) -> NDArray[np.float32]:
        """From 0 to 1. By Zipf's law, the log of a word's rank is as good as its inverse document frequency."""
        ranks = np.where(numbers < len(CLASSES), len(self.words), numbers)
        return np.asarray(np.log(ranks / len(CLASSES)) / np.log(len(self.words) / len(CLASSES)), np.float32)


def tokenize(text: str, mentions: Sequence[tuple[int, int]] = ()) -> list[str]:
    """Words and signs, with one token for each of the `mentions` of the place."""
    tokens, at = [EDGE], 0
    for start, end in mentions:
        if start >= at:
            tokens += [*_TOKEN.findall(text, at, start), PLACE]
            at = end - 2 if text.endswith(("'s", "’s"), 0, end) else end
    return [*tokens, *_TOKEN.findall(text, at), EDGE]


def _class_of(token: str) -> str:
    if token[0].isdigit():
        is_ordinal = token.endswith(("st", "nd", "rd", "th"))
        return "<year>" if _YEAR.fullmatch(token) else "<ordinal>" if is_ordinal else "<number>"
    if token[0].isupper():
        return "<name>"
    if not token.isalpha():
        return "<sign>"
    if not token.isascii():
        return "<foreign>"
    return next((f"<-{ending}>" for ending in _ENDINGS if token.endswith(ending)), "<word>")
