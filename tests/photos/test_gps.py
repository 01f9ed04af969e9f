import pytest
from helpers import write_photo
from PIL import Image
from PIL.TiffImagePlugin import IFDRational

from geocap import Position
from geocap.photos.gps import read_position
from geocap.photos.pictures import read_picture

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
        (1, 1, {"GPSStatus": "V"}, "void"),
        (95, 1, {}, "not on Earth"),
        (1, 1, {"GPSLatitudeRef": None}, "hemisphere"),
    ],
)
def test_a_false_position_is_reported_and_the_batch_goes_on(tmp_path, rows, lat, lon, tags, cause):
    photos = write_photo(tmp_path / "a.jpg", lat, lon, **tags), write_photo(tmp_path / "b.jpg", 48.8584, 2.2945)
    bad, good = rows("caption", *photos, "--place-only", status=1)
    assert cause in bad["error"] and bad["lat"] is None
    assert good["address"]["city"] == "Paris"


def test_a_rotated_photo_is_read_upright(tmp_path):
    exif = Image.Exif()
    exif[274] = 6
    Image.new("RGB", (60, 30)).save(tmp_path / "a.jpg", exif=exif)
    assert read_picture(tmp_path / "a.jpg", 224).size == (30, 60)


def test_heif_is_read_by_content(data, tmp_path):
    (tmp_path / "a.jpg").write_bytes((data / "photos/camera/IMG_5195.HEIC").read_bytes())
    assert read_position(tmp_path / "a.jpg").lat == pytest.approx(39.051344)
    assert read_picture(tmp_path / "a.jpg", 224).mode == "RGB"
