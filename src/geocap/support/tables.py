"""The one reader for tables, as people and spreadsheets save them."""

import csv
import io
import itertools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from geocap.support.errors import InputError, first_line
from geocap.support.files import read_text
from geocap.support.strings import ascii_words

_SEPARATORS = ",;\t|"
_HEADER_SEARCH_LINES = 30
_COLUMNS = {
    "lat": "latitude gpslatitude wgs84lat y",
    "lon": "longitude lng long gpslongitude wgs84long x",
    "heading": "bearing direction gpsimgdirection",
    "file": "filename filepath path photo image sourcefile",
    "name": "placename place",
    "caption": "title description",
    "id": "uuid gridimageid",
    "type": "kind category",
}
_STANDARD_NAME = {alias: column for column, aliases in _COLUMNS.items() for alias in aliases.split()}
_UNIT_WORDS = {"deg", "degrees", "decimal", "dd"}


@dataclass(frozen=True, slots=True)
class Row:
    number: int
    """Position among the data rows, from 1."""
    line: int
    cells: dict[str, str]
    """Non-empty cells by standard column name."""
    overflows: bool
    """It has more cells than the header, so they may stand under the wrong columns."""

    def check(self) -> None:
        if self.overflows:
            raise InputError("more cells than the header has; put quotes round values that hold the separator")


def read_table(path: Path, *layouts: Sequence[str]) -> Iterator[Row]:
    """Rows below the first line that has all the columns of one of `layouts`."""
    stream = io.StringIO(read_text(path), newline=None)
    try:
        header_line, separator, columns = _find_header(stream, path, layouts)
        reader = csv.reader(stream, delimiter=separator, skipinitialspace=True, strict=True)
        number = 0
        for values in reader:
            stripped = [value.strip() for value in values]
            if any(stripped):
                number += 1
                cells = {column: value for column, value in zip(columns, stripped, strict=False) if value}
                yield Row(number, header_line + reader.line_num, cells, any(stripped[len(columns) :]))
    except csv.Error as error:
        raise InputError(f"{path} is not a well-formed table ({first_line(error)}); check its quotes") from None


def _find_header(stream: io.StringIO, path: Path, layouts: Sequence[Sequence[str]]) -> tuple[int, str, list[str]]:
    for number, line in enumerate(itertools.islice(stream, _HEADER_SEARCH_LINES), 1):
        splits = [
            (
                separator,
                standard_columns(next(csv.reader([line], delimiter=separator, skipinitialspace=True))),
            )
            for separator in _SEPARATORS
        ]
        separator, columns = max(splits, key=lambda split: len(split[1]))
        if any(set(layout) <= set(columns) for layout in layouts):
            for column in {*_COLUMNS} & {*columns}:
                if columns.count(column) > 1:
                    raise InputError(f"{path} has two columns for {column!r}; remove or rename one")
            return number, separator, columns
    wanted = " or ".join(", ".join(layout) for layout in layouts)
    raise InputError(f"{path} has no header row with the columns {wanted}; add one")


def standard_columns(header: Sequence[str]) -> list[str]:
    """ "Latitude (deg)" becomes lat. An alias gives way to a column that has the standard name itself."""
    names = ["".join(word for word in ascii_words(cell) if word not in _UNIT_WORDS) for cell in header]
    for alias, standard in _STANDARD_NAME.items():
        if alias in names and standard not in names:
            names = [standard if name == alias else name for name in names]
    return names


def relative_file(folder: Path, name: str) -> Path:
    """A path from a table's cell, which may have been written on Windows."""
    return folder / name.replace("\\", "/")
