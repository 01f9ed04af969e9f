"""Which district, town, state and country a position lies in. What is uncertain stays blank."""

import math
from dataclasses import dataclass

from geocap.toponyms.gazetteer import world
from geocap.toponyms.place import Place
from geocap.toponyms.surroundings import Sighting, Surroundings

_SETTLEMENT_SEARCH_M = 8_000
_DISTRICT_REACH_M = 700
# A town that reaches the camera gives way only to a neighbour whose nearest point is this much closer.
_CLEARLY_CLOSER = 0.4
_CLEARLY_CLOSER_ACROSS_STATES = 0.25


@dataclass(frozen=True)
class Locality:
    district: Place | None
    town: Place | None
    county: Place | None
    state: Place | None
    country: Place | None
    open_sea: bool
    borders: tuple[Sighting, ...]
    """The mapped boundaries of towns and larger divisions nearby."""

    def is_across_border(self, seen: Sighting) -> bool:
        place, code = seen.place, self.country.country_code if self.country else None
        # A river or a lake may well be the border, and so belongs to both sides.
        is_compact = place.radius_m < seen.distance_m
        if code and is_compact and world().country_code(place.lat, place.lon) not in (code, None):
            return True
        return any(
            border.inside != border.place.shape.intersects(seen.place.shape)
            for border in self.borders
            if border.distance_m <= seen.distance_m
        )

    def includes(self, place: Place) -> bool:
        return place in (self.district, self.town, self.county, self.state, self.country)


def locate(surroundings: Surroundings) -> Locality:
    """Mapped boundaries decide where they close; the gazetteer fills in the other fields."""
    lat, lon = surroundings.position.lat, surroundings.position.lon
    neighbourhood, gazetteer = surroundings.neighbourhood, world()
    is_big_city = neighbourhood.population > 500_000
    settlements = surroundings.sightings(
        surroundings.within(_SETTLEMENT_SEARCH_M + 40_000.0 * is_big_city, neighbourhood.of_type("settlement"))
    )
    divisions = surroundings.sightings(surroundings.within(_SETTLEMENT_SEARCH_M, neighbourhood.of_type("division")))
    outlines = [seen for seen in divisions + settlements if seen.place.is_area]
    around = sorted((seen.place for seen in outlines if seen.inside), key=lambda place: place.area_m2)

    def smallest(*types: str) -> Place | None:
        return next((place for place in around if place.type in types), None)

    country = _country(smallest("country"), [seen.place for seen in outlines], lat, lon)
    code = country.country_code if country else None
    borders = [seen for seen in outlines if seen.place.admin_level]
    points = [seen for seen in settlements if not seen.place.is_area and _same_side(seen, code, borders)]
    district, town = _district_and_town(surroundings, around, points, settlements)
    open_sea = not around and not country and gazetteer.is_open_sea(lat, lon)
    state = smallest("state")
    if code and not state:
        state = gazetteer.state(lat, lon, code, town.state_name if town else None)
    major = tuple(seen for seen in borders if not seen.place.kind.is_a("suburb", "district"))
    return Locality(district, town, smallest("county"), state, country, open_sea, major)


def _country(mapped: Place | None, outlines: list[Place], lat: float, lon: float) -> Place | None:
    if mapped and mapped.country_code:
        return mapped
    code = world().country_code(lat, lon)
    # Time-zone outlines are simplified. A mapped border that leaves the camera outside knows better.
    if code is None or any(place.type == "country" and place.country_code == code for place in outlines):
        return None
    return world().country(code, lat, lon)


def _same_side(seen: Sighting, country_code: str | None, borders: list[Sighting]) -> bool:
    """Whether no boundary runs between the camera and a settlement that is known only as a point."""
    place = seen.place
    if place.country_code and place.country_code != country_code:
        return False
    if seen.distance_m > 2 * place.built_up_radius_m:
        return True
    # The borders between a city's own districts do not count.
    smallest = math.pi * place.built_up_radius_m**2 / 2
    return all(
        border.inside == border.place.shape.intersects(place.shape)
        for border in borders
        if border.place.area_m2 > smallest and border.distance_m <= seen.distance_m
    )


def _district_and_town(
    surroundings: Surroundings, around: list[Place], points: list[Sighting], settlements: list[Sighting]
) -> tuple[Place | None, Place | None]:
    outlined = [place for place in around if place.kind.is_a("settlement")]
    town = next((place for place in outlined if not _is_district(place)), None)
    likely = _likely_town(points, settlements)
    district = next((place for place in outlined if _is_district(place)), None)
    if town is None:
        town = likely
    elif likely and likely.built_up_radius_m < town.built_up_radius_m:
        district = district or likely
    if town and not district:
        district = next((place for place in around if place.type == "district"), None)
        if district and district.area_m2 > math.pi * town.built_up_radius_m**2 / 2:
            district = None
    district = district or _likely_district(points, town)
    error = surroundings.position.error_m
    district, town = (place if place and _extent(place) > error else None for place in (district, town))
    return (None if district and town and district.keys & town.keys else district), town


def _extent(place: Place) -> float:
    return place.radius_m if place.is_area else place.built_up_radius_m


def _is_district(place: Place) -> bool:
    return place.kind.is_a("suburb") or place.part_of is not None


def _likely_town(points: list[Sighting], settlements: list[Sighting]) -> Place | None:
    """The one town whose extent reaches the camera, if no other has as good a claim."""
    # A city is as near as its nearest district.
    nearest: dict[str, float] = {}
    for seen in settlements:
        if seen.place.part_of:
            nearest.setdefault(seen.place.part_of, seen.distance_m)

    def gap(seen: Sighting) -> float:
        through_district = nearest.get(seen.place.gazetteer_id or "", math.inf)
        return min(seen.distance_m, through_district)

    towns = [seen for seen in points if not _is_district(seen.place)]
    reaching = [seen for seen in towns if seen.distance_m <= seen.place.built_up_radius_m]
    if not reaching:
        return None
    best = min(reaching, key=gap)
    for rival in towns:
        if rival is not best and not _prevails(best, gap(best), rival, gap(rival)):
            return None
    return best.place


def _prevails(town: Sighting, gap: float, rival: Sighting, rival_gap: float) -> bool:
    radius, rival_radius = town.place.built_up_radius_m, rival.place.built_up_radius_m
    if rival.distance_m > 1.3 * rival_radius:
        return True
    depth, rival_depth = town.distance_m / radius, rival.distance_m / rival_radius
    if radius < rival_radius and depth < 0.6 and gap <= 0.8 * rival_gap:
        return True
    if radius >= rival_radius and rival_depth > 1 and gap < rival_gap:
        return not _in_different_states(town.place, rival.place) or gap < _CLEARLY_CLOSER * rival_gap
    across = _in_different_states(town.place, rival.place)
    return gap < (_CLEARLY_CLOSER_ACROSS_STATES if across else _CLEARLY_CLOSER) * rival_gap


def _in_different_states(town: Place, other: Place) -> bool:
    return bool(town.state_name and other.state_name and town.state_name != other.state_name)


def _likely_district(points: list[Sighting], town: Place | None) -> Place | None:
    """Districts tile a city, so the camera must be much closer to one than to the next."""
    districts = [seen for seen in points if _is_district(seen.place)]
    if not districts:
        return None
    first = districts[0]
    if first.distance_m > min(first.place.built_up_radius_m, _DISTRICT_REACH_M):
        return None
    if len(districts) > 1 and first.distance_m > 0.5 * districts[1].distance_m:
        return None
    foreign = town and town.gazetteer_id and first.place.part_of not in (None, town.gazetteer_id)
    return None if foreign else first.place
