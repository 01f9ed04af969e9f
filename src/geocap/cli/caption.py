"""geocap caption, geocap undo"""

from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path
from typing import Any

import click

from geocap.cli.options import PATH, format_option, given_position, given_track, photo_options, sharding_options
from geocap.cli.output import print_batch, write_json_lines
from geocap.cli.pillow_settings import pillow_for_photos
from geocap.photos.presets import PRESETS
from geocap.support.progress import log, progress

_dry_run_option = click.option("--dry-run", is_flag=True, help="Show the changes without making them.")


@click.command()
@click.argument("photos", nargs=-1, type=PATH, metavar="[PHOTO_OR_FOLDER]...")
@photo_options
@click.option("--from", "table", type=PATH, help="A table with lat and lon, or file; optionally id and heading.")
@click.option("--online", is_flag=True, help="Ask Overpass for the map of each photo's 2 km grid cell.")
@click.option("--model", type=PATH, metavar="DIR", help="A model from 'geocap train captioner'.")
@click.option("--house-names", is_flag=True, help="Also name private houses from the map.")
@click.option("--write", "preset", type=click.Choice(PRESETS, case_sensitive=False), help="Save for a photo manager.")
@click.option("--overwrite", is_flag=True, help="Replace fields that a person wrote. 'geocap undo' restores them.")
@_dry_run_option
@sharding_options
@format_option("csv", "geojson")
def caption(
    photos: tuple[Path, ...],
    lat: str | None,
    lon: str | None,
    heading: float | None,
    gpx: tuple[Path, ...],
    timezone: str | None,
    table: Path | None,
    preset: str | None,
    overwrite: bool,
    dry_run: bool,
    workers: int | None,
    cluster: str | None,
    format: str,
    **options: Any,
) -> None:
    """Caption photos or positions: what the picture shows, and where."""
    position = given_position(lat, lon, heading)
    if table and (photos or position or heading is not None):
        raise click.UsageError("--from takes its photos and positions from the table, so give no others")
    if not (table or photos or position):
        raise click.UsageError("give a photo, a folder, --lat and --lon, or --from")
    if ((overwrite or dry_run) and not preset) or (preset and not (photos or table)):
        raise click.UsageError("--overwrite and --dry-run go with --write, and --write with photos")

    from geocap.captioner.pipeline import Captioner
    from geocap.captioner.requests import Request, photo_requests, table_requests
    from geocap.cli import caption_formats
    from geocap.support.executor import Workers

    if table:
        requests = list(table_requests(table))
    else:
        requests = list(photo_requests(photos, position, heading)) or [Request(position=position)]
    labelled = bool(table) or len(requests) > 1 or any(path.is_dir() for path in photos)
    writers: dict[str, Callable[[Any], None]] = {
        "text": partial(caption_formats.write_text, labelled=labelled, show_edits=dry_run),
        "jsonl": write_json_lines,
        "csv": caption_formats.write_csv,
        "geojson": caption_formats.write_geojson,
    }
    with pillow_for_photos(), Workers(workers, cluster) as pool:
        captioner = Captioner(track=given_track(gpx, timezone), keep_subjects=bool(preset), **options)
        results = captioner.caption_many(requests, pool)
        if preset:
            from geocap.captioner.saving import save_captions

            results = save_captions(results, preset, overwrite=overwrite, dry_run=dry_run)
        if len(requests) > 1 or preset:
            results = caption_formats.counting(results, preset, dry_run)
        print_batch(progress(results, "Captioning", "photos", len(requests)), writers[format])


@click.command()
@click.argument("photos", nargs=-1, required=True, type=PATH, metavar="PHOTO_OR_FOLDER...")
@_dry_run_option
@format_option()
def undo(photos: tuple[Path, ...], dry_run: bool, format: str) -> None:
    """Remove what --write added. Text that you have edited since stays."""
    from geocap.captioner import saving
    from geocap.cli.caption_formats import echo_edit

    def write_text(results: Iterable[saving.Undone]) -> None:
        edits = [edit for result in results for edit in result.edits]
        for edit in edits if dry_run else ():
            echo_edit(edit)
        log.info(f"Files {'to restore' if dry_run else 'restored'}: {len(edits)}")

    results = progress(saving.undo(photos, dry_run=dry_run), "Undoing", "photos")
    with pillow_for_photos():
        print_batch(results, write_json_lines if format == "jsonl" else write_text)
