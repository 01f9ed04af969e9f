import json
import sqlite3
import zipfile

import geopandas
import pytest
import shapely
from helpers import at, where, write_town

from geocap import PlaceIndex, Position


@pytest.mark.parametrize("suffix", [".osm.pbf", ".osm", ".osm.gz"])
def test_an_extract_keeps_geometry_names_and_links(tmp_path, run, rows, suffix):
    run("places", "add", write_town(tmp_path / f"town{suffix}"))
    park = rows("places", "find", "parc guel")[0]
    assert (park["english_name"], park["type"], park["source_id"]) == ("Güell Park", "park", "relation/1")
    assert park["wikidata"] == "Q1"
    assert park["area_m2"] == pytest.approx(200**2 - 40**2, rel=0.01)


def test_segments_count_once_and_the_nearest_is_cited(town, rows):
    assert [row["name"] for row in rows("places", "find", "Long Road")].count("Long Road") == 1
    for east, way in ((-2500, "way/1"), (2500, "way/2")):
        road = rows("caption", *where(east, 10))[0]["references"][0]
        assert (road["name"], road["relation"], road["source_id"]) == ("Long Road", "on", way)


def test_a_place_in_two_sources_counts_once_until_one_is_removed(town, tmp_path, run, rows):
    lat, lon = at(310, 100)
    (tmp_path / "mine.csv").write_text(f"name,type,lat,lon\nSaint Marys Church,church,{lat},{lon}\n")
    run("places", "add", tmp_path / "mine.csv")

    def churches():
        return [row["source_id"] for row in rows("places", "near", *where(300, 100)) if "Mary" in row["name"]]

    assert len(churches()) == 1
    run("places", "remove", "testham")
    assert churches() == ["mine.csv/1"]


def test_adding_again_replaces(town, run, rows):
    (before,) = rows("places", "list")
    run("places", "add", write_town(town, [([(50, 50)], {"name": "New Museum", "tourism": "museum"})]))
    (after,) = rows("places", "list")
    assert after["places"] == before["places"] + 1


@pytest.mark.parametrize("keep", [0, 0.5, 0.95])
def test_a_truncated_extract_leaves_the_index_as_it_was(town, home, run, keep):
    before = {path: path.read_bytes() for path in (home / "places").iterdir()}
    town.write_bytes(town.read_bytes()[: int(town.stat().st_size * keep)])
    (line,) = run("places", "add", town, status=1).stderr.splitlines()
    assert "download it again" in line
    assert {path: path.read_bytes() for path in (home / "places").iterdir()} == before


def test_one_bad_file_does_not_stop_the_others(tmp_path, run, rows):
    run("places", "add", tmp_path / "missing.csv", write_town(tmp_path / "town.osm"), status=1)
    assert [row["name"] for row in rows("places", "list")] == ["town"]


def test_a_geonames_dump(tmp_path, run, rows):
    cells = ["77", "Łódź Tower", "Lodz Tower", "Wieża", "58.3", "-4.3", "S", "TOWR", "GB", *[""] * 5, "0", *[""] * 4]
    with zipfile.ZipFile(tmp_path / "XX.zip", "w") as archive:
        archive.writestr("readme.txt", "About")
        archive.writestr("XX.txt", "\t".join(cells) + "\n")
    run("places", "add", tmp_path / "XX.zip")
    found = rows("places", "find", "WIEZA")[0]
    assert (found["name"], found["type"], found["source_id"]) == ("Łódź Tower", "tower", "geonames/77")


def test_geojson_outlines_prove_in_but_a_bounding_box_does_not(tmp_path, run, rows):
    outline = shapely.geometry.mapping(shapely.box(-4.31, 58.29, -4.29, 58.31))
    feature = {"type": "Feature", "geometry": outline, "properties": {"Name": "Our Wood", "type": "wood"}}
    (tmp_path / "own.geojson").write_text(json.dumps(feature))
    (tmp_path / "box.csv").write_text(
        "name,type,lat,lon,south,west,north,east\nBox Wood,wood,58.4,-4.3,58.39,-4.31,58.41,-4.29"
    )
    run("places", "add", tmp_path / "own.geojson", tmp_path / "box.csv")
    first = [rows("caption", "--lat", lat, "--lon", -4.3)[0]["references"][0] for lat in (58.303, 58.403)]
    assert [(r["relation"], r["source_id"]) for r in first] == [("in", "own.geojson/1"), ("near", "box.csv/1")]


def test_an_osmnx_frame_in_any_projection():
    frame = geopandas.GeoDataFrame(
        {"element": ["way", "node"], "id": [5, 6], "name": ["Frame Park", None], "leisure": ["park", None]},
        geometry=[shapely.box(-4.31, 58.29, -4.29, 58.31), shapely.Point(-4.3, 58.3)],
        crs=4326,
    )
    index = PlaceIndex()
    assert "OpenStreetMap" in index.add_frame(frame.set_index(["element", "id"]).to_crs(27700), name="frame").credit
    (seen,) = index.near(Position(58.3, -4.3), limit=1)
    assert (seen.place.source_id, seen.place.type, seen.inside) == ("way/5", "park", True)


def test_places_are_found_across_the_antimeridian(tmp_path, run, rows):
    (tmp_path / "own.csv").write_text("name,lat,lon\nDate Line Sign,-16.8,179.9995\n")
    run("places", "add", tmp_path / "own.csv")
    sign = rows("caption", "--lat", -16.8, "--lon", -179.999)[0]["references"][0]
    assert sign["name"] == "Date Line Sign" and sign["distance_m"] == pytest.approx(160, abs=2)


def test_find_uses_the_gazetteer_and_treats_operators_as_text(town, run, rows):
    assert rows("places", "find", "barcelonna")[0]["country_code"] == "ES"
    assert "no place is named" in run("places", "find", 'zzz" OR words:* --', status=1).stderr


def test_a_damaged_or_newer_index_is_named_and_can_be_removed(town, home, run):
    file = home / "places" / "testham.sqlite"
    with sqlite3.connect(file) as database:
        database.execute("PRAGMA user_version=99")
    assert "newer geocap" in run("caption", *where(0, 0), status=1).stderr
    file.write_bytes(b"rubbish" * 999)
    assert "geocap places remove testham" in run("caption", *where(0, 0), status=1).stderr
    run("places", "remove", "testham")
    run("caption", *where(0, 0))
