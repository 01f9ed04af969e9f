"""geocap zones"""

import click

from geocap.cli.options import format_option, given_position, position_options
from geocap.cli.output import print_rows
from geocap.support.progress import log


@click.group()
def zones() -> None:
    """Declare private zones, of which no output is finer than the town."""


@zones.command()
@click.argument("name")
@position_options
@click.option("--radius", type=click.FloatRange(1, 100_000), default=300, show_default=True, help="In metres.")
@format_option()
def add(name: str, lat: str | None, lon: str | None, radius: float, format: str) -> None:
    """Add a zone, or replace the one of this name."""
    from geocap.toponyms.zones import add_zone

    position = given_position(lat, lon)
    if position is None or not radius >= 1:
        raise click.UsageError("give --lat and --lon, and a radius in metres")
    print_rows([vars(add_zone(name, position.lat, position.lon, radius))], format)
    log.info(
        "Photos that geocap has already written may still name places in this zone. To clean them, run "
        "'geocap caption PHOTOS --write PRESET' again as you did before, or 'geocap undo PHOTOS'"
    )


@zones.command("list")
@format_option()
def show(format: str) -> None:
    """Show the zones."""
    from geocap.toponyms.zones import list_zones

    print_rows([vars(zone) for zone in list_zones()], format)


@zones.command()
@click.argument("name")
@format_option()
def remove(name: str, format: str) -> None:
    """Remove a zone."""
    from geocap.toponyms.zones import remove_zone

    remove_zone(name)
    print_rows([{"removed": name}], format)
