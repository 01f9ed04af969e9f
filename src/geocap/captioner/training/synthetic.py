"""Synthetic location phrases over real maps. They teach what the real captions' gazetteers cannot:
lines, outlines, churches and pubs. Nothing is ever scored on them."""

import math
import random
from collections.abc import Iterator

from geocap.captioner.datasets.usage import Usage
from geocap.captioner.models.pointer.candidates import (
    SUBJECT_GROUPS,
    Candidates,
    Tier,
    in_outskirts,
    is_built,
    repeats_name,
)
from geocap.toponyms.geometry import turn
from geocap.toponyms.relations import DIRECTIONS
from geocap.toponyms.surroundings import Sighting

Step = tuple[int, str]

_NO_SPOT_WEIGHT = 0.12
_STANDING_ON_M = 15
_BESIDE_M = 80
_ACROSS_WEIGHT = 60


class PhraseSampler:
    """GeoRic's usage gives each word's odds by distance, azimuth and type. Its 100 m bins cannot tell one street
    from the next, so fixed preferences for what is closest and best known sharpen them."""

    def __init__(self, usage: Usage, seed: int) -> None:
        self._random = random.Random(seed)
        self._by_distance = {word: usage.distance_odds(word) for word in usage.distances_km}
        self._by_azimuth = usage.azimuth_odds()
        self._along = usage.type_shares("along")

    def phrase(self, candidates: Candidates, subject: int) -> list[Step]:
        spots = self._spots(candidates, SUBJECT_GROUPS[subject])
        steps = spots + self._towns(candidates, spots)
        if len(steps) < 2 or candidates.tiers[steps[-1][0]] < Tier.TOWN:
            steps += [(i, "in") for i, tier in enumerate(candidates.tiers) if tier is Tier.REGION]
        places = [candidates.sightings[number].place for number, _ in steps]
        return [
            step for i, step in enumerate(steps) if not any(repeats_name(places[i], earlier) for earlier in places[:i])
        ][:3]

    def _pick(self, options: list[tuple[float, Step | None]]) -> Step | None:
        return self._random.choices([step for _, step in options], [weight + 1e-12 for weight, _ in options])[0]

    def _spots(self, candidates: Candidates, subject: str) -> list[Step]:
        sightings, town = candidates.sightings, candidates.view.locality.town
        built_up = town is not None and not in_outskirts(candidates.view, town)
        options = [
            (weight, (number, relation))
            for number, tier in enumerate(candidates.tiers)
            if tier is Tier.SPOT
            for relation, weight in self._spot_weights(sightings[number], subject, built_up)
            if relation in candidates.relations(number)
        ]
        main = (
            (0, candidates.lead.relation)
            if candidates.lead
            else self._pick([*options, (0 if candidates.on_point_map else _NO_SPOT_WEIGHT, None)])
        )
        if main is None:
            return []

        def another(*relations: str, within_m: float) -> list[Step]:
            fitting = [
                (weight, step)
                for weight, step in options
                if step[1] in relations
                and step[0] != main[0]
                and sightings[step[0]].distance_m <= within_m
                and weight > 1
            ]
            return list(filter(None, [self._pick([*fitting, (1, None)])]))

        if main[1] in ("shows", "at"):
            return [main, *another("in", within_m=0)]
        if main[1] in ("on", "along"):
            return [main, *(another("in", within_m=0) or another("near", within_m=_BESIDE_M))]
        return [*another("on", within_m=_STANDING_ON_M), main] if main[1] == "in" else [main]

    def _spot_weights(self, seen: Sighting, subject: str, built_up: bool) -> Iterator[tuple[str, float]]:
        place, distance = seen.place, seen.distance_m
        fame = (1 if place.salience == 3 else 0.3) * (2 if place.wikipedia else 1)
        near = self._odds("near", distance)
        if place.kind.is_a("way", "waterway"):
            presence = (
                200 * math.exp(-distance / 9) * (4 if subject == "a street" else 0.1 if subject == "an interior" else 1)
            )
            is_water = place.kind.is_a("waterway")
            along = 0.9 if is_water else self._along.get(place.type, 0) / 2
            yield from (("on", presence * (1 - along)), ("along", presence * along + is_water * 5))
            yield "near", near * math.exp(-distance / (90 if is_water else 60)) * 2
        elif seen.inside:
            # Of two areas, the smaller says more.
            yield "at" if is_built(place) else "in", 2_000 * fame / (1 + place.radius_m / 100) ** 0.7
        else:
            if not place.kind.is_a("forest", "open land", "valley", "area"):
                yield "at", 100 * fame**2 * math.exp(-distance / (12 if place.salience == 3 else 5))
            reach = (200 if place.salience == 3 else 80) * (3 if place.is_large_feature else 1)
            yield (
                "near",
                4
                * fame
                * near
                * math.exp(-distance / (reach + min(place.radius_m, 400) / 2) * (2.5 if built_up else 1)),
            )
        is_wide_water = place.kind.is_a("water") and (place.is_area or place.kind.is_a("river", "canal"))
        if subject in ("a landscape", "a view of the water") and is_wide_water and distance > 0:
            yield "across", self._odds("across", distance) * (_ACROSS_WEIGHT if "water" in subject else 0.3)

    def _odds(self, word: str, distance_m: float) -> float:
        # The published counts for "near" stop at 1 km, which is a cut-off rather than a habit.
        return self._by_distance[word][min(int(distance_m / 100), 9)]

    def _towns(self, candidates: Candidates, spots: list[Step]) -> list[Step]:
        view, sightings = candidates.view, candidates.sightings
        said_near = any(relation == "near" for _, relation in spots)
        district = [(i, "in") for i, tier in enumerate(candidates.tiers) if tier is Tier.DISTRICT and len(spots) < 2]
        if town := view.locality.town:
            number = next(i for i, seen in enumerate(sightings) if seen.place is town)
            is_rural = in_outskirts(view, town) and view.surroundings.from_centre(town)[0] < 3_000
            return [*district, (number, "near" if is_rural and not district and not said_near else "in")]
        country = view.locality.country
        options: list[tuple[float, Step | None]] = []
        for number, (place, _, _) in enumerate(sightings):
            if candidates.tiers[number] is not Tier.TOWN:
                continue
            distance, bearing = view.surroundings.from_centre(place)
            radius = place.built_up_radius_m
            pull = radius**1.5 / (distance + 300) ** 4 * 1e12
            pull *= 1 if place.country_code in (None, country.country_code if country else None) else 0.02
            for relation in sorted(candidates.relations(number)):
                if relation == "near" and not said_near:
                    options.append((pull * 8 * math.exp(-distance / 700), (number, relation)))
                elif relation in DIRECTIONS and (distance > radius or said_near):
                    error = turn(DIRECTIONS.index(relation) * 45, bearing)
                    options.append(
                        (
                            pull * self._by_azimuth[round(error / 20)] * math.exp(-((error / 18) ** 2)),
                            (number, relation),
                        )
                    )
        return district + list(filter(None, [self._pick(options)] if options else []))
