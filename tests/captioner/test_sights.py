"""Naming the sight, once, in good English."""

import math
import random

import pytest
from helpers import PALACE_PHOTO, at, square, where, write_photo, write_town
from PIL import Image, ImageDraw, ImageFilter, ImageOps
from PIL.ExifTags import IFD, Base

import geocap
from geocap.captioner.grounding import viewpoint_of, with_help_of_map
from geocap.captioner.models.generator import CaptionGenerator, Situation
from geocap.captioner.models.ranker import Ranker
from geocap.captioner.models.store import SHIPPED_MODEL
from geocap.captioner.realization import Claim, realize
from geocap.captioner.subject.reader import subject_reader
from geocap.photos.gps import read_position

MUSEUM = (square(600, 100, 20), {"name": "Elm Museum", "tourism": "museum"})


@pytest.fixture
def mapped(tmp_path):
    return lambda *extra: geocap.PlaceIndex().add(write_town(tmp_path / "t.osm.pbf", extra))


@pytest.fixture
def listed(tmp_path):
    def add(*sights):
        lines = [f"{name},{kind},{lat},{lon},{name},{fame}\n" for name, kind, (lat, lon), fame in sights]
        (tmp_path / "sights.csv").write_text("name,type,lat,lon,wikipedia,fame\n" + "".join(lines))
        geocap.PlaceIndex().add(tmp_path / "sights.csv")

    return add


def written(picture, spot, heading=None):
    around = geocap.PlaceIndex().around(geocap.Position(*spot, heading))
    subject = with_help_of_map(subject_reader().named(picture), around) if picture else None
    situation = Situation(viewpoint_of(subject, around), Ranker.load().context(around), subject)
    return CaptionGenerator(SHIPPED_MODEL).write([situation])[0]


def shown(*arguments):
    return [seen.place.name for relation, seen in written(*arguments).claims if relation == "shows"]


@pytest.mark.parametrize("tags", [{"tourism": "artwork"}, {"historic": "memorial"}, {"tourism": "museum"}])
def test_a_lone_sight_with_an_article_is_named_without_a_picture(mapped, tags):
    mapped(([(600, 30)], {"name": "Ulmaria", "wikipedia": "en:Ulmaria", **tags}))
    assert "Ulmaria" in written(None, at(600, 15)).text


@pytest.mark.parametrize(
    ("picture", "spot", "start"),
    [("a building", (600, 70), "The Elm Museum, Testham"), ("a canal", (-600, 260), "Elm Pond, Testham")],
)
def test_the_map_helps_to_see_and_the_subject_and_the_name_are_one(mapped, picture, spot, start):
    mapped(MUSEUM, (square(-600, 300, 30), {"name": "Elm Pond", "natural": "water", "water": "pond"}))
    assert written(picture, at(*spot)).text.removeprefix("The ").startswith(start.removeprefix("The "))


def test_another_subject_keeps_its_own_words(mapped):
    mapped(MUSEUM)
    assert written("a dog", at(600, 70)).text.startswith("A dog at the Elm Museum")


def test_of_two_statues_neither_is_claimed_without_a_heading(mapped):
    mapped(
        ([(622, 200)], {"name": "Ulm", "tourism": "artwork"}), ([(570, 200)], {"name": "Orme", "tourism": "artwork"})
    )
    assert shown("a statue", at(600, 200)) == [] and shown("a statue", at(600, 200), 90) == ["Ulm"]


def test_a_town_in_the_sights_name_is_not_said_again_and_the_end_can_be_placed(mapped):
    mapped((square(600, 100, 20), {"name": "Testham Cathedral", "building": "cathedral"}))
    assert written("a church", at(600, 50)).text == "Testham Cathedral, Scotland"


def test_a_square_under_two_spellings_is_named_once(mapped):
    street = [(540, 200), (660, 200)], {"name": "Jalavanaukio", "highway": "pedestrian"}
    mapped(street, (square(600, 200, 50), {"name": "Jalavan aukio", "place": "square"}))
    assert written(None, at(600, 201)).text.count("Jalavan") == 1


def test_a_large_island_is_a_region_not_a_spot(mapped):
    mapped((square(0, 0, 9000), {"name": "Ulmay", "place": "island"}))
    assert all(not written(None, at(east, -150)).text.split(",")[0].count("Ulmay") for east in range(-400, 400, 100))


def test_a_famous_sight_counts_from_farther_away(listed):
    listed(("Elm Tower", "tower", at(0, 0), 0.9), ("Oak Tower", "tower", at(20_000, 0), 0.4))
    assert shown("a tower", at(700, 0)) == ["Elm Tower"] and shown("a tower", at(20_700, 0)) == []
    assert "Elm Tower" in written(None, at(700, 0)).text


def test_the_peak_that_the_camera_points_at(listed):
    listed(("Ben Ulm", "peak", at(0, 15_000), 0.7), ("Ben Orme", "peak", at(15_000, 0), 0.7))
    assert [shown("a mountain", at(0, 0), heading) for heading in (3, 88, 45, None)] == [
        ["Ben Ulm"],
        ["Ben Orme"],
        [],
        [],
    ]
    assert shown("a dog", at(0, 0), 0) == []


def test_a_magnetic_heading_is_turned_to_true_north(tmp_path):
    def heading(reference):
        photo = write_photo(tmp_path / "a.jpg", -44.0, 170.0, GPSImgDirection=350, GPSImgDirectionRef=reference)
        return read_position(photo).heading

    assert heading("T") == 350 and heading("M") == pytest.approx(14, abs=2)


def test_a_row_has_a_confidence_and_other_captions(town, tmp_path, rows):
    (row,) = rows("caption", write_photo(tmp_path / "a.jpg", *at(60, 300), PALACE_PHOTO))
    assert 0.3 < row["confidence"] < 1 and row["alternatives"] and row["caption"] not in row["alternatives"]
    assert len(row["keywords"]) > 6
    (place_only,) = rows("caption", tmp_path / "a.jpg", "--place-only")
    assert place_only["confidence"] > row["confidence"]


@pytest.mark.parametrize(("hour", "word", "other"), [(6, "sunrise", "sunset"), (19, "sunset", "sunrise")])
def test_the_clock_tells_sunrise_from_sunset(town, tmp_path, rows, hour, word, other):
    sky = ImageOps.colorize(Image.linear_gradient("L"), "midnightblue", "gold", mid="orangered").resize((640, 340))
    ImageDraw.Draw(sky).circle((320, 335), 34, "lightyellow")
    exif = Image.open(write_photo(tmp_path / "a.jpg", *at(60, 300))).getexif()
    exif.get_ifd(IFD.GPSInfo)
    exif.get_ifd(IFD.Exif)[Base.DateTimeOriginal] = f"2024:05:01 {hour:02}:10:00"
    sky.crop((0, 0, 640, 480)).filter(ImageFilter.GaussianBlur(3)).save(tmp_path / "a.jpg", exif=exif)
    (row,) = rows("caption", tmp_path / "a.jpg")
    assert word in row["caption"] and word in row["keywords"] and other not in str(row).replace(str(tmp_path), "")


def test_a_private_zone_at_sea_names_the_sea_and_offers_nothing_finer(rows):
    geocap.add_zone("boat", 55, 3)
    (row,) = rows("caption", "--lat", 55, "--lon", 3)
    assert (row["caption"], row["alternatives"], row["lat"]) == ("In the North Sea", [], None)


def test_every_caption_ends_where_a_stranger_can_place_it(town, rows):
    generator = random.Random(8)
    for _ in range(30):
        (row,) = rows("caption", *where(generator.gauss(0, 900), generator.gauss(0, 900)))
        assert row["references"][-1]["type"] in ("state", "country")


@pytest.mark.parametrize("extract", ["liechtenstein", "malta"])
def test_15_m_from_a_lone_sight_with_an_article_it_is_named(data, extract):
    captioner, generator, outcomes = geocap.Captioner(), random.Random(9), []
    captioner.index.add(data / f"maps/{extract}.osm.pbf")
    places = {place.source_id: place for place in captioner.index.sample(40_000, generator)}.values()
    for sight in (p for p in places if p.wikipedia and p.kind.is_a("structure") and p.salience and p.radius_m < 100):
        angle = generator.uniform(0, math.tau)
        lat = sight.lat + 15 * math.cos(angle) / 111_195
        lon = sight.lon + 15 * math.sin(angle) / 111_195 / math.cos(math.radians(lat))
        around = captioner.index.near(geocap.Position(lat, lon), radius_m=100, limit=100)
        if sum(bool(seen.place.wikipedia) and seen.place.kind.is_a("structure") for seen in around) == 1:
            names = [reference.name for reference in captioner.caption(lat=lat, lon=lon).references]
            outcomes.append(sight.english_name in names)
    assert len(outcomes) > 10 and sum(outcomes) >= 0.95 * len(outcomes)


def test_a_summit_underfoot_is_named(mapped):
    mapped(([(4000, 4060)], {"name": "Ben Ulm", "natural": "peak"}))
    assert written("a dog", at(4000, 4000)).text.startswith("A dog at Ben Ulm")


def test_a_town_over_the_border_is_not_named(rows):
    """The fields east of the Rhine are nearer to Strasbourg than most of Strasbourg is."""
    (row,) = rows("caption", "--lat", 48.55, "--lon", 7.81)
    assert row["address"]["country"] == "Germany" and "Strasbourg" not in str([row["caption"], row["alternatives"]])


def test_a_range_is_not_the_last_word(rows):
    for lat, lon in [(46.5, 8.05), (46.9, 10.9), (42.7, 0.0), (28.3, 85.6)]:
        (row,) = rows("caption", "--lat", lat, "--lon", lon)
        assert row["references"][-1]["type"] == "country"


def test_a_sight_listed_under_its_towns_name_is_not_shown(listed):
    listed(("Lyon", "church", (45.7485, 4.8467), 0.7))
    assert written("a church", (45.7488, 4.8467)).text.startswith("A church in ")


def test_a_sight_outside_the_cameras_park_is_seen_from_it(mapped):
    mapped(MUSEUM, (square(600, 40, 30), {"name": "Oak Park", "leisure": "park"}))
    around = geocap.PlaceIndex().around(geocap.Position(*at(600, 60)))
    seen = {own.place.name: own for own in around.sightings(around.within(100))}
    claims = [Claim("shows", seen["Elm Museum"]), Claim("in", seen["Oak Park"])]
    assert realize(None, claims) == "The Elm Museum, seen from Oak Park"
