import os
import shutil
import sys

import pytest
from helpers import at, write_photo

from geocap.photos import exiftool as exiftool_module


@pytest.fixture
def photo(tmp_path, town):
    """In Güell Park, Testham."""
    return write_photo(tmp_path / "photos" / "a.jpg", *at(60, 300))


@pytest.fixture
def sidecar(photo):
    return photo.with_name("a.jpg.xmp")


@pytest.fixture
def write(run, photo):
    return lambda *more, preset="xmp", status=0: run(
        "caption", photo.parent, "--place-only", "--write", preset, *more, status=status
    )


@pytest.fixture
def replace_exiftool(tmp_path, monkeypatch):
    """Puts a Python script in ExifTool's place on the path or, given None, leaves no ExifTool there."""
    real = shutil.which("exiftool")

    def replace(script):
        folder = tmp_path / "bin"
        folder.mkdir(exist_ok=True)
        if script is not None:
            (folder / "exiftool").write_text(f"#!{sys.executable}\nREAL = {real!r}\n{script}")
            (folder / "exiftool").chmod(0o755)
        monkeypatch.setenv("PATH", f"{folder}{os.pathsep}{os.environ['PATH']}" if script else str(folder))
        exiftool_module._exiftool_of.cache_clear()

    yield replace
    exiftool_module._exiftool_of.cache_clear()
