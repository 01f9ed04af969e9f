"""geocap caption"""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import click

from geocap.cli.options import PATH, format_option, given_position, position_options
from geocap.cli.output import print_batch, write_json_lines
from geocap.support.progress import progress


@click.command()
@click.argument("photos", nargs=-1, type=PATH, metavar="[PHOTO_OR_FOLDER]...")
@position_options
@click.option("--heading", type=float, metavar="DEG", help="Where the camera pointed, clockwise from north.")
@click.option("--from", "table", type=PATH, help="A table with lat and lon, or file; optionally id and heading.")
@click.option("--place-only", is_flag=True, help="Say only where, without looking at the picture.")
@click.option("--online", is_flag=True, help="Ask Overpass for the map of each photo's 2 km grid cell.")
@format_option("csv", "geojson")
def caption(
    photos: tuple[Path, ...],
    lat: str | None,
    lon: str | None,
    heading: float | None,
    table: Path | None,
    place_only: bool,
    online: bool,
    format: str,
) -> None:
    """Caption photos or positions: what the picture shows, and where."""
    position = given_position(lat, lon, heading)
    if table and (photos or position or heading is not None):
        raise click.UsageError("--from takes its photos and positions from the table, so give no others")
    if not (table or photos or position):
        raise click.UsageError("give a photo, a folder, --lat and --lon, or --from")

    from geocap.captioner.pipeline import Captioner
    from geocap.captioner.requests import Request, photo_requests, table_requests
    from geocap.cli import caption_formats

    if table:
        requests = list(table_requests(table))
    else:
        requests = list(photo_requests(photos, position, heading)) or [Request(position=position)]
    writers: dict[str, Callable[[Any], None]] = {
        "text": partial(caption_formats.write_text, labelled=bool(table) or len(requests) > 1),
        "jsonl": write_json_lines,
        "csv": caption_formats.write_csv,
        "geojson": caption_formats.write_geojson,
    }
    results = Captioner(place_only=place_only, online=online).caption_many(requests)
    print_batch(progress(results, "Captioning", "photos", len(requests)), writers[format])
