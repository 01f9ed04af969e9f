import base64
import io
import re

import lxml.html
import pytest
from helpers import PALACE_PHOTO, at, snapshot, where, write_lines, write_photo
from PIL import Image

import geocap
from geocap.summarizer.pipeline import Summarizer

TOWN = {"title": "Testham", "text": "Testham is a village in Scotland.", "url": "javascript:alert(1)"}
PARK = {"title": "Parc Güell", "text": "Parc Güell is a park with a lake.", "wikidata": "Q1"}
NAMESAKE = {"title": "St Mary's Church", "text": "St Mary's Church is a church in Reading, Scotland."}


@pytest.fixture
def library(town, tmp_path, run):
    run("corpora", "add", write_lines(tmp_path / "library.jsonl", [TOWN, PARK, NAMESAKE]))


def test_the_maps_link_joins_the_two_styles_offline(library, tmp_path):
    result = geocap.describe(write_photo(tmp_path / "a.jpg", *at(60, 300), PALACE_PHOTO))
    assert "Güell Park" in result.caption and (result.summary.summary, result.summary_note) == (PARK["text"], None)


def test_the_town_stands_in_and_says_so_rather_than_a_namesake(library, tmp_path, rows, no_sockets):
    (row,) = rows("describe", write_photo(tmp_path / "a.jpg"), *where(300, 100), "--place-only")
    assert "St Mary's Church" in row["caption"] and row["summary"]["summary"] == TOWN["text"]
    assert row["summary_note"] == "No article on St Mary's Church was found, so the summary is of Testham."


def test_a_place_is_summarized_once_a_run(library, tmp_path, rows, monkeypatch):
    asked, summarize = [], Summarizer.summarize_place
    monkeypatch.setattr(Summarizer, "summarize_place", lambda s, place: asked.append(place) or summarize(s, place))
    photos = [write_photo(tmp_path / f"{i}.jpg", *at(60, 300 + i)) for i in range(3)]
    assert all(row["summary"] for row in rows("describe", *photos, "--place-only")) and len(asked) == 1


def test_the_page_is_self_contained_and_names_stay_text(library, tmp_path, run):
    (tmp_path / "own.csv").write_text("name,lat,lon\n<script>alert(1)</script>,{},{}\n".format(*at(20, 20)))
    run("places", "add", tmp_path / "own.csv")
    write_photo(tmp_path / "p" / '"><img src=x>.jpg', *at(0, 0), GPSImgDirection=45.0)
    (tmp_path / "p" / "broken.jpg").write_text("no")
    run("describe", tmp_path / "p", "--place-only", "--html", tmp_path / "page.html", status=1)
    page = lxml.html.parse(tmp_path / "page.html").getroot()
    assert not page.xpath("//script") and "<script>alert(1)</script>" in page.xpath("string(//p[@class='caption'])")
    assert all(link.startswith("data:") for link in page.xpath("//@src|//@href"))
    assert page.xpath("//svg/path[@class='heading']/@transform") == ["rotate(45)"]
    assert page.xpath("//sup/text()") == ["1"] and "OpenStreetMap" in page.xpath("string(//footer)")
    assert len(page.xpath("//article")) == 2 and str(tmp_path) not in page.text_content()


def test_the_page_holds_no_path_position_tag_or_request(town, tmp_path, run):
    local = {"title": "Testham", "text": TOWN["text"], "url": str(tmp_path / "notes/testham.txt")}
    run("corpora", "add", write_lines(tmp_path / "library.jsonl", [local]))
    photo = write_photo(tmp_path / "p/a.jpg", *at(0, 0), PALACE_PHOTO)
    unplaced = write_photo(tmp_path / "p/b.jpg")
    (tmp_path / "empty").mkdir()
    inputs = photo, unplaced, tmp_path / "empty", tmp_path / "missing.jpg"
    run("describe", *inputs, "--place-only", "--html", tmp_path / "page.html", status=1)
    text = (tmp_path / "page.html").read_text()
    assert tmp_path.name not in text and "testham.txt" in text and "no usable position" in text
    assert "default-src 'none'" in text and not re.search(r"url\(|@import|src=.(?!data:)", text)
    thumbnail = Image.open(io.BytesIO(base64.b64decode(re.search('base64,([^"]+)', text)[1])))
    assert not thumbnail.getexif() and not thumbnail.info.get("xmp")


def test_describing_nothing_leaves_the_page_alone(tmp_path, run):
    (page := tmp_path / "out/page.html").parent.mkdir()
    page.write_text("last week's page")
    run("describe", tmp_path / "missing.jpg", write_photo(tmp_path / "a.jpg"), "--place-only", "--html", page, status=1)
    assert snapshot(page.parent) == {"page.html": b"last week's page"}


def test_park_guell_as_an_own_place_and_monaco(data, tmp_path, run, rows):
    (tmp_path / "own.csv").write_text("name,type,lat,lon\nPark Güell,park,41.4145,2.1527\n")
    run("places", "add", tmp_path / "own.csv", data / "maps/monaco.osm.pbf")
    run("corpora", "add", data / "landmarks/library.jsonl.gz")
    photo = data / "photos/camera/DSCN0021.jpg"
    (park,) = rows("describe", photo, "--lat", 41.4146, "--lon", 2.1528)
    assert "Park Güell" in park["caption"] and park["summary"]["name"] == "Park Güell"
    (street,) = rows("describe", photo, "--lat", 43.7384, "--lon", 7.4224)
    assert street["summary"]["name"] == "Monaco" and "summary is of Monaco" in street["summary_note"]
