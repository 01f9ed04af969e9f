"""Captions that people wrote, with the positions of their photos."""

from dataclasses import dataclass
from pathlib import Path

from geocap.support.errors import InputError
from geocap.support.progress import log
from geocap.support.tables import read_table
from geocap.support.text import one_line
from geocap.toponyms.position import Position, parse_position


@dataclass(frozen=True)
class Example:
    id: str
    position: Position
    caption: str


def read_examples(path: Path) -> list[Example]:
    examples = []
    for row in read_table(path, ("lat", "lon", "caption")):
        try:
            row.check()
            position = parse_position(row.cells.get("lat"), row.cells.get("lon"))
        except InputError as error:
            log.warning(f"{path} line {row.line} is left out: {error}")
            continue
        if caption := one_line(row.cells.get("caption", "")):
            examples.append(Example(row.cells.get("id", str(row.number)), position, caption))
    if not examples:
        raise InputError(f"{path} has no rows with a position and a caption; check the file")
    return examples
