"""Users' own places: CSV, GeoJSON and GeoDataFrames."""

import json
from collections.abc import Iterator, Mapping
from functools import lru_cache
from pathlib import Path
from typing import Any

import shapely

from geocap.support.errors import InputError, first_line
from geocap.support.files import read_text
from geocap.support.progress import log
from geocap.support.strings import one_line
from geocap.support.tables import read_table, standard_columns
from geocap.toponyms.geometry import distance_m
from geocap.toponyms.importers.tags import details_from_tags, whole_number
from geocap.toponyms.place import Place, shaped_place
from geocap.toponyms.position import parse_position
from geocap.toponyms.taxonomy import TYPE_KEYS, type_from_word

_BOX_COLUMNS = ("south", "west", "north", "east")


def read_csv(path: Path) -> Iterator[Place]:
    for row in read_table(path, ("name", "lat", "lon")):
        cells = row.cells
        try:
            row.check()
            position = parse_position(cells.get("lat"), cells.get("lon"))
            radius = _box_radius(cells) if all(column in cells for column in _BOX_COLUMNS) else 0.0
        except InputError as error:
            raise InputError(f"{path} line {row.line}: {error}") from None
        if name := one_line(cells.get("name", "")):
            yield Place(
                name,
                _own_type(cells.get("type", "")),
                position.lat,
                position.lon,
                f"{one_line(path.name)}/{row.number}",
                names={"en": one_line(cells["nameen"])} if "nameen" in cells else {},
                radius_m=radius,
                population=whole_number(cells["population"]) if "population" in cells else 0,
                wikipedia=one_line(cells["wikipedia"]) if "wikipedia" in cells else None,
                wikidata=one_line(cells["wikidata"]) if "wikidata" in cells else None,
            )
        else:
            log.warning(f"{path} line {row.line} has no name and is left out")


def _box_radius(cells: Mapping[str, str]) -> float:
    low, high = parse_position(cells["south"], cells["west"]), parse_position(cells["north"], cells["east"])
    return distance_m(low.lat, low.lon, high.lat, high.lon) / 2


@lru_cache(maxsize=1024)
def _own_type(word: str) -> str:
    """A place that someone took the trouble to list is worth naming, unless it is tagged as minor."""
    kind = type_from_word(word) if word else None
    if "=" in word:
        return kind.name if kind else "place"
    return kind.name if kind and (kind.salience > 1 or kind.is_a("division")) else "landmark"


def read_geojson(path: Path) -> Iterator[Place]:
    try:
        document = json.loads(read_text(path))
        features = [document] if document["type"] == "Feature" else list(document["features"])
    except (ValueError, KeyError, TypeError, RecursionError):
        raise InputError(f"{path} is not GeoJSON; it needs a Feature or a FeatureCollection") from None
    for number, feature in enumerate(features, 1):
        yield from _feature_place(feature, f"{one_line(path.name)}/{number}", f"{path} feature {number}")


def is_from_osmnx(frame: Any) -> bool:
    return list(frame.index.names) in (["element", "id"], ["element_type", "osmid"])


def read_frame(frame: Any, name: str) -> Iterator[Place]:
    """Places from a GeoDataFrame. One from osmnx keeps its OpenStreetMap ids."""
    frame = frame.to_crs(4326) if frame.crs else frame
    from_osmnx = is_from_osmnx(frame)
    for number, (label, feature) in enumerate(zip(frame.index, frame.iterfeatures(na="drop"), strict=True), 1):
        source_id = f"{label[0]}/{label[1]}" if from_osmnx else f"{name}/{number}"
        yield from _feature_place(feature, source_id, f"{name} row {number}")


def _feature_place(feature: Any, source_id: str, where: str) -> Iterator[Place]:
    try:
        tags = {str(key): str(value) for key, value in (feature.get("properties") or {}).items() if value}
        standard = dict(zip(standard_columns(list(tags)), tags.values(), strict=True))
        name = tags.get("name") or (standard.get("name") if "place" not in tags else None)
        if not name or not one_line(name) or not feature.get("geometry"):
            return
        shape = shapely.make_valid(shapely.force_2d(shapely.geometry.shape(feature["geometry"])))
    except (
        AttributeError,
        KeyError,
        TypeError,
        ValueError,
        IndexError,
        shapely.errors.ShapelyError,
    ) as error:
        raise InputError(f"{where} has a broken geometry ({first_line(error)}); mend or remove it") from None
    if shape.is_empty:
        return
    west, south, east, north = shape.bounds
    if not (-180 <= west <= east <= 180 and -90 <= south <= north <= 90):
        raise InputError(f"{where} is not in longitude and latitude; export it as WGS 84 (EPSG:4326)")
    details = details_from_tags(tags | {"name": name})
    if not tags.keys() & TYPE_KEYS:
        details["type"] = _own_type(standard.get("type", ""))
    yield shaped_place(shape, source_id, **details)
