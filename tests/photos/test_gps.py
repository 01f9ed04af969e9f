from contextlib import nullcontext

import pytest
from helpers import write_photo
from PIL import Image
from PIL.ExifTags import IFD, Base
from PIL.TiffImagePlugin import IFDRational

from geocap import InputError, Position
from geocap.photos.gps import read_position

EMPTY = (IFDRational(0, 0),) * 3


@pytest.mark.parametrize("suffix", [".JPG", ".png", ".webp", ".tif"])
def test_position_heading_and_error(tmp_path, suffix):
    photo = write_photo(tmp_path / f"a{suffix}", -33.5, -70.25, GPSImgDirection=90.0, GPSHPositioningError=12.0)
    assert read_position(photo) == Position(-33.5, -70.25, 90, 12)


@pytest.mark.parametrize(
    ("lat", "lon", "tags", "cause"),
    [
        (None, None, {}, "no GPS position"),
        (0, 0, {}, "no fix"),
        (1, 1, {"GPSLatitude": EMPTY, "GPSLongitude": EMPTY}, "no fix"),
        (95, 1, {}, "not on Earth"),
        (1, 1, {"GPSLatitudeRef": None}, "hemisphere"),
    ],
)
def test_a_false_position_is_reported_and_the_batch_goes_on(tmp_path, rows, lat, lon, tags, cause):
    photos = write_photo(tmp_path / "a.jpg", lat, lon, **tags), write_photo(tmp_path / "b.jpg", 48.8584, 2.2945)
    bad, good = rows("caption", *photos, "--place-only", status=1)
    assert cause in bad["error"] and bad["lat"] is None
    assert good["address"]["city"] == "Paris"


@pytest.mark.parametrize(("make", "is_used"), [("Panasonic", False), ("DJI", True), ("", True)])
def test_a_void_reading_counts_only_from_a_drone(tmp_path, make, is_used):
    photo = write_photo(tmp_path / "a.jpg", 10, 20, GPSStatus="V")
    exif = Image.open(photo).getexif()
    exif.get_ifd(IFD.GPSInfo)
    exif[Base.Make] = make
    Image.new("RGB", (8, 8)).save(photo, exif=exif)
    with nullcontext() if is_used else pytest.raises(InputError, match="void"):
        assert read_position(photo) == Position(10, 20)
