"""The sentence judge's network: two convolutions over tokens, and a small head for each judgement.

It is written once over an array module: PyTorch for training, NumPy for summarizing.
"""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from geocap.summarizer.analysis.features import LOOK_BACK
from geocap.support.layers import linear

Array = Any

JUDGEMENTS = ("broken", "stray", "acceptable", "good", "essential", "opens", "subject", "pronoun", "leans", "lost")
"""The last: it leans on something that its passage does not say within reach."""


# Unit vectors have small components, and the other inputs are about 1.
_VECTOR_SCALE = 4


def _maximum_by_sentence(values: Array, lengths: Array) -> Array:
    return np.maximum.reduceat(values, np.cumsum(lengths) - lengths)


class JudgeNetwork:
    def __init__(
        self,
        weights: Mapping[str, Array],
        xp: Any = np,
        pool: Callable[[Array, Array], Array] = _maximum_by_sentence,
        dropout: Callable[[Array], Array] = lambda values: values,
    ) -> None:
        self._weights, self._xp, self._pool, self._dropout = weights, xp, pool, dropout

    def read(self, numbers: Array, vectors: Array, features: Array, lengths: Array) -> Array:
        """One vector for each sentence, from its tokens alone."""
        xp, table = self._xp, self._weights["common words"]
        # Only the common words are seen often enough to learn vectors of their own.
        learned = table[numbers.clip(0, len(table) - 1)]
        tokens = self._dropout(xp.concatenate([learned, _VECTOR_SCALE * vectors, features], axis=1))
        phrases = self._relu(self._layer("near", self._window(tokens, 1)))
        phrases = phrases + self._relu(self._layer("far", self._window(phrases, 2)))
        second_word = (xp.cumsum(lengths, 0) - lengths) + 2
        return xp.concatenate([self._pool(phrases, lengths), phrases[second_word.clip(0, len(phrases) - 1)]], axis=1)

    def in_context(self, sentences: Array, features: Array, has_previous: Array) -> Array:
        """The same, knowing where each sentence stands and what the one before it is like."""
        xp = self._xp
        own = self._relu(self._layer("sentence", xp.concatenate([self._dropout(sentences), features], axis=1)))
        previous = xp.roll(self._layer("as previous", own), 1, 0) * has_previous[:, None]
        return self._dropout(own + self._relu(self._layer("context", xp.concatenate([own, previous], axis=1))))

    def judgements(self, sentences: Array, in_context: Array) -> Array:
        """Log odds, one column for each of JUDGEMENTS."""
        return self._layer("judge", in_context) + self._layer("judge words", self._dropout(sentences))

    def damaged(self, sentences: Array) -> Array:
        """Log odds. It is learned apart from "broken", from sentences whose figures or verbs were deleted."""
        return self._layer("pretext", sentences)[:, 0]

    def antecedents(self, in_context: Array, features: Array) -> Array:
        """Log odds that a sentence, if it leans at all, leans on each of those before it."""
        xp, offered = self._xp, self._layer("offers", in_context)
        earlier = xp.stack([xp.roll(offered, step, 0) for step in range(1, LOOK_BACK + 1)], 1)
        hidden = earlier + self._layer("seeks", in_context)[:, None] + self._layer("link", features)
        return self._layer("antecedent", self._relu(hidden))[..., 0]

    def repeats(self, in_context: Array, features: Array, bags: Array, vectors: Array) -> Array:
        """Log odds that two sentences state one fact. Sharing "capital" says more than sharing "river"."""
        xp, facts = self._xp, self._xp.tanh(self._layer("facts", in_context))
        shared = xp.stack([bags * telling @ bags.T for telling in self._layer("telling words", vectors).T], -1)
        inputs = xp.concatenate([features, shared, facts * facts[:, None]], axis=-1)
        return self._layer("repeat", self._relu(self._layer("overlap", inputs)))[..., 0]

    def _window(self, values: Array, step: int) -> Array:
        xp = self._xp
        return xp.concatenate([xp.roll(values, step, 0), values, xp.roll(values, -step, 0)], axis=1)

    def _layer(self, name: str, values: Array) -> Array:
        return linear(self._weights, name, values)

    def _relu(self, values: Array) -> Array:
        return values.clip(0)
