"""What OpenStreetMap's tags say about a place, whichever file they come in."""

import math
import re
from collections.abc import Mapping
from functools import lru_cache
from typing import Any

from geocap.support.strings import one_line
from geocap.toponyms.romanization import INTERNATIONAL
from geocap.toponyms.taxonomy import (
    TYPE_KEYS,
    TYPES,
    VAGUE_TYPES,
    PlaceType,
    type_from_phrase,
    type_from_tags,
    type_from_word,
)

_LANGUAGE_NAME = re.compile(r"name:([a-z]{2,3}(?:[-_][A-Za-z]+){0,2})")
NAME_KEYS = ("name", "name:en")
# A road keeps its name over most bridges, so only a name like these is the bridge's own.
_BRIDGE_NAME = re.compile(
    r"(?i)(\bbridge|\bviaduct|\baqueduct|brücke|viadukt|brug|silta|broe?n?|\bmost|橋|桥)$"
    r"|^(pont|ponte|puente|most|viaduc|aqueduc|acueducto|acquedotto)\b"
)
# With nothing but these keys, an object that has an article is a sight and not, say, a firm or a constituency.
_KEYS_OF_NO_SIGHT = TYPE_KEYS - {"man_made", "barrier", "military", "natural", "leisure"}
_GROUPED_DIGITS = re.compile(r"(\d{1,3}(?:[\s,.'’]\d{2,3}){0,2}[\s,.'’]\d{3})(?:[.,]0{1,2})?")
_DECIMAL = re.compile(r"\d+([.,]\d+)?([eE]\+?\d+)?")
_MORE_THAN_ALL_PEOPLE = 1e10
_ALIAS_KEYS = ("alt_name", "official_name", "short_name", "int_name", "loc_name", "old_name")
# Offices and blocks of flats are called House, Court or Plaza, but seldom one of these.
_TOLD_BY_NAME = ("castle", "palace", "place of worship", "museum", "tower", "mill", "gate", "bridge", "fountain")
_DIVISION_BY_LEVEL = {2: "country", 3: "region", 4: "state", 5: "county", 6: "county", 7: "county"}


def details_from_tags(tags: Mapping[str, str]) -> dict[str, Any]:
    """The fields of a `Place`, apart from its geometry and id."""
    level = (whole_number(tags.get("admin_level")) or 0) if tags.get("boundary") == "administrative" else 0
    kind = _kind(tags, level)
    country_code = tags.get("ISO3166-1") or tags.get("ISO3166-1:alpha2") or ""
    return {
        "name": name_of(tags),
        "type": kind.name,
        "names": ({INTERNATIONAL: _first(tags["int_name"])} if "int_name" in tags else {})
        | {
            language[1]: name
            for key, value in tags.items()
            if key.startswith("name:") and (language := _LANGUAGE_NAME.fullmatch(key)) and (name := _first(value))
        },
        "aliases": tuple(
            name for key in _ALIAS_KEYS if key in tags for name in map(one_line, tags[key].split(";")) if name
        ),
        "population": whole_number(tags.get("population")) or 0,
        "wikipedia": one_line(tags.get("wikipedia", "")) or None,
        "wikidata": _first(tags.get("wikidata", "")) or None,
        "admin_level": level,
        "country_code": one_line(country_code).upper() or None,
    }


def name_of(tags: Mapping[str, str]) -> str:
    return next(filter(None, (_first(tags[key]) for key in NAME_KEYS if key in tags)), "")


def encloses_area(tags: Mapping[str, str]) -> bool:
    """Whether a closed way is an outline rather than a line that happens to be a loop."""
    if "area" in tags:
        return tags["area"] != "no"
    kind = type_from_tags(tags)
    is_wall = kind.name == "city wall" and "building" not in tags
    is_line = is_wall or kind.is_a("way", "cliff", "ridge") or tags.get("waterway") in ("river", "stream", "canal")
    return not is_line and not (kind.name == "place" and tags.keys() & {"highway", "railway", "barrier"})


def whole_number(text: str | None) -> int | None:
    """A count as people write it: "1250", "1 250", "1.250", "1,25,000", "1250.0" or "1.25E+03"."""
    text = (text or "").strip()
    if grouped := _GROUPED_DIGITS.fullmatch(text):
        return int(re.sub(r"\D", "", grouped[1]))
    number = float(text.replace(",", ".")) if _DECIMAL.fullmatch(text) else math.inf
    return round(number) if number < _MORE_THAN_ALL_PEOPLE else None


def _kind(tags: Mapping[str, str], level: int) -> PlaceType:
    kind = type_from_tags(tags)
    if kind.name == "division" and level:
        return TYPES[_DIVISION_BY_LEVEL.get(level, "municipality" if level == 8 else "district")]
    # Someone standing above a tunnel or a culvert is not on that road or beside that stream.
    if kind.is_a("way", "waterway") and tags.get("tunnel", "no") not in ("no", "building_passage"):
        return TYPES["tunnel"]
    if kind.is_a("way") and (tags.get("area") == "yes" or tags.get("type") == "multipolygon"):
        return TYPES["street"]
    if kind.is_a("way", "waterway") and tags.get("bridge", "no") != "no" and _BRIDGE_NAME.search(name_of(tags)):
        return TYPES["aqueduct" if kind.is_a("waterway") or tags["bridge"] == "aqueduct" else "bridge"]
    if kind.name == "place" and "wikipedia" in tags and not tags.keys() & _KEYS_OF_NO_SIGHT:
        kind = TYPES["site"]
    # A whole town that is a heritage site is named as the town.
    if kind.name == "site" and (head := type_from_phrase(name_of(tags))) and head.is_a("city", "town", "village"):
        return TYPES["place"]
    is_linked_building = kind.name == "building" and tags.keys() & {"wikipedia", "wikidata"}
    # A viewpoint is often named for what it looks at.
    if (kind.name in (*VAGUE_TYPES, "city wall") or is_linked_building) and tags.get("tourism") != "viewpoint":
        return _kind_by_name(tags.get("name:en") or name_of(tags)) or kind
    return kind


def _kind_by_name(name: str) -> PlaceType | None:
    """For a sight whose tags do not say what it is: "Fort Albert", "North Gate"."""
    kind = type_from_word(name.rpartition(" ")[2]) or (TYPES["castle"] if name.startswith("Fort ") else None)
    return kind if kind and kind.is_a(*_TOLD_BY_NAME) else None


def _first(value: str) -> str:
    return one_line(value.partition(";")[0]) or one_line(value)


@lru_cache(maxsize=1024)
def listed_type(word: str) -> str:
    """A place that someone took the trouble to list is worth naming, unless it is tagged as minor."""
    kind = type_from_word(word) if word else None
    if "=" in word:
        return kind.name if kind else "place"
    return kind.name if kind and (kind.salience > 1 or kind.is_a("division")) else "landmark"
