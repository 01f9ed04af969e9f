"""Places from the rows of a table."""

from collections.abc import Iterator
from pathlib import Path

from geocap.support.errors import InputError
from geocap.support.omissions import Omissions
from geocap.support.strings import one_line
from geocap.support.tables import Row, read_table
from geocap.toponyms.geometry import distance_m
from geocap.toponyms.importers.tags import listed_type, whole_number
from geocap.toponyms.place import Place
from geocap.toponyms.position import parse_position, usable_position

_BOX_COLUMNS = ("south", "west", "north", "east")


def read(path: Path, omissions: Omissions) -> Iterator[Place]:
    for row in read_table(path, ("name", "lat", "lon")):
        cells = row.cells
        if not (position := usable_position(row, omissions)):
            continue
        if name := one_line(cells.get("name") or cells.get("nameen", "")):
            yield Place(
                name,
                listed_type(cells.get("type", "")),
                position.lat,
                position.lon,
                f"{one_line(path.name)}/{row.number}",
                names={"en": one_line(cells["nameen"])} if "nameen" in cells else {},
                radius_m=_box_radius(row, omissions),
                population=_population(row, omissions),
                wikipedia=one_line(cells["wikipedia"]) if "wikipedia" in cells else None,
                wikidata=one_line(cells["wikidata"]) if "wikidata" in cells else None,
            )
        else:
            omissions.add("row", "with no name", f"line {row.line}")


def _population(row: Row, omissions: Omissions) -> int:
    population = whole_number(row.cells["population"]) if "population" in row.cells else 0
    if population is None:
        omissions.add("population figure", "not written as a number", f"line {row.line}")
    return population or 0


def _box_radius(row: Row, omissions: Omissions) -> float:
    cells = row.cells
    if not all(column in cells for column in _BOX_COLUMNS):
        return 0.0
    try:
        low, high = parse_position(cells["south"], cells["west"]), parse_position(cells["north"], cells["east"])
    except InputError as error:
        omissions.add("extent", "with unusable corners", f"line {row.line}: {error}")
        return 0.0
    return distance_m(low.lat, low.lon, high.lat, high.lon) / 2
