"""What else is in a picture, beside its subject."""

import math

import numpy as np

from geocap.captioner.subject.prompts import EmbeddedPrompts, Ensemble, Vector, photo_of, read_lists

# How far a thing's logit must stand above those of all the things, in standard deviations.
_MIN_SCORES = {"distinct": 1.6, "guessable": 2.6, "rivals": math.inf}
# Something stands out in any picture, so the scenes with the thing must also fit better than those without, in logits.
_MIN_GAIN = 0.7


def _things() -> dict[str, float]:
    return {thing: least for group, least in _MIN_SCORES.items() for thing in read_lists("keywords")[group]}


def keyword_ensembles() -> list[Ensemble]:
    """The scenes alone, then with each thing."""
    scenes = read_lists("keywords")["scenes"]
    with_things = [[photo_of(f"{scene} with {thing}") for scene in scenes] for thing in _things()]
    return [[photo_of(scene) for scene in scenes], *with_things]


class KeywordDetector:
    def __init__(self) -> None:
        things = _things()
        self._prompts = EmbeddedPrompts("keywords")
        self._names, self._min_scores = list(things), np.array(list(things.values()))

    def detect(self, embedding: Vector) -> tuple[str, ...]:
        """The plainest first."""
        logits = self._prompts.logits(embedding)
        gains = logits[1:] - logits[0]
        scores = (gains - gains.mean()) / gains.std()
        found = np.flatnonzero((scores >= self._min_scores) & (gains >= _MIN_GAIN))
        return tuple(self._names[number] for number in found[np.argsort(-scores[found])])
