import pytest
from helpers import write_photo
from PIL import Image
from PIL.ExifTags import IFD

from geocap import InputError, Track
from geocap.photos.gps import read_position

XMP = """<x:xmpmeta xmlns:x="adobe:ns:meta/"><rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#">
<rdf:Description xmlns:exif="http://ns.adobe.com/exif/1.0/" exif:GPSLatitude="44,30N" {}/></rdf:RDF></x:xmpmeta>"""
POINTS = [("10:00", 43.0), ("10:04", 43.004), ("14:00", 44.0)]


@pytest.mark.parametrize(
    "longitude",
    ['"68" exif:GPSLongitudeRef="W"', '"68,0.0W"', '"68,0,0W"', '"-68.0"', '"68/1" exif:GPSLongitudeRef="West"'],
)
def test_xmp_positions_embedded_and_in_a_sidecar(tmp_path, longitude):
    packet = XMP.format(f'exif:GPSImgDirection="181/2" exif:GPSLongitude={longitude}')
    Image.new("RGB", (8, 8)).save(tmp_path / "a.jpg", xmp=packet.encode())
    write_photo(tmp_path / "b.jpg", 1, 2).with_suffix(".xmp").write_text(packet)
    for name in ("a.jpg", "b.jpg"):
        position = read_position(tmp_path / name)
        assert (position.lat, position.lon, position.heading) == (44.5, -68, 90.5)


@pytest.fixture
def gpx(tmp_path):
    points = "".join(f'<trkpt lat="{lat}" lon="11.9"><time>2026-07-01T{t}:00Z</time></trkpt>' for t, lat in POINTS)
    (tmp_path / "t.gpx").write_text(
        f'<gpx xmlns="http://www.topografix.com/GPX/1/1"><trk><trkseg>{points}</trkseg></trk></gpx>'
    )
    return tmp_path / "t.gpx"


@pytest.mark.parametrize(
    ("taken", "offset", "options"),
    [("05:01", "-05:00", ()), ("12:01", None, ()), ("11:01", None, ("--timezone", "Europe/London"))],
)
def test_the_time_is_read_in_the_right_zone_and_interpolated(tmp_path, gpx, rows, taken, offset, options):
    exif = Image.Exif()
    exif[IFD.Exif] = {36867: f"2026:07:01 {taken}:00"} | ({36881: offset} if offset else {})
    Image.new("RGB", (8, 8)).save(tmp_path / "a.jpg", exif=exif)
    assert rows("caption", tmp_path / "a.jpg", "--place-only", "--gpx", gpx, *options)[0]["lat"] == 43.001


@pytest.mark.parametrize("taken", ["2026:07:01 12:00:00+00:00", "2026:06:01 10:00:00", "0000:00:00 00:00:00", ""])
def test_no_position_across_a_long_gap_or_without_a_time(gpx, taken):
    with pytest.raises(InputError, match="no GPS position"):
        Track([gpx]).position_at(taken)
