"""What to caption: photos, bare positions, or a table of either."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

from geocap.photos.pictures import find_photos
from geocap.support.errors import InputError
from geocap.support.files import PathLike
from geocap.support.tables import read_table, relative_file
from geocap.toponyms.position import Position, optional_position, parse_degrees


@dataclass(frozen=True)
class Request:
    file: Path | None = None
    position: Position | None = None
    """Replaces the photo's own."""
    heading: float | None = None
    id: str | None = None
    error: str | None = None
    """Why this input could not be read. It keeps its place in the batch."""
    folder: Path = field(default_factory=Path.cwd, repr=False, compare=False)
    """What a relative `file` starts from. A cluster's workers run in folders of their own."""

    @property
    def path(self) -> Path | None:
        return self.folder / self.file if self.file else None


def photo_requests(
    paths: Iterable[PathLike], position: Position | None = None, heading: float | None = None
) -> Iterator[Request]:
    for found in find_photos(paths):
        if isinstance(found, InputError):
            yield Request(error=str(found))
        else:
            yield Request(found, position, heading, str(found))


def table_requests(table: PathLike) -> Iterator[Request]:
    path = Path(table)
    empty = True
    for row in read_table(path, ("lat", "lon"), ("file",)):
        empty, cells = False, row.cells
        file = relative_file(path.parent, cells["file"]) if "file" in cells else None
        row_id = cells.get("id", str(row.number))
        try:
            row.check()
            position = optional_position(cells.get("lat"), cells.get("lon"))
            heading = parse_degrees(cells["heading"], "heading", "") if "heading" in cells else None
            if not file and not position:
                raise InputError("the row has no position and no file; fill in lat and lon")
        except InputError as error:
            yield Request(file, id=row_id, error=f"{path} line {row.line}: {error}")
        else:
            yield Request(file, position, heading, row_id)
    if empty:
        raise InputError(f"{path} has no rows below its header; add some")
