"""Overpass's JSON, from `out geom`."""

import json
from collections.abc import Iterator
from typing import Any

import shapely

from geocap.support.errors import ServiceError
from geocap.support.strings import one_line
from geocap.toponyms.importers.osm import line_with_gaps
from geocap.toponyms.importers.tags import details_from_tags, encloses_area
from geocap.toponyms.place import Place, shaped_place


def read(content: bytes) -> list[Place]:
    """Overpass reports failures inside HTTP 200, as an HTML page or as a remark beside partial data."""
    try:
        reply = json.loads(content)
        if remark := reply.get("remark"):
            raise ServiceError(f"Overpass gave partial data ({one_line(remark)[:120]})")
        return list({place.source_id: place for place in _places(reply["elements"])}.values())
    except (ValueError, KeyError, TypeError, AttributeError):
        raise ServiceError("Overpass answered with an error page instead of data") from None


def _places(elements: list[Any]) -> Iterator[Place]:
    for element in elements:
        tags = element.get("tags", {})
        if (details := details_from_tags(tags))["name"] and (shape := _shape(element)):
            yield shaped_place(shape, f"{element['type']}/{int(element['id'])}", **details)


def _shape(element: Any) -> shapely.Geometry | None:
    if "lat" in element:
        return shapely.Point(element["lon"], element["lat"])
    if "members" in element:
        lines = [_line(member) for member in element["members"] if member["type"] == "way"]
        # An outline with a piece missing proves nothing about what is inside it.
        is_whole = lines and all(None not in member.get("geometry", ()) for member in element["members"])
        return shapely.build_area(shapely.union_all(lines)) if is_whole and all(lines) else None
    line = _line(element)
    if line and len(line.geoms) == 1 and line.geoms[0].is_ring and encloses_area(element["tags"]):
        return shapely.Polygon(line.geoms[0])
    return line


def _line(way: Any) -> shapely.Geometry | None:
    return line_with_gaps(point and (point["lon"], point["lat"]) for point in way.get("geometry", ()))
