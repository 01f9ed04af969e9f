"""What OpenStreetMap's tags say about a place, whichever file they come in."""

import re
from collections.abc import Mapping
from typing import Any

from geocap.support.strings import one_line
from geocap.toponyms.taxonomy import TYPES, PlaceType, type_from_tags

_LANGUAGE_NAME = re.compile(r"name:([a-z]{2,3}(?:-[A-Za-z]+)?)")
_ALIAS_KEYS = ("alt_name", "official_name", "short_name", "int_name", "loc_name", "old_name")
_DIVISION_BY_LEVEL = {2: "country", 3: "region", 4: "state", 5: "county", 6: "county", 7: "county"}


def details_from_tags(tags: Mapping[str, str]) -> dict[str, Any]:
    """The fields of a `Place`, apart from its geometry and id."""
    level = whole_number(tags.get("admin_level")) if tags.get("boundary") == "administrative" else 0
    kind = _kind(tags, level)
    country_code = tags.get("ISO3166-1") or tags.get("ISO3166-1:alpha2") or ""
    return {
        "name": _first(tags["name"]),
        "type": kind.name,
        "names": {
            language[1]: name
            for key, value in tags.items()
            if key.startswith("name:") and (language := _LANGUAGE_NAME.fullmatch(key)) and (name := _first(value))
        },
        "aliases": tuple(
            name for key in _ALIAS_KEYS if key in tags for name in map(one_line, tags[key].split(";")) if name
        ),
        "population": whole_number(tags.get("population")),
        "wikipedia": one_line(tags.get("wikipedia", "")) or None,
        "wikidata": _first(tags.get("wikidata", "")) or None,
        "admin_level": level,
        "country_code": one_line(country_code).upper() or None,
    }


def encloses_area(tags: Mapping[str, str]) -> bool:
    """Whether a closed way is an outline rather than a line that happens to be a loop."""
    if "area" in tags:
        return tags["area"] != "no"
    kind = type_from_tags(tags)
    is_line = kind.is_a("way", "cliff", "ridge") or tags.get("waterway") in ("river", "stream", "canal")
    return not is_line and not (kind.name == "place" and tags.keys() & {"highway", "railway", "barrier"})


def whole_number(text: str | None) -> int:
    digits = re.sub(r"[ ,.'](?=\d{3}\b)", "", text or "").removesuffix(".0")
    return int(digits) if digits.isdecimal() and len(digits) < 11 else 0


def _kind(tags: Mapping[str, str], level: int) -> PlaceType:
    kind = type_from_tags(tags)
    if kind.name == "division" and level:
        return TYPES[_DIVISION_BY_LEVEL.get(level, "municipality" if level == 8 else "district")]
    # Someone standing above a tunnel or a culvert is not on that road or beside that stream.
    if kind.is_a("way", "waterway") and tags.get("tunnel", "no") not in ("no", "building_passage"):
        return TYPES["tunnel"]
    if kind.is_a("way") and (tags.get("area") == "yes" or tags.get("type") == "multipolygon"):
        return TYPES["street"]
    return kind


def _first(value: str) -> str:
    return one_line(value.partition(";")[0]) or one_line(value)
