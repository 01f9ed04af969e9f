"""The geographic context (Nikiforova et al., section 3.1): nearby objects, ranked by how likely a caption is
to mention them."""

import json
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from geocap.support.errors import StoreError, first_line
from geocap.support.files import replacing
from geocap.toponyms.geometry import Floats
from geocap.toponyms.index import CONTEXT_RADIUS_M
from geocap.toponyms.surroundings import Indices, Surroundings
from geocap.toponyms.taxonomy import TYPES

SHIPPED_RANKER = Path(__file__).parents[1] / "data" / "ranker.json"
CONTEXT_SIZE = 300
MEASURES = ("log distance", "log size", "log population", "salience")

_FORMAT_VERSION = 1
_BOX_WILL_DO = 0.1

LINEAGE = np.array([[name in kind.lineage for name in TYPES] for kind in TYPES.values()], float)
"""Row: a type. Columns: it and its ancestors, so that a type never seen in training scores as its parent."""


@dataclass(frozen=True)
class Context:
    indices: Indices
    """Into the neighbourhood's places, the most relevant first."""
    scores: Floats
    """Log odds of being mentioned."""


def measures(surroundings: Surroundings, indices: Indices) -> Floats:
    """One row for each of MEASURES, one column for each place."""
    neighbourhood = surroundings.neighbourhood
    return np.stack(
        [
            np.log((surroundings.distance_m[indices] + 100) / 1000),
            np.log1p(neighbourhood.radius_m[indices] / 100),
            np.log1p(neighbourhood.population[indices] / 1000),
            neighbourhood.salience[indices] - 2,
        ]
    )


def candidates(surroundings: Surroundings) -> Indices:
    return np.flatnonzero(surroundings.distance_m <= CONTEXT_RADIUS_M)


class Ranker:
    """A logistic regression over type, size and distance."""

    def __init__(self, weights: dict[str, float], by_type: dict[str, tuple[float, float]]) -> None:
        """`by_type` holds each type's own offset, and its own addition to the weight of log distance."""
        self._weights, self._by_type = weights, by_type
        self._measure_weights = np.array([weights[name] for name in MEASURES])
        own = np.array([by_type.get(name, (0, 0)) for name in TYPES])
        self._offsets, self._slopes = (LINEAGE @ own).T
        self._offsets += weights["intercept"]

    @classmethod
    def load(cls, path: Path = SHIPPED_RANKER) -> "Ranker":
        try:
            saved = json.loads(path.read_bytes())
            if saved["format"] > _FORMAT_VERSION:
                raise StoreError(f"{path} was written by a newer geocap; upgrade, or delete it")
            return cls(saved["weights"], saved["by_type"])
        except (OSError, ValueError, KeyError, TypeError) as error:
            raise StoreError(f"{path} is damaged ({first_line(error)}); delete it or train it again") from None

    def save(self, path: Path) -> None:
        saved = {"format": _FORMAT_VERSION, "weights": self._weights, "by_type": self._by_type}
        with replacing(path) as scratch:
            scratch.write_text(json.dumps(saved) + "\n")

    def scores(self, surroundings: Surroundings, indices: Indices) -> Floats:
        values = measures(surroundings, indices)
        types = surroundings.neighbourhood.type_numbers[indices]
        return np.asarray(self._measure_weights @ values + self._offsets[types] + self._slopes[types] * values[0])

    def context(self, surroundings: Surroundings, size: int = CONTEXT_SIZE) -> Context:
        """Shortlists by the distance to bounding boxes, then measures where the shape matters."""
        indices = candidates(surroundings)
        if len(indices) > size:
            indices = indices[np.argpartition(-self.scores(surroundings, indices), size)[:size]]
        # The box of a small or far object gives its distance closely enough for ranking.
        spans = surroundings.neighbourhood.radius_m[indices] / (surroundings.distance_m[indices] + 100)
        surroundings.measure(indices[spans > _BOX_WILL_DO])
        indices = indices[surroundings.distance_m[indices] <= CONTEXT_RADIUS_M]
        scores = self.scores(surroundings, indices)
        order = np.argsort(-scores, kind="stable")
        return Context(indices[order], scores[order])
