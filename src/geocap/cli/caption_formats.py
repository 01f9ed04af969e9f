"""The ways that captions are printed."""

import csv
import sys
from collections.abc import Iterable

import click

from geocap.captioner.results import Address, Caption
from geocap.cli.output import to_json
from geocap.support.progress import log
from geocap.support.text import one_line

_CSV_COLUMNS = "id file lat lon caption subject references".split()
_CSV_COLUMNS += [*vars(Address()), "keywords", "attribution", "error"]


def write_text(captions: Iterable[Caption], labelled: bool) -> None:
    credits: dict[str, None] = {}
    for result in captions:
        credits |= dict.fromkeys(result.attribution)
        if labelled:
            click.echo(f"{one_line(result.id or '')}\t{result.caption or f'error: {one_line(result.error or str())}'}")
        elif result.caption:
            click.echo(result.caption)
    if credits and sys.stdout.isatty():
        log.info(f"Map data: {'; '.join(credits)}")


def write_csv(captions: Iterable[Caption]) -> None:
    writer = csv.DictWriter(sys.stdout, _CSV_COLUMNS, extrasaction="ignore", lineterminator="\n")
    writer.writeheader()
    for result in captions:
        cells = vars(result) | vars(result.address)
        cells["references"] = tuple(f"{reference.relation} {reference.name}" for reference in result.references)
        writer.writerow({column: _spreadsheet_text(value) for column, value in cells.items()})


def _spreadsheet_text(value: object) -> object:
    """A leading apostrophe stops a spreadsheet from running text as a formula."""
    value = "; ".join(value) if isinstance(value, tuple) else value
    if not isinstance(value, str):
        return value
    text = one_line(value)
    return f"'{text}" if text.startswith(("=", "+", "-", "@")) else text


def write_geojson(captions: Iterable[Caption]) -> None:
    click.echo('{"type": "FeatureCollection", "features": [', nl=False)
    for number, result in enumerate(captions):
        point = None if result.lat is None else {"type": "Point", "coordinates": [result.lon, result.lat]}
        feature = {"type": "Feature", "geometry": point, "properties": result}
        click.echo(f"{',' if number else ''}\n{to_json(feature)}", nl=False)
    click.echo("\n]}")
