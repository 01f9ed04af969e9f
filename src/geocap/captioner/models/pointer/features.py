"""The numbers by which the pointer model sees each candidate. A saved model lists those that it was trained on."""

from collections.abc import Callable, Sequence
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from geocap.captioner.models.network import Inputs
from geocap.captioner.models.pointer.candidates import Candidates, Tier
from geocap.toponyms.place import Place
from geocap.toponyms.relations import NEAR_M, ON_M

Column = NDArray[np.float32]


class _Row(NamedTuple):
    candidates: Candidates
    place: Place
    distance_m: float
    bearing_deg: float
    is_inside: bool
    tier: Tier


class _Table:
    """The candidates of a whole batch, so that each feature is one array operation."""

    def __init__(self, batch: Sequence[Candidates]) -> None:
        self._rows = [
            _Row(candidates, seen.place, seen.distance_m, seen.bearing_deg, seen.inside, tier)
            for candidates in batch
            for seen, tier in zip(candidates.sightings, candidates.tiers, strict=True)
        ]
        self.distance_m = self.column(lambda row: row.distance_m)
        self.bearing = np.radians(self.column(lambda row: row.bearing_deg))
        from_centres = [row.candidates.view.surroundings.from_centre(row.place) for row in self._rows]
        self.centre_distance_m, azimuth_deg = np.array(from_centres, np.float32).reshape(-1, 2).T
        self.azimuth = np.radians(azimuth_deg)

    def column(self, value: Callable[[_Row], float]) -> Column:
        return np.fromiter(map(value, self._rows), np.float32, len(self._rows))

    @cached_property
    def on_point_map(self) -> Column:
        return self.column(lambda row: row.candidates.on_point_map)


def _extent_m(row: _Row) -> float:
    return row.place.built_up_radius_m if row.tier in (Tier.DISTRICT, Tier.TOWN) else np.inf


def _is_abroad(row: _Row) -> bool:
    country = row.candidates.view.locality.country
    return row.place.country_code not in (None, country.country_code if country else None)


def _echoes(row: _Row) -> int:
    return row.candidates.view.surroundings.neighbourhood.echoes(row.place) if row.candidates.on_point_map else 0


# Each is scaled to a range of a few units. Equation 2 takes the first three for distance, azimuth and size.
FEATURES: dict[str, Callable[[_Table], Any]] = {
    "log distance": lambda table: np.log1p(table.distance_m / 100),
    "azimuth sine": lambda table: np.sin(table.azimuth),
    "log size": lambda table: np.log1p(table.column(lambda row: row.place.radius_m) / 100),
    "azimuth cosine": lambda table: np.cos(table.azimuth),
    "bearing sine": lambda table: np.sin(table.bearing),
    "bearing cosine": lambda table: np.cos(table.bearing),
    "underfoot": lambda table: np.exp(-table.distance_m / (ON_M / 2)),
    "close by": lambda table: np.exp(-table.distance_m / 150),
    "log centre distance": lambda table: np.log1p(np.minimum(table.centre_distance_m, 20_000) / 500),
    "distance in town radii": lambda table: np.minimum(table.centre_distance_m / table.column(_extent_m), 4),
    "log population": lambda table: np.log1p(table.column(lambda row: row.place.population) / 1000) / 2,
    "ranker score": lambda table: table.column(lambda row: row.candidates.ranker_score(row.place)) / 3 + 1,
    "is near": lambda table: table.distance_m <= NEAR_M,
    "holds camera": lambda table: table.column(
        lambda row: row.is_inside or row.candidates.view.locality.includes(row.place)
    ),
    "has shape": lambda table: table.column(lambda row: bool(row.place.parts)),
    "salience": lambda table: table.column(lambda row: row.place.salience - 2),
    "has article": lambda table: table.column(lambda row: bool(row.place.wikipedia)),
    "in gazetteer": lambda table: table.column(lambda row: bool(row.place.gazetteer_id)),
    "is abroad": lambda table: table.column(_is_abroad),
    "is district": lambda table: table.column(lambda row: row.tier is Tier.DISTRICT),
    "on point map": lambda table: table.on_point_map,
    "log echoes": lambda table: np.log1p(table.column(_echoes)),
    "name length": lambda table: table.on_point_map * table.column(lambda row: row.place.name.count(" ") / 2),
}


def describe_candidates(batch: Sequence[Candidates], features: Sequence[str], subjects: Sequence[int]) -> Inputs:
    """The network's inputs, padded to the longest list of candidates."""
    counts = np.array([len(candidates.sightings) for candidates in batch])
    present = np.arange(max(1, counts.max())) < counts[:, None]
    values, types = np.zeros((*present.shape, len(features)), np.float32), np.zeros(present.shape, np.int64)
    table = _Table(batch)
    values[present] = np.stack([FEATURES[name](table) for name in features], axis=1)
    types[present] = [seen.place.kind.number for candidates in batch for seen in candidates.sightings]
    return Inputs(values, types, present, np.array(subjects))
