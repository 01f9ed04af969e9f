"""Saving a batch of captions to the photos' metadata, and undoing that."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from geocap.captioner.fields import annotation_of
from geocap.captioner.results import Caption
from geocap.photos.pictures import find_photos
from geocap.photos.writing import Edit, MetadataWriter
from geocap.support.errors import ErrorKind, InputError
from geocap.support.files import PathLike


@dataclass(frozen=True)
class Undone:
    file: str | None
    edits: tuple[Edit, ...] = ()
    error: str | None = None
    error_kind: ErrorKind | None = None


def save_captions(
    captions: Iterable[Caption], preset: str, *, overwrite: bool = False, dry_run: bool = False
) -> Iterator[Caption]:
    """Write each caption as it passes, and fill in its `written`."""
    writer = MetadataWriter(dry_run=dry_run)
    for caption in captions:
        try:
            if caption.file and caption.caption:
                # With no position this time, an earlier run's place must not be wiped.
                edit = writer.write(
                    Path(caption.file),
                    annotation_of(caption),
                    preset,
                    overwrite=overwrite,
                    first_only=bool(caption.error),
                )
                caption = replace(caption, written=edit)
        except InputError as error:
            caption = replace(caption, error=f"{caption.file}: {error}", error_kind=ErrorKind.NOT_WRITTEN)
        yield caption


def undo(paths: Iterable[PathLike], *, dry_run: bool = False) -> Iterator[Undone]:
    """Remove what geocap wrote to these photos and their sidecars, and restore what it replaced."""
    writer = MetadataWriter(dry_run=dry_run)
    for found in find_photos(paths):
        if isinstance(found, InputError):
            yield Undone(None, **found.as_failure())
            continue
        try:
            yield Undone(str(found), tuple(writer.undo(found)))
        except InputError as error:
            yield Undone(str(found), **error.as_failure(found))
