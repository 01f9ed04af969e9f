"""Printing results."""

import json
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from typing import Any, Protocol, TypeVar

import click

from geocap.support.errors import ErrorKind, InputError, ServiceError
from geocap.support.progress import log


class Result(Protocol):
    @property
    def error(self) -> str | None: ...

    @property
    def error_kind(self) -> ErrorKind | None: ...


R = TypeVar("R", bound=Result)


# The library says what to do about an error or a note, and these say how on the command line.
_FLAGS: dict[str | None, str] = {
    ErrorKind.NO_POSITION: "--lat and --lon, or --gpx",
    ErrorKind.AMBIGUOUS_NAME: "--lat and --lon",
    ErrorKind.NO_DOCUMENTS: "--docs",
    ErrorKind.TOO_FEW_WORDS: "--words",
    ErrorKind.NO_BASELINE: "--method",
    ErrorKind.WORKER_DIED: "--workers 1",
    "towns_only": "'geocap places add landmarks' for the world's sights, or 'geocap places add --for PHOTOS'",
}


def with_flags(message: str, about: str | None) -> str:
    return f"{message} ({_FLAGS[about]})" if about in _FLAGS else message


def to_json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False, default=vars)


def print_batch(results: Iterable[R], write: Callable[[Iterable[R]], None]) -> None:
    """Write every result, name each failure on stderr, and exit with 1 if there was any."""
    failed = 0

    def noting_failures() -> Iterator[R]:
        nonlocal failed
        for result in results:
            if result.error:
                failed += 1
                log.error(with_flags(result.error, result.error_kind))
            yield result

    write(noting_failures())
    if failed:
        raise click.exceptions.Exit(1)


def add_each(
    items: Sequence[str],
    add: Callable[[str], object],
    format: str,
    columns: Sequence[str],
    optional: Collection[str] = (),
) -> None:
    """List what was added. One item that fails does not stop the others, and an `optional` one is only named."""
    added, has_failed = [], False
    for item in items:
        try:
            added.append(vars(add(item)))
        except (InputError, ServiceError) as error:
            log.error(error)
            has_failed |= item not in optional
    print_rows(added, format, columns)
    if has_failed:
        raise click.exceptions.Exit(1)


def write_json_lines(rows: Iterable[object]) -> None:
    for row in rows:
        click.echo(to_json(row))


def print_rows(rows: Sequence[Mapping[str, Any]], format: str, columns: Sequence[str] | None = None) -> None:
    """Rows as JSON lines, or some of their columns aligned under a header."""
    if format == "jsonl":
        write_json_lines(rows)
    elif rows:
        columns = columns or list(rows[0])
        table = [list(columns)] + [[_cell(row[column]) for column in columns] for row in rows]
        widths = [max(map(len, cells)) for cells in zip(*table, strict=True)]
        for cells in table:
            click.echo("  ".join(map(str.ljust, cells, widths)).rstrip())


def _cell(value: object) -> str:
    from geocap.support.strings import one_line

    if isinstance(value, tuple | list):
        return ", ".join(map(_cell, value))
    return "" if value is None else one_line(str(value))


def print_sections(sections: Mapping[str, Sequence[object]], signature: str, format: str) -> None:
    """An evaluation's tables, with the signature of its settings."""
    for kind, rows in sections.items():
        if format == "jsonl":
            write_json_lines({"kind": kind, **vars(row), "signature": signature} for row in rows)
        elif rows:
            print_rows([vars(row) for row in rows], format)
            click.echo()
    if format != "jsonl":
        click.echo(signature)
