"""Classifying a file of texts."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from geocap.object_types.isa import classify
from geocap.support.errors import ErrorKind, InputError
from geocap.support.files import read_json_lines
from geocap.support.strings import one_line


@dataclass(frozen=True)
class Label:
    id: str
    title: str | None = None
    type: str | None = None
    """None for a text that is not about a place."""
    error: str | None = None
    error_kind: ErrorKind | None = None


def label_texts(path: Path) -> Iterator[Label]:
    for number, row in read_json_lines(path):
        if isinstance(row, InputError):
            yield Label(str(number), **row.as_failure())
            continue
        row_id = one_line(str(row.get("id", number)))
        title = one_line(str(row.get("title") or "")) or None
        if isinstance(row.get("text"), str):
            kind = classify(row["text"], title)
            yield Label(row_id, title, kind.name if kind else None)
        else:
            yield Label(row_id, title, **InputError(f'{path} line {number} has no "text"; add it').as_failure())
