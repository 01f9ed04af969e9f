"""OpenStreetMap extracts."""

import itertools
import tempfile
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import osmium
import shapely

from geocap.support.errors import InputError, first_line
from geocap.toponyms.importers.tags import details_from_tags, encloses_area
from geocap.toponyms.place import Place, shaped_place

# Above this file size, node positions go to disk so that memory stays flat.
_LOCATIONS_IN_MEMORY_BYTES = 100 * 2**20


def read(path: Path) -> Iterator[Place]:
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
    factory = osmium.geom.WKBFactory()
    for item in objects:
        tags = dict(iter(item.tags))
        details = details_from_tags(tags)
        if not details["name"]:
            continue
        if item.is_node():
            if item.location.valid():
                yield Place(lat=item.lat, lon=item.lon, source_id=f"node/{item.id}", **details)
        elif item.is_way():
            is_outline = len(item.nodes) > 3 and item.is_closed() and encloses_area(tags)
            is_border_segment = details["admin_level"] and not tags.keys() & {"highway", "waterway"}
            if not is_outline and not is_border_segment and (line := _line(item, factory)):
                yield shaped_place(line, f"way/{item.id}", **details)
        elif item.num_rings()[0] and (not item.from_way() or encloses_area(tags)):
            source_id = f"{'way' if item.from_way() else 'relation'}/{item.orig_id()}"
            yield shaped_place(shapely.from_wkb(factory.create_multipolygon(item)), source_id, **details)


def _line(way: Any, factory: Any) -> shapely.Geometry | None:
    try:
        return shapely.from_wkb(factory.create_linestring(way))
    except (osmium.InvalidLocationError, RuntimeError):
        return line_with_gaps((node.lon, node.lat) if node.location.valid() else None for node in way.nodes)


def line_with_gaps(points: Iterable[tuple[float, float] | None]) -> shapely.Geometry | None:
    """The stretches of a clipped way. Joining them would draw a road where there is none."""
    runs = [list(run) for present, run in itertools.groupby(points, key=bool) if present]
    lines = [run for run in runs if len(set(run)) > 1]
    return shapely.MultiLineString(lines) if lines else None
