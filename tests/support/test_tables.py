import pytest

from geocap import InputError
from geocap.support.tables import read_table

CLEAN = "name,lat,lon\nCafé Güell,41.5,2.25\n"


@pytest.mark.parametrize(
    "content",
    [
        CLEAN.encode(),
        CLEAN.encode("utf-8-sig"),
        CLEAN.encode("utf-16"),
        CLEAN.encode("cp1252"),
        CLEAN.replace("\n", "\r\n").encode(),
        CLEAN.replace("\n", "\r").encode(),
        CLEAN.replace(",", "\t").encode(),
        "My places, 2026\n\nName; Latitude (deg); LNG\n;;\nCafé Güell; 41.5; 2.25\n\n".encode(),
    ],
)
def test_a_table_reads_the_same_however_it_was_saved(tmp_path, content):
    (tmp_path / "t.csv").write_bytes(content)
    (row,) = read_table(tmp_path / "t.csv", ("lat", "lon"))
    assert (row.number, row.cells) == (1, {"name": "Café Güell", "lat": "41.5", "lon": "2.25"})


@pytest.mark.parametrize(
    ("content", "cause"),
    [("a,b\n1,2\n", "no header row"), ("lat,lat,lon\n1,2,3\n", "two columns"), ('lat,lon\n"1,2\n3,4\n', "quotes")],
)
def test_a_broken_table_names_the_cause(tmp_path, content, cause):
    (tmp_path / "t.csv").write_text(content)
    with pytest.raises(InputError, match=cause):
        list(read_table(tmp_path / "t.csv", ("lat", "lon")))


def test_unquoted_decimal_commas_are_not_misread(tmp_path, rows):
    (tmp_path / "t.csv").write_text("lat,lon\n41,5,2,25\n")
    assert "line 2: more cells than the header" in rows("caption", "--from", tmp_path / "t.csv", status=1)[0]["error"]


def test_short_utf8_is_never_taken_for_windows_1252(tmp_path):
    (tmp_path / "t.csv").write_text(
        "id,lat,lon,heading\nCafé one,43.7301,7.4227,90\nc,55.4221,−2.7866,180.5\n", "utf-8"
    )
    first, second = read_table(tmp_path / "t.csv", ("lat", "lon"))
    assert (first.cells["id"], second.cells["lon"]) == ("Café one", "−2.7866")
