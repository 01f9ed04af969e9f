import hashlib

import pytest
import shapely
from click.testing import CliRunner
from helpers import at, in_turn, where, write_photo, write_town

from geocap.cli import geocap as command_line


@pytest.fixture
def extract(tmp_path, server, monkeypatch):
    content = write_town(tmp_path / "source.osm.pbf").read_bytes()

    def region(region_id, half):
        outline = shapely.geometry.mapping(shapely.Point(at(0, 0)[::-1]).buffer(half))
        about = {
            "id": region_id,
            "name": region_id.title(),
            "urls": {"pbf": f"{server.url}/{region_id}-latest.osm.pbf"},
        }
        return {"type": "Feature", "properties": about, "geometry": outline}

    def ranged(seen):
        start = int(seen.headers.get("Range", "bytes=0-")[6:-1])
        return 206 if start else 200, content[start:], {}

    server.routes |= {
        "/index.json": {"features": [region("europe", 20), region("testshire", 1)]},
        "/testshire-latest.osm.pbf": (302, "", {"Location": "/testshire-270101.osm.pbf"}),
        "/testshire-latest.osm.pbf.md5": "0123  yesterday's checksum",
        "/testshire-270101.osm.pbf": ranged,
        "/testshire-270101.osm.pbf.md5": f"{hashlib.md5(content).hexdigest()}  testshire-270101.osm.pbf",
    }
    monkeypatch.setenv("GEOCAP_GEOFABRIK_URL", f"{server.url}/index.json")
    return content


def test_a_region_is_downloaded_checked_and_added(extract, rows, home):
    assert rows("places", "add", "Testshire")[0]["name"] == "testshire"
    assert rows("places", "find", "Long Road")[0]["type"] == "road"
    assert not list((home / "downloads").iterdir())


def test_an_interrupted_download_resumes_in_the_next_run(extract, server, run, rows):
    path = "/testshire-270101.osm.pbf"
    ranged, cut = server.routes[path], (200, extract[:300], {"Content-Length": len(extract)})
    server.routes[path] = in_turn(ranged, cut, (404, "", {}), ranged)
    assert "again to resume" in run("places", "add", "testshire", status=1).stderr
    assert rows("places", "list") == []
    run("places", "add", "testshire")
    assert server.hits(path)[-1].headers["Range"] == "bytes=300-"


def test_a_wrong_checksum_adds_nothing(extract, server, run, rows, home):
    server.routes["/testshire-270101.osm.pbf.md5"] = "0" * 32
    assert "checksum" in run("places", "add", "testshire", status=1).stderr
    assert rows("places", "list") == [] and not list((home / "downloads").iterdir())


def test_a_misspelt_region_gets_a_suggestion(extract, run):
    assert "try testshire" in run("places", "add", "testshyre", status=1).stderr


def test_for_photos_takes_the_smallest_region_and_sends_no_position(extract, server, tmp_path, run):
    write_photo(tmp_path / "trip" / "a.jpg", *at(10, 10))
    write_photo(tmp_path / "trip" / "no-gps.jpg")
    assert "testshire: 0.0 MB, photos: 1" in run("places", "add", "--for", tmp_path / "trip", "--yes").stderr
    assert not any(seen.fields or "europe" in seen.path for seen in server.requests)
    assert "already added cover" in run("places", "add", "--for", tmp_path / "trip").stderr


def test_without_a_terminal_no_region_is_asked_for(extract, server, tmp_path, run, rows):
    photo = write_photo(tmp_path / "a.jpg", *at(10, 10))
    assert "--yes to add testshire" in run("places", "add", "--for", photo, status=1).stderr
    assert [seen.path for seen in server.requests] == ["/index.json"] and rows("places", "list") == []


def test_a_region_replaces_only_itself(extract, tmp_path, run, rows):
    (tmp_path / "testshire.csv").write_text("name,lat,lon\nOur Hut,58.3,-4.3\n")
    run("places", "add", tmp_path / "testshire.csv", "testshire", "testshire")
    assert {row["name"]: row["format"] for row in rows("places", "list")} == {
        "testshire": "table",
        "testshire-2": "osm",
    }


SIGHTS = "qid,name,kind,latitude,longitude,fame_rank\nQ7,Test Abbey,sacred,{},{},100\n".format(*at(0, 0))


@pytest.fixture
def world_list(server, monkeypatch):
    server.routes["/places.csv"] = SIGHTS
    monkeypatch.setenv("GEOCAP_LANDMARKS_URL", f"{server.url}/places.csv")


def test_the_world_list_is_downloaded_once(world_list, server, run, rows):
    assert "geocap places add landmarks" in run("caption", *where(0, 0)).stderr
    for _ in range(2):
        assert [(row["name"], row["places"]) for row in rows("places", "add", "landmarks")] == [("landmarks", 1)]
    assert len(server.requests) == 1 and "Test Abbey" in run("caption", *where(0, 0)).stdout


@pytest.mark.parametrize("reply", [(404, "", {}), "<html>Sign in</html>", (200, SIGHTS, {"Content-Length": 999})])
def test_a_failed_download_of_the_list_adds_nothing(world_list, server, run, rows, reply):
    server.routes["/places.csv"] = reply
    run("places", "add", "landmarks", status=1)
    assert rows("places", "list") == []


def test_for_photos_offers_the_world_list(extract, world_list, server, tmp_path, run, rows, monkeypatch):
    photo = write_photo(tmp_path / "a.jpg", *at(10, 10))
    run("places", "add", "testshire")
    assert "places add landmarks" in run("places", "add", "--for", photo).stderr
    monkeypatch.setattr("geocap.cli.places._can_ask", lambda: True)
    CliRunner().invoke(command_line, ["places", "add", "--for", str(photo)], input="n\n")
    assert not server.hits("/places.csv")
    CliRunner().invoke(command_line, ["places", "add", "--for", str(photo)], input="y\n")
    assert [row["format"] for row in rows("places", "list")] == ["osm", "landmarks"]
