"""Finding and opening picture files. They are told apart by content, not by suffix."""

import io
import warnings
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path

from PIL import Image, ImageOps, UnidentifiedImageError
from PIL.ExifTags import Base
from PIL.ImageFile import ImageFile

from geocap.photos.exiftool import exiftool
from geocap.support.errors import InputError, first_line
from geocap.support.files import PathLike, files_under

RAW_SUFFIXES = frozenset(".dng .cr2 .cr3 .crw .nef .nrw .arw .sr2 .raf .rw2 .orf .pef .srw .3fr .iiq .rwl .x3f".split())
SUFFIXES = frozenset(".jpg .jpeg .jpe .heic .heif .hif .png .tif .tiff .webp .avif".split()) | RAW_SUFFIXES
MAX_PIXELS = 250_000_000
# ExifTool's orientations, as Pillow's turns.
_TURNS = {b"3": Image.Transpose.ROTATE_180, b"6": Image.Transpose.ROTATE_270, b"8": Image.Transpose.ROTATE_90}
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
    # Pillow warns of every odd EXIF tag and large picture, which the user can do nothing about.
    warnings.filterwarnings("ignore", module=r"PIL\.")
    # Pillow refuses at twice this figure. Its own would turn away a 200-megapixel phone's photos.
    Image.MAX_IMAGE_PIXELS = max(Image.MAX_IMAGE_PIXELS or 0, MAX_PIXELS // 2)


def is_raw(path: Path) -> bool:
    return path.suffix.lower() in RAW_SUFFIXES


def check_photo(path: Path) -> None:
    with open_photo(path):
        pass


def _preview(path: Path) -> io.BytesIO:
    """The smallest picture that a RAW file carries, short of its thumbnail."""
    path.stat()
    for tag in ("-PreviewImage", "-JpgFromRaw", "-OtherImage", "-PreviewTIFF", "-ThumbnailTIFF", "-ThumbnailImage"):
        if content := exiftool().run(["-b", tag], path):
            return io.BytesIO(content)
    raise InputError("the RAW file has no embedded preview; export a JPEG of it")


@contextmanager
def open_photo(path: Path) -> Iterator[ImageFile]:
    """The photo with only its header read. Any failure inside the block is put down to the file."""
    _register_formats()
    try:
        with Image.open(_preview(path) if is_raw(path) else path, formats=_FORMATS) as image:
            yield image
    except FileNotFoundError:
        raise InputError("no such file; check the path") from None
    except UnidentifiedImageError:
        raise InputError("not an image; give a JPEG, HEIC, PNG, TIFF, WebP or RAW file") from None
    except Image.DecompressionBombError:
        raise InputError(f"the image has over {MAX_PIXELS // 10**6} megapixels; export a smaller copy") from None
    except MemoryError:
        raise InputError("there is not enough memory to read the image; export a smaller copy") from None
    except (OSError, ValueError, SyntaxError, EOFError, RuntimeError) as error:
        raise InputError(f"cannot read the image ({first_line(error)}); copy it again from its source") from None


def read_picture(path: Path, size: int) -> Image.Image:
    """The picture upright, in RGB, reduced to no less than `size` pixels a side."""
    with open_photo(path) as image:
        # A JPEG decodes several times faster at a fraction of its size.
        image.draft("RGB", (3 * size // 2, 3 * size // 2))
        upright = ImageOps.exif_transpose(_reduced(image, size))
        if is_raw(path) and Base.Orientation not in image.getexif():
            turn = _TURNS.get(exiftool().run(["-b", "-n", "-Orientation"], path).strip())
            upright = upright if turn is None else upright.transpose(turn)
        return upright


def _reduced(image: Image.Image, size: int) -> Image.Image:
    """Shrinks first where the mode allows, so that a large picture is in memory only once."""
    image.load()
    if image.mode.startswith("I;16"):
        image = image.convert("I").point(lambda value: value / 256)
    elif image.mode not in ("RGB", "L"):
        image = image.convert("RGB")
    return image.reduce(max(1, min(image.size) // (2 * size))).convert("RGB")
