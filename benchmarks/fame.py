"""Fits the estimate of fame to the objects that are both in a map and on the list of sights, and checks it."""

import os
import tempfile
from pathlib import Path

import numpy as np

from geocap import PlaceIndex, Position
from geocap.toponyms.fame import WEIGHTS, signs_of_fame

DATA = Path(os.environ["GEOCAP_DATA"])


def in_both(extract):
    """Each object as the map alone has it, with the fame that the list gives it."""
    with tempfile.TemporaryDirectory() as alone, tempfile.TemporaryDirectory() as together:
        mapped, both = PlaceIndex(alone), PlaceIndex(together)
        west, south, east, north = mapped.add(extract).bounds
        both.add(extract)
        both.add(DATA / "world/landmarks.csv.gz")
        middle, everything = Position((south + north) / 2, (west + east) / 2), {"radius_m": 90_000, "limit": 10**6}
        own = {seen.place.source_id: seen.place for seen in mapped.near(middle, **everything)}
        joined = [seen.place for seen in both.near(middle, **everything) if seen.place.is_listed]
        return [(own[place.source_id], place) for place in joined if place.source_id in own]


def fit(pairs):
    signs = [list(signs_of_fame(len(place.names), place.radius_m).values()) for place, _ in pairs]
    return np.array(signs), np.array([listed.fame for _, listed in pairs])


if __name__ == "__main__":
    pairs = [pair for extract in sorted(DATA.glob("maps/*.osm.*")) for pair in in_both(extract)]
    pairs = [pair for pair in pairs if pair[0].kind.can_be_a_sight]
    linked = [pair for pair in pairs if pair[0].wikipedia or pair[0].wikidata]
    print("fitted", dict(zip(WEIGHTS, np.linalg.lstsq(*fit(linked))[0].round(3).tolist(), strict=True)))
    for label, group in {"with a link": linked, "all": pairs}.items():
        estimated, listed = np.array([(place.fame, sight.fame) for place, sight in group]).T
        error, correlation = np.abs(estimated - listed).mean(), np.corrcoef(estimated, listed)[0, 1]
        print(f"{label}: {len(group)} objects, mean error {error:.3f}, correlation {correlation:.2f}")
