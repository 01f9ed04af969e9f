"""Gather the labelled photos that come from Debian 12's packages into a folder: subject_photos.py FOLDER"""

import io
import struct
import subprocess
import sys
import tempfile
from pathlib import Path

from PIL import Image
from subjects import read_labels

PACKAGES = """gcompris-qt-data kphotoalbum libjxl-testdata lomiri-wallpapers-16.04 lomiri-wallpapers-20.04
mate-backgrounds opencv-doc palapeli-data plasma-workspace-wallpapers tuxpaint-data""".split()
IS_FOLDER = 2


def resources(archive, number=0):
    """The names and contents of the files in a Qt resource archive."""
    version, tree, contents, names = struct.unpack_from(">4I", archive, 4)
    name_at, flags, count, first = struct.unpack_from(">IHII", archive, tree + number * (22 if version > 1 else 14))
    if flags & IS_FOLDER:
        for child in range(first, first + count):
            yield from resources(archive, child)
    else:
        (letters,) = struct.unpack_from(">H", archive, names + name_at)
        (size,) = struct.unpack_from(">I", archive, contents + first)
        name = archive[names + name_at + 6 :][: 2 * letters].decode("utf-16-be")
        yield Path(name), archive[contents + first + 4 :][:size]


def pictures(unpacked):
    for path in sorted(unpacked.rglob("*")):
        if path.match("explore_*.rcc"):
            yield from ((name.stem, data) for name, data in resources(path.read_bytes()) if name.suffix == ".webp")
        elif path.suffix in (".jpg", ".png") and not path.is_symlink() and "html" not in str(path).lower():
            # Plasma names its wallpapers' folders, and their files for their sizes.
            yield path.parents[2].name if path.match("contents/images/*") else path.stem, path.read_bytes()


def main(folder):
    wanted = {label.file for label in read_labels()}
    folder.mkdir(parents=True, exist_ok=True)
    for package in PACKAGES:
        with tempfile.TemporaryDirectory() as scratch:
            subprocess.run(["apt-get", "download", "-qq", package], cwd=scratch, check=True)
            subprocess.run(["dpkg", "-x", *Path(scratch).glob("*.deb"), scratch], check=True)
            for stem, data in pictures(Path(scratch)):
                target = folder / f"{package.partition('-')[0]}_{stem}.jpg"
                picture = Image.open(io.BytesIO(data)) if target.name in wanted else None
                # Icons and previews share some of the photos' names.
                if picture and (not target.exists() or picture.width > Image.open(target).width):
                    picture.thumbnail((800, 800))
                    picture.convert("RGB").save(target, quality=92)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
