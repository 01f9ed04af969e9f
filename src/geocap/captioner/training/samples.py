"""Training samples as arrays, and keeping them on disk between runs."""

import hashlib
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from safetensors.numpy import load_file, save_file

from geocap.support.files import replacing

Arrays = dict[str, NDArray[Any]]


class Token(NamedTuple):
    is_name: bool
    number: int
    weight: float = 1.0
    """Of its word or name loss."""
    mask_weight: float = 1.0
    """Of the loss for choosing between a word and a name."""


class Sample(NamedTuple):
    measures: NDArray[np.float32]
    types: Sequence[int]
    subject: int
    tokens: Sequence[Token]


def pack(samples: Sequence[Sample], objects: int, length: int) -> Arrays:
    """One row for each sample. Type -1 marks padding."""
    count = len(samples)
    measures = np.zeros((count, objects, samples[0].measures.shape[1]), np.float32)
    types = np.full((count, objects), -1, np.int16)
    tokens = np.zeros((count, length, len(Token._fields)), np.float32)
    for row, sample in enumerate(samples):
        size = len(sample.types)
        measures[row, :size], types[row, :size] = sample.measures, sample.types
        tokens[row, : len(sample.tokens)] = sample.tokens
    subjects = np.array([sample.subject for sample in samples], np.int64)
    return {"measures": measures, "types": types, "subject": subjects, "tokens": tokens}


def fingerprint(*parts: object) -> str:
    return hashlib.sha256(repr(parts).encode(errors="replace")).hexdigest()[:16]


def cached(path: Path, build: Callable[[], Arrays]) -> Arrays:
    if not path.exists():
        arrays = build()
        with replacing(path) as scratch:
            save_file(arrays, scratch)
    return load_file(path)


def joined(parts: Iterable[Arrays]) -> Arrays:
    filled = [part for part in parts if part]
    return {name: np.concatenate([part[name] for part in filled]) for name in filled[0]} if filled else {}
