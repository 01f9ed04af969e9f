"""Pillow's process-wide settings. The library leaves them to its host, and here the host is geocap."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def pillow_for_photos() -> Iterator[None]:
    from PIL import Image

    from geocap.photos.pictures import MAX_PIXELS

    usual_limit, Image.MAX_IMAGE_PIXELS = Image.MAX_IMAGE_PIXELS, MAX_PIXELS
    try:
        with warnings.catch_warnings():
            # Pillow warns of every odd EXIF tag, which the user can do nothing about.
            warnings.filterwarnings("ignore", module=r"PIL\.")
            yield
    finally:
        Image.MAX_IMAGE_PIXELS = usual_limit
