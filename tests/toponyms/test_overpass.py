import re

import pytest
from helpers import at, square, where

from geocap.toponyms.importers import overpass


def points(corners):
    return [dict(zip(("lat", "lon"), at(*corner), strict=True)) for corner in corners]


PARK = {"type": "way", "id": 1, "tags": {"name": "Cell Park", "leisure": "park"}, "geometry": points(square(0, 0, 300))}


@pytest.fixture(autouse=True)
def endpoint(server, monkeypatch):
    server.routes["/api"] = {"elements": [PARK]}
    monkeypatch.setenv("GEOCAP_OVERPASS_URL", f"{server.url}/api")


def test_nothing_is_sent_without_the_flag_and_the_hint_comes_once(tmp_path, run, no_sockets):
    (tmp_path / "points.csv").write_text("lat,lon\n48.85,2.35\n41.9,12.5\n")
    assert run("caption", "--from", tmp_path / "points.csv").stderr.count("places add --for") == 1


def test_the_request_says_only_which_cell(server, run, monkeypatch, tmp_path):
    for i, spot in enumerate([(13, 27), (-391, 802)]):
        monkeypatch.setenv("GEOCAP_HOME", str(tmp_path / str(i)))
        run("caption", *where(*spot), "--online")
    first, second = server.requests
    assert first == second
    south, _, north, _ = map(float, re.search(r"\(([-\d.,]+)\)", first.fields["data"])[1].split(","))
    assert north - south > 0.02


def test_a_cell_is_asked_for_once_and_used_only_online(server, run):
    for spot in ((10, 10), (-100, 50)):
        assert run("caption", *where(*spot), "--online").stdout.startswith("In Cell Park")
    assert len(server.requests) == 1
    assert "Cell Park" not in run("caption", *where(10, 10)).stdout


def test_an_added_extract_makes_the_request_needless(town, server, run):
    run("caption", *where(0, 0), "--online")
    assert not server.requests


@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        ({"elements": [PARK], "remark": "runtime error: Query timed out"}, "partial data"),
        ("<html>duplicate_query</html>", "error page"),
        ((400, "<html>parse error</html>", {}), "400"),
    ],
)
def test_a_failure_is_named_and_never_cached(server, run, reply, cause):
    good, server.routes["/api"] = server.routes["/api"], reply
    result = run("caption", *where(0, 0), "--online")
    assert cause in result.stderr and "Cell Park" not in result.stdout and "Scotland" in result.stdout
    server.routes["/api"] = good
    assert "Cell Park" in run("caption", *where(0, 0), "--online").stdout


@pytest.mark.parametrize("status", [406, 429, 504])
def test_after_a_refusal_even_the_next_run_waits(server, run, status):
    server.routes["/api"] = status, "<html>busy</html>", {}
    assert str(status) in run("caption", *where(0, 0), "--online").stderr
    assert "asked for a pause" in run("caption", *where(0, 0), "--online").stderr
    assert len(server.requests) == 1


def test_the_daily_share_is_kept_across_runs(server, run, monkeypatch):
    monkeypatch.setenv("GEOCAP_OVERPASS_DAILY_QUERIES", "1")
    run("caption", *where(0, 0), "--online")
    assert "used up" in run("caption", *where(9000, 0), "--online").stderr
    assert len(server.requests) == 1


def test_recorded_replies(data):
    places = overpass.read((data / "responses/overpass-vaduz-300m.json").read_bytes())
    assert any(place.name == "Schloss Vaduz" and place.is_area for place in places)
    assert any(place.name == "Städtle" and place.parts for place in places)
