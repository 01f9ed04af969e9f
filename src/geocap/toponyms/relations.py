"""What makes a reference true. Captions, decoding and evaluation all ask `Viewpoint.true_relations`."""

from functools import cached_property

import numpy as np

from geocap.toponyms.geometry import COMPASS, turn
from geocap.toponyms.locality import Locality, locate
from geocap.toponyms.place import Place
from geocap.toponyms.surroundings import Sighting, Surroundings

DIRECTIONS = tuple(f"{point} of" for point in COMPASS)
RELATIONS = ("shows", "in", "on", "along", "at", "across", "near", *DIRECTIONS)

ON_M = 40
AT_M = 100
ACROSS_M = 300
NEAR_M = 1_000
NEAR_LARGE_M = 5_000
STATE_DISTANCE_BEYOND_M = 5_000
# Past this declared error a position cannot tell one street or building from the next.
MAX_FINE_ERROR_M = 100
_MAX_ALLOWANCE_M = 50
_AHEAD_DEG = 45
_SHOWS_SEARCH_M = 5_000


class Viewpoint:
    """A camera, the places around it and, if known, the types of place that its picture may show."""

    def __init__(self, surroundings: Surroundings, subject_types: tuple[str, ...] = ()) -> None:
        self.surroundings = surroundings
        self.position = surroundings.position
        self._subject_types = subject_types
        self._is_precise = self.position.error_m <= MAX_FINE_ERROR_M
        self._allowance_m = min(self.position.error_m, _MAX_ALLOWANCE_M)

    @cached_property
    def locality(self) -> Locality:
        return locate(self.surroundings)

    def true_relations(self, seen: Sighting) -> set[str]:
        """Every relation that holds between the camera and this place."""
        place, kind = seen.place, seen.place.kind
        distance = seen.distance_m - self._allowance_m
        inside = (seen.inside and place.radius_m > self.position.error_m) or self.locality.includes(place)
        relations = {"in"} if inside else set()
        if kind.is_a("division"):
            return relations
        reach = NEAR_LARGE_M if place.is_large_feature else NEAR_M
        if distance <= reach and self.position.error_m <= reach:
            relations.add("near")
        if not inside and not seen.inside and seen.distance_m > self.position.error_m:
            # Both bearings must agree: beside a long lake, its centre can lie anywhere.
            _, from_centre = self.surroundings.from_centre(place)
            relations.update(
                direction
                for i, direction in enumerate(DIRECTIONS)
                if turn(seen.bearing_deg, i * 45) <= 45 and turn(from_centre, i * 45) <= 45
            )
        if not self._is_precise:
            return relations
        if distance <= AT_M:
            relations.add("at")
        if distance <= ON_M and kind.is_a("way", "waterway", "bridge", "pier", "dam", "ridge", "cliff", "beach"):
            relations.update(("on", "along"))
        if distance <= ACROSS_M and kind.is_a("water", "valley", "open land") and self._is_ahead(seen):
            relations.add("across")
        if self.shown and self.shown.place is place:
            relations.add("shows")
        return relations

    @cached_property
    def shown(self) -> Sighting | None:
        """The one mapped object that the picture can be of. With two plausible objects, neither."""
        if not self._subject_types or not self._is_precise:
            return None
        neighbourhood = self.surroundings.neighbourhood
        reach = np.where(neighbourhood.of_type("mountain"), _SHOWS_SEARCH_M, NEAR_M)
        alike = self.surroundings.sightings(
            self.surroundings.within(reach, neighbourhood.of_type(*self._subject_types))
        )
        plausible = [seen for seen in alike if self._could_be_seen(seen)]
        # From inside a building, its neighbours are not what the picture shows.
        plausible = [seen for seen in plausible if seen.inside and not self._allowance_m] or plausible
        if len(plausible) != 1:
            return None
        (seen,) = plausible
        distant_summit = seen.place.kind.is_a("mountain") and not seen.place.is_area
        if not seen.place.salience or (distant_summit and (self.position.heading is None or seen.distance_m < 200)):
            return None
        return seen

    def _could_be_seen(self, seen: Sighting) -> bool:
        return seen.distance_m - self._allowance_m <= _viewing_distance(seen.place) and self._is_ahead(seen)

    def _is_ahead(self, seen: Sighting) -> bool:
        heading = self.position.heading
        if heading is None or seen.inside:
            return True
        _, from_centre = self.surroundings.from_centre(seen.place)
        return any(turn(heading, bearing + 180) <= _AHEAD_DEG for bearing in (seen.bearing_deg, from_centre))


def _viewing_distance(place: Place) -> float:
    """How far off a photo of this object is usually taken."""
    kind = place.kind
    if kind.is_a("mountain"):
        return _SHOWS_SEARCH_M
    if kind.is_a("way", "square", "open land", "forest"):
        return 15
    if kind.is_a("restaurant", "bar", "shop", "statue", "memorial", "fountain", "tree"):
        return 25
    if kind.is_a("water"):
        return min(150, 30 + place.radius_m / 4)
    stands_out = kind.is_a("place of worship", "castle", "palace", "tower", "bridge", "mill", "observation wheel")
    return min(300, (50 if stands_out else 25) + 1.5 * place.radius_m)
