"""geocap zones"""

import click

from geocap.cli.options import format_option, given_position, position_options
from geocap.cli.output import print_rows


@click.group()
def zones() -> None:
    """Declare private zones, inside which no output is finer than the town."""


@zones.command()
@click.argument("name")
@position_options
@click.option("--radius", type=click.FloatRange(1, 100_000), default=300, show_default=True, help="In metres.")
@format_option()
def add(name: str, lat: str | None, lon: str | None, radius: float, format: str) -> None:
    """Add a zone, or replace the one of this name."""
    from geocap.toponyms.zones import PrivateZones, Zone

    position = given_position(lat, lon)
    if position is None or not radius >= 1:
        raise click.UsageError("give --lat and --lon, and a radius in metres")
    zone = Zone(name, position.lat, position.lon, radius)
    PrivateZones().add(zone)
    print_rows([vars(zone)], format)


@zones.command("list")
@format_option()
def list_zones(format: str) -> None:
    """Show the zones."""
    from geocap.toponyms.zones import PrivateZones

    print_rows([vars(zone) for zone in PrivateZones().zones], format)


@zones.command()
@click.argument("name")
@format_option()
def remove(name: str, format: str) -> None:
    """Remove a zone."""
    from geocap.toponyms.zones import PrivateZones

    PrivateZones().remove(name)
    print_rows([{"removed": name}], format)
