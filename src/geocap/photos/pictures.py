"""Finding and opening picture files. They are told apart by content, not by suffix."""

import warnings
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path

from PIL import Image, ImageOps, UnidentifiedImageError

from geocap.support.errors import InputError, first_line
from geocap.support.files import PathLike, files_under

SUFFIXES = frozenset(".jpg .jpeg .jpe .heic .heif .hif .png .tif .tiff .webp .avif".split())
# Pillow reads many more formats, one of them by running Ghostscript.
_FORMATS = ("JPEG", "PNG", "TIFF", "WEBP", "AVIF", "HEIF")


def find_photos(paths: Iterable[PathLike]) -> Iterator[Path | InputError]:
    """Files as given, and the photos under each folder. An empty folder gives an error in its place."""
    for path in map(Path, paths):
        if not path.is_dir():
            yield path
        elif photos := files_under(path, SUFFIXES):
            yield from photos
        else:
            yield InputError(f"{path} has no photos in it; give a folder of JPEG, HEIC, PNG, TIFF or WebP files")


@cache
def _register_formats() -> None:
    import pi_heif

    pi_heif.register_heif_opener()


@contextmanager
def open_photo(path: Path) -> Iterator[Image.Image]:
    """The photo with only its header read. Any failure inside the block is put down to the file."""
    _register_formats()
    try:
        with warnings.catch_warnings(action="ignore"), Image.open(path, formats=_FORMATS) as image:
            yield image
    except FileNotFoundError:
        raise InputError("no such file; check the path") from None
    except UnidentifiedImageError:
        raise InputError("not an image; give a JPEG, HEIC, PNG, TIFF or WebP file") from None
    except Image.DecompressionBombError:
        raise InputError("the image has too many pixels; export a smaller copy") from None
    except (OSError, ValueError, SyntaxError, EOFError, RuntimeError) as error:
        raise InputError(f"cannot read the image ({first_line(error)}); copy it again from its source") from None


def read_picture(path: Path, size: int) -> Image.Image:
    """The picture upright, in RGB, reduced to no less than `size` pixels a side."""
    with open_photo(path) as image:
        # A JPEG decodes several times faster at a fraction of its size.
        image.draft("RGB", (2 * size, 2 * size))
        upright = ImageOps.exif_transpose(image)
        if upright.mode.startswith("I;16"):
            upright = upright.convert("I").point(lambda value: value / 256)
        return upright.convert("RGB").reduce(max(1, min(upright.size) // (2 * size)))
