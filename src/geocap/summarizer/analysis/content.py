"""The learned model of content: how likely each bigram is to stand in a person's description."""

import json
import zipfile
import zlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from geocap.summarizer.analysis.bigrams import Bigrams, habit_features
from geocap.support.errors import StoreError, first_line
from geocap.support.files import replacing

SHIPPED_CONTENT_MODEL = Path(__file__).parents[1] / "data" / "summarizer.npz"

_FORMAT_VERSION = 1
_ARRAYS = ("hidden_weights", "hidden_bias", "output_weights", "output_bias")


@dataclass(frozen=True)
class ContentModel:
    """A network with one hidden layer."""

    hidden_weights: NDArray[np.float32]
    hidden_bias: NDArray[np.float32]
    output_weights: NDArray[np.float32]
    output_bias: NDArray[np.float32]
    habits: Mapping[str, Sequence[int]]
    """For common words and bigrams: in how many training tasks each was used, and was on offer."""

    def probabilities(self, bigrams: Bigrams) -> dict[tuple[str, str], float]:
        inputs = np.column_stack([habit_features(bigrams.pairs, self.habits), bigrams.features])
        logits = np.maximum(inputs @ self.hidden_weights + self.hidden_bias, 0) @ self.output_weights + self.output_bias
        # Rounded, so that the last bits of another machine's arithmetic cannot change a choice.
        return dict(zip(bigrams.pairs, ((1 + np.tanh(logits.astype(float) / 2)) / 2).round(4).tolist(), strict=True))

    def save(self, path: Path) -> None:
        about = json.dumps({"format": _FORMAT_VERSION, "habits": self.habits}).encode()
        with replacing(path) as scratch, scratch.open("wb") as stream:
            arrays = {name: getattr(self, name) for name in _ARRAYS}
            np.savez_compressed(stream, about=np.frombuffer(about, np.uint8), **arrays)

    @classmethod
    def load(cls, path: Path) -> "ContentModel":
        try:
            with np.load(path) as arrays:
                about = json.loads(arrays["about"].tobytes())
                if about["format"] > _FORMAT_VERSION:
                    raise StoreError(f"{path} was written by a newer geocap; upgrade, or delete it")
                return cls(**{name: arrays[name] for name in _ARRAYS}, habits=about["habits"])
        except (OSError, ValueError, KeyError, EOFError, zipfile.BadZipFile, zlib.error) as error:
            raise StoreError(f"{path} is damaged ({first_line(error)}); delete it or train it again") from None
