"""OpenStreetMap extracts."""

import itertools
import tempfile
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import osmium
import shapely

from geocap.support.errors import InputError, first_line
from geocap.support.executor import shards
from geocap.support.files import FREE_EXPANSION_BYTES, open_bytes
from geocap.toponyms.importers.tags import details_from_tags, encloses_area
from geocap.toponyms.place import Place, drawn_places

# Above this file size, node positions go to disk so that memory stays flat.
_LOCATIONS_IN_MEMORY_BYTES = 30 * 2**20
_BATCH = 500


def read(path: Path) -> Iterator[Place]:
    # osmium unpacks without a limit, so the start is first tried against ours.
    if path.suffix.lower() in (".gz", ".bz2"):
        with open_bytes(path) as stream:
            stream.read(FREE_EXPANSION_BYTES + 2**20)
            stream.read(2**20)  # the limit is checked as a read begins
    try:
        with tempfile.TemporaryDirectory() as scratch:
            small = path.stat().st_size < _LOCATIONS_IN_MEMORY_BYTES
            yield from _places(path, "flex_mem" if small else f"sparse_file_array,{scratch}/nodes")
    except (RuntimeError, osmium.InvalidLocationError, ValueError) as error:
        raise InputError(
            f"{path} is cut short or not OpenStreetMap data ({first_line(error)}); download it again"
        ) from None


def _places(path: Path, location_storage: str) -> Iterator[Place]:
    file_format = "osm.pbf" if path.suffix.lower() == ".pbf" else "osm" + path.name.lower().rpartition(".osm")[2]
    objects: Iterable[Any] = (
        # An absolute path, because osmium would fetch a name that looks like a URL.
        osmium.FileProcessor(osmium.io.File(str(path.resolve()), file_format))
        .with_locations(location_storage)
        .with_areas(osmium.filter.KeyFilter("name"))
        .with_filter(osmium.filter.EntityFilter(osmium.osm.NODE | osmium.osm.WAY | osmium.osm.AREA))
        .with_filter(osmium.filter.KeyFilter("name"))
    )
    for batch in shards(_named(objects), _BATCH):
        shapes = shapely.from_wkb([wkb for wkb, _ in batch if wkb])
        drawn = iter(drawn_places(shapes, [details for wkb, details in batch if wkb]))
        yield from (next(drawn) if wkb else Place(**details) for wkb, details in batch)


def _named(objects: Iterable[Any]) -> Iterator[tuple[bytes | None, dict[str, Any]]]:
    """Each object's line or outline, if it has one, and its other fields."""
    factory = osmium.geom.WKBFactory()
    for item in objects:
        tags = _tags(item)
        details = details_from_tags(tags)
        if not details["name"]:
            continue
        if item.is_node():
            if item.location.valid():
                yield None, details | {"lat": item.lat, "lon": item.lon, "source_id": f"node/{item.id}"}
        elif item.is_way():
            is_outline = len(item.nodes) > 3 and item.is_closed() and encloses_area(tags)
            is_border_segment = details["admin_level"] and not tags.keys() & {"highway", "waterway"}
            if not is_outline and not is_border_segment and (line := _line(item, factory)):
                yield line, details | {"source_id": f"way/{item.id}"}
        elif item.num_rings()[0] and (not item.from_way() or encloses_area(tags)):
            source_id = f"{'way' if item.from_way() else 'relation'}/{item.orig_id()}"
            yield bytes.fromhex(factory.create_multipolygon(item)), details | {"source_id": source_id}


def _tags(item: Any) -> dict[str, str]:
    # Stopping at the count spares osmium's end-of-list exception, which costs more than all the tags.
    return dict(itertools.islice(item.tags, len(item.tags)))


def _line(way: Any, factory: Any) -> bytes | None:
    try:
        return bytes.fromhex(factory.create_linestring(way))
    except (osmium.InvalidLocationError, RuntimeError):
        line = line_with_gaps((node.lon, node.lat) if node.location.valid() else None for node in way.nodes)
        return line.wkb if line else None


def line_with_gaps(points: Iterable[tuple[float, float] | None]) -> shapely.Geometry | None:
    """The stretches of a clipped way. Joining them would draw a road where there is none."""
    runs = [list(run) for present, run in itertools.groupby(points, key=bool) if present]
    lines = [run for run in runs if len(set(run)) > 1]
    return shapely.MultiLineString(lines) if lines else None
