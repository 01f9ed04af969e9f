"""Options that several commands share."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import click

from geocap.support.errors import InputError

if TYPE_CHECKING:
    from geocap.toponyms.position import Position

Command = TypeVar("Command", bound=Callable[..., Any])

PATH = click.Path(path_type=Path, readable=False)


def format_option(*extra: str) -> Callable[[Command], Command]:
    choices = click.Choice(["text", "jsonl", *extra], case_sensitive=False)
    return click.option("--format", type=choices, default="text", show_default=True, help="Output format.")


def position_options(command: Command) -> Command:
    lat = click.option("--lat", metavar="Y", help="Latitude, such as 41.4145 or 41°24'52\"N.")
    lon = click.option("--lon", metavar="X", help="Longitude, such as -3.19 or 3.19W.")
    return lat(lon(command))


def given_position(lat: str | None, lon: str | None, heading: float | None = None) -> "Position | None":
    from geocap.toponyms.position import Position, optional_position

    try:
        Position(0, 0, heading)
        return optional_position(lat, lon, heading)
    except InputError as error:
        raise click.UsageError(str(error)) from None


workers_option = click.option(
    "--workers", type=click.IntRange(min=1), metavar="N", help="Processes to use. Default: one for each core."
)
words_option = click.option(
    "--words", type=click.IntRange(min=1), default=200, show_default=True, help="The most words in a summary."
)
