"""Spots where people take photos: most of them 10 to 150 m from a sight, and a quarter anywhere."""

import math
import zlib

from geocap import Position
from geocap.captioner.subject.reader import subject_reader

ANYWHERE = 0.25
PICTURES = {
    "church": "a church", "mosque": "a mosque", "temple": "a temple", "castle": "a castle", "palace": "a palace",
    "tower": "a tower", "skyscraper": "a skyscraper", "bridge": "a bridge", "statue": "a statue",
    "fountain": "a fountain", "monument": "a monument", "square": "a square", "port": "a harbour",
    "garden": "a garden", "park": "a park", "beach": "a beach", "waterfall": "a waterfall", "lake": "a lake",
    "river": "a river", "mountain": "a mountain", "building": "a building", "venue": "a building",
    "landscape": "a landscape", "water": "a view of the water",
}  # fmt: skip
OTHER_PICTURES = ("a street", "a dog", "a person", "an interior", "a landscape", "a building", "a view of the water")


def sights_of(index, generator, count):
    """Named sights of the added maps, those with an article three times as often."""
    places = [
        place
        for place in index.sample(60 * count, generator)
        if place.kind.can_be_a_sight and not place.kind.is_a("way") and (place.salience == 3 or place.wikipedia)
    ]
    return generator.choices(places, [3 if place.wikipedia else 1 for place in places], k=count)


def is_kept_for_testing(place):
    return zlib.crc32(place.name.encode()) % 4 == 0


def spot_by(place, generator, nearest_m=10, furthest_m=150):
    """A position, and what a picture taken there is of: the sight, something else, or no picture at all."""
    distance, bearing = nearest_m * (furthest_m / nearest_m) ** generator.random(), generator.uniform(0, 360)
    lat = place.lat + distance * math.cos(math.radians(bearing)) / 111_195
    lon = place.lon + distance * math.sin(math.radians(bearing)) / 111_195 / math.cos(math.radians(place.lat))
    own = next((PICTURES[name] for name in place.kind.lineage if name in PICTURES), None)
    picture = generator.choices([None, own, generator.choice(OTHER_PICTURES)], [4, 4, 2])[0]
    facing = bearing + 180 + generator.gauss(0, 6) if picture == own else generator.uniform(0, 360)
    heading = round(facing) % 360 if picture and generator.random() < 0.5 else None
    return Position(round(lat, 6), round((lon + 180) % 360 - 180, 6), heading), picture


def spots_in(index, generator, count):
    anywhere = index.sample(round(ANYWHERE * count), generator)
    spots = [(spot_by(place, generator, 100, 1_000)[0], None) for place in anywhere[: round(ANYWHERE * count)]]
    spots = [(Position(position.lat, position.lon), None) for position, _ in spots]
    return spots + [spot_by(place, generator) for place in sights_of(index, generator, count - len(spots))]


def subject_of(picture):
    return subject_reader().named(picture) if picture else None
