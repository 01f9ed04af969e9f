"""The texts that a picture is compared with. They are embedded ahead of time, so the text tower is never loaded."""

import tomllib
from collections.abc import Iterable
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from geocap.captioner.subject.vocabulary import VOCABULARY_FILE

EMBEDDINGS_FILE = VOCABULARY_FILE.with_suffix(".npz")

Vector = NDArray[np.floating[Any]]
Ensemble = list[str]
"""Texts whose embeddings are averaged into one."""

# From cosines to logits. The encoder's own scale is 112, but that is for matching one text, not for choosing one.
_SHARPNESS = 135.0


class EmbeddedPrompts:
    """One table of the shipped embeddings, with a row for each ensemble."""

    def __init__(self, table: str) -> None:
        with np.load(EMBEDDINGS_FILE) as tables:
            self._rows: Vector = _SHARPNESS * tables[table].astype(np.float32)

    def logits(self, embedding: Vector) -> Vector:
        return self._rows @ embedding


def subject_ensembles(prompts: Iterable[str]) -> list[Ensemble]:
    return [[photo_of(prompt), prompt] for prompt in prompts]


def photo_of(text: str) -> str:
    return f"a photo of {text}."


@cache
def read_lists(name: str) -> dict[str, Any]:
    return tomllib.loads(VOCABULARY_FILE.with_name(f"{name}.toml").read_text(encoding="utf-8"))


def softmax(logits: Vector) -> NDArray[np.float64]:
    weights = np.exp(logits - logits.max(), dtype=np.float64)
    return np.asarray(weights / weights.sum())
