"""The places that the shipped model may name for one camera."""

import enum

import numpy as np

from geocap.captioner.models.ranker import Context
from geocap.captioner.realization import Claim, is_generic
from geocap.captioner.subject.vocabulary import Subject
from geocap.toponyms.index import REMOTE_TOWN_M
from geocap.toponyms.place import Place
from geocap.toponyms.relations import NEAR_LARGE_M, NEAR_M, Viewpoint
from geocap.toponyms.surroundings import Sighting, Surroundings
from geocap.toponyms.taxonomy import TYPES

MOST_CANDIDATES = 32
SUBJECT_GROUPS = ("none", "other", "a landscape", "a view of the water", "a building", "a street", "an interior")

# Log odds below those of any place in the context.
_UNRANKED = -6.0
_MOST_CLOSE = 10
_MOST_RANKED = 12
_MOST_TOWNS = 5
_CLOSE_M = 100
_AT_THE_BORDER_M = 15
_AT_THE_DOOR_M = 15
_OWN_POINT_M = 250
_OWN_OUTLINE_M = 50
# In these countries people name the state after a town; elsewhere, the country.
_NAMED_BY_STATE = {"US", "CA", "AU", "GB"}


class Tier(enum.IntEnum):
    """A caption runs from the specific to the general."""

    SPOT = 0
    DISTRICT = 1
    TOWN = 2
    REGION = 3


def subject_group(subject: Subject | None) -> int:
    if subject is None:
        return 0
    phrases = (subject.phrase, *subject.broader)
    return next((SUBJECT_GROUPS.index(phrase) for phrase in phrases if phrase in SUBJECT_GROUPS), 1)


class Candidates:
    """A shortlist from the ranked context, with whatever is right at the camera and the areas that hold it."""

    def __init__(self, view: Viewpoint, context: Context, house_names: bool = False) -> None:
        self.view = view
        self.lead = _lead(view, house_names)
        """The first reference, where geometry or the user's own places settle it. It is candidate 0."""
        surroundings, neighbourhood, locality = view.surroundings, view.surroundings.neighbourhood, view.locality
        self.on_point_map = neighbourhood.is_all_points and not neighbourhood.is_gazetteer_only
        """The map here has more than towns, but no lines or outlines, like the maps of the real captions."""
        is_town = neighbourhood.of_type("settlement")
        spots = (neighbourhood.salience >= 2) & ~is_town & ~neighbourhood.of_type("division")
        reach = np.where(neighbourhood.of_type("landscape", "water") & ~neighbourhood.has_shape, NEAR_LARGE_M, NEAR_M)
        ranked = context.indices
        towns = ranked[(is_town & ~neighbourhood.of_type("suburb"))[ranked]][:_MOST_TOWNS]
        chosen = np.concatenate(
            [
                surroundings.within(_CLOSE_M, spots)[:_MOST_CLOSE],
                ranked[spots[ranked] & (context.distances_m <= reach[ranked])][:_MOST_RANKED],
                towns if locality.town or locality.open_sea else surroundings.within(REMOTE_TOWN_M, is_town)[:2],
                towns,
            ]
        )
        areas = filter(None, (locality.district, locality.town, *regions(view)))
        seen = {self.lead.seen.place: self.lead.seen} if self.lead else {}
        seen |= {place: enclosing_sighting(view, place) for place in areas}
        for sighting in surroundings.sightings(np.array(list(dict.fromkeys(chosen.tolist())), np.intp)):
            seen.setdefault(sighting.place, sighting)
        is_offshore = locality.open_sea or locality.sea
        has_nothing_in_sight = is_offshore and not len(surroundings.within(NEAR_LARGE_M, spots | is_town))
        self.sightings = [] if has_nothing_in_sight else list(seen.values())[:MOST_CANDIDATES]
        self.tiers = [_tier(sighting.place, view) for sighting in self.sightings]
        self._scores: dict[int, float] = dict(zip(ranked.tolist(), context.scores.tolist(), strict=True))
        self._relations: dict[int, set[str]] = {}

    def relations(self, number: int) -> set[str]:
        """The true relations in which a caption may name this candidate."""
        if number not in self._relations:
            seen = self.sightings[number]
            nameable = self.tiers[number] is not Tier.SPOT or is_nameable(self.view, seen)
            relations = self.view.true_relations(seen) - {"shows"} if nameable else set()
            # Inside the country of Monaco, "east of Monaco" would be read as outside it.
            if (country := self.view.locality.country) and seen.place.keys & country.keys:
                relations &= {"in"}
            self._relations[number] = relations
        return self._relations[number]

    def ranker_score(self, place: Place) -> float:
        return self._scores.get(self.view.surroundings.neighbourhood.positions.get(place, -1), _UNRANKED)


def _lead(view: Viewpoint, house_names: bool) -> Claim | None:
    """The user's own place comes first, then what the picture shows, then a house if houses are wanted."""
    if view.shown and view.shown.place.is_own:
        return Claim("shows", view.shown)
    if own := _own_places(view.surroundings):
        return _closest_claim(view, own)
    if view.shown:
        return Claim("shows", view.shown)
    houses = _houses(view.surroundings) if house_names else []
    return _closest_claim(view, houses) if houses else None


def _own_places(surroundings: Surroundings) -> list[Sighting]:
    neighbourhood = surroundings.neighbourhood
    if not neighbourhood.is_own.any():
        return []
    reach = np.where(neighbourhood.has_shape, _OWN_OUTLINE_M, np.maximum(neighbourhood.radius_m, _OWN_POINT_M))
    is_spot = ~neighbourhood.of_type("settlement", "division")
    return surroundings.sightings(surroundings.within(reach, neighbourhood.is_own & is_spot))


def _houses(surroundings: Surroundings) -> list[Sighting]:
    neighbourhood = surroundings.neighbourhood
    is_house = neighbourhood.of_type("property") | (neighbourhood.type_numbers == TYPES["building"].number)
    return surroundings.sightings(surroundings.within(_AT_THE_DOOR_M, is_house))


def _closest_claim(view: Viewpoint, sightings: list[Sighting]) -> Claim | None:
    """The nearest place, or the smallest of those that hold the camera, in its tightest true relation."""
    seen = min(sightings, key=lambda seen: (seen.distance_m, seen.place.area_m2))
    tightest_first = ("at", "near") if is_built(seen.place) else ("in", "on", "at", "near")
    true = view.true_relations(seen)
    return next((Claim(relation, seen) for relation in tightest_first if relation in true), None)


def regions(view: Viewpoint) -> list[Place]:
    """The one county, state or country that people would name here, if it is known."""
    county, state, country = view.locality.county, view.locality.state, view.locality.country
    code = country.country_code if country else None
    by_state = code in _NAMED_BY_STATE and state and state.source_id
    places = (county if code in ("GB", "IE") else None, state if by_state else None, country)
    return [place for place in places if place][:1]


def enclosing_sighting(view: Viewpoint, place: Place) -> Sighting:
    """The sighting of an area that holds the camera."""
    distance, bearing = view.surroundings.from_centre(place)
    return Sighting(place, distance if place.kind.is_a("settlement") and not place.is_area else 0.0, bearing)


def is_nameable(view: Viewpoint, seen: Sighting) -> bool:
    """ "Village Hall" names nothing, and a place over the border would read as lying in the camera's town."""
    if is_generic(seen.place.english_name):
        return False
    return seen.distance_m <= _AT_THE_BORDER_M or not view.locality.is_across_border(seen)


def repeats_name(place: Place, earlier: Place) -> bool:
    """The same name again, or a district that the earlier name already gives ("Kaisaniemi Park, Kaisaniemi")."""
    if place.kind.is_a("suburb", "district"):
        return any(f" {key} " in f" {other} " for key in place.keys for other in earlier.keys)
    return bool(place.keys & earlier.keys) or earlier.name.endswith(f", {place.name}")


def in_outskirts(view: Viewpoint, town: Place) -> bool:
    """Inside a village's boundary, but out in its fields."""
    return town.type != "city" and view.surroundings.from_centre(town)[0] > 2 * town.built_up_radius_m


def is_built(place: Place) -> bool:
    """One is "at" these rather than "in" them: a position inside the outline need not be indoors."""
    return place.kind.is_a("structure", "golf course") and not place.kind.is_a("square", "port")


def _tier(place: Place, view: Viewpoint) -> Tier:
    if place is view.locality.district:
        return Tier.DISTRICT
    return Tier.TOWN if place.kind.is_a("settlement") else Tier.REGION if place.kind.is_a("division") else Tier.SPOT
