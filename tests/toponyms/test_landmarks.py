import csv

import pytest
from helpers import at, square, write_town

from geocap import Place, PlaceIndex, Position


def write_list(path, *sights):
    """Each sight is its row's cells, with `spot` in metres from the test town."""
    rows = [{"fame": 0.6} | sight for sight in sights]
    for row in rows:
        row["lat"], row["lon"] = at(*row.pop("spot", (0, 0)))
    with path.open("w", encoding="utf-8", newline="") as stream:
        writer = csv.DictWriter(stream, list({column: None for row in rows for column in row}))
        writer.writeheader()
        writer.writerows(rows)
    return path


def around(east=0, north=0):
    places = PlaceIndex().around(Position(*at(east, north))).neighbourhood.places
    return [place for place in places if not place.is_from_gazetteer]


def test_a_table_with_fame_is_a_list_of_sights_and_not_ones_own(tmp_path, rows):
    sight = {"name": "Stone Giant", "type": "statue", "fame": "0,8", "area_km2": 8, "wikipedia": "Stone Giant (art)"}
    assert rows("places", "add", write_list(tmp_path / "sights.csv", sight))[0]["format"] == "landmarks"
    (giant,) = around(8_000, 0)
    assert (giant.type, giant.fame, giant.radius_m, giant.wikipedia) == ("statue", 0.8, 2000, "en:Stone Giant (art)")
    assert giant.salience == 3 and not giant.is_own
    assert PlaceIndex().around(Position(*at(0, 0))).neighbourhood.fame.max() == 0.8


def test_unreadable_figures_are_counted_and_the_sight_is_kept(tmp_path, run):
    file = write_list(tmp_path / "sights.csv", {"name": "Stone Giant", "fame": 80, "area_km2": "big"})
    notes = run("places", "add", file).stderr
    assert "1 fame figure" in notes and "1 area figure" in notes
    assert [(place.fame, place.radius_m) for place in around()] == [(0.35, 0)]


@pytest.mark.parametrize(
    ("title", "name"),
    [
        ("St Mary's Church, Testham", "St Mary's Church"),
        ("Dry Lake (Test County, Nevada)", "Dry Lake"),
        ("Museum of Art, Craft and Design", "Museum of Art, Craft and Design"),
        ("John Doe, Jr. Memorial", "John Doe, Jr. Memorial"),
        ("Red (Iron Range) Park", "Red (Iron Range) Park"),
    ],
)
def test_a_titles_qualifier_is_not_part_of_the_name(tmp_path, run, title, name):
    run("places", "add", write_list(tmp_path / "sights.csv", {"name": title}))
    assert [place.name for place in around()] == [name]


@pytest.mark.parametrize(
    ("name", "kind", "description", "expected"),
    [
        ("Foo", "natural", "Deep canyon cut by the Bar River in Wales", "valley"),
        ("Lake Foo", "natural", "Deepest of the seven", "lake"),
        ("Foo", "natural", "", "landscape"),
        ("Foo", "sacred", "Gothic parish church, a landmark of Bar", "church"),
        ("Foo", "ancient", "Former city in Bar", "archaeological site"),
        ("Foo Hill", "castle", "", "castle"),
        ("Foo", "tower", "Lighthouse on Bar Island", "lighthouse"),
        ("Foo", "macabre", "Curiosity", "landmark"),
    ],
)
def test_the_world_lists_own_columns(tmp_path, run, name, kind, description, expected):
    address = "https://de.wikipedia.org/wiki/F%C3%B6o_Bar"
    (tmp_path / "places.csv").write_text(
        "qid,name,kind,latitude,longitude,fame_rank,wikipedia,image,description\n"
        + 'Q7,{},{},{},{},1000,{},https://example.org/a.jpg,"{}"\n'.format(name, kind, *at(0, 0), address, description)
        + "Q8,Gone Keep,castle,{},{},9,,,Demolished castle in Bar\n".format(*at(0, 0))
    )
    assert "no longer standing" in run("places", "add", tmp_path / "places.csv").stderr
    (place,) = around()
    assert (place.type, place.fame, place.wikidata, place.wikipedia) == (expected, 0.65, "Q7", "de:Föo Bar")


CHURCH = {"amenity": "place_of_worship", "religion": "christian"}


@pytest.mark.parametrize(
    ("mapped", "listed", "apart_m", "english"),
    [
        ({"name": "Eglwys Wen", "wikidata": "Q5", "leisure": "garden"}, {"wikidata": "Q5"}, 600, "St Olaf's Church"),
        ({"name": "Y Llan", "wikipedia": "en:Olaf", **CHURCH}, {"wikipedia": "Olaf"}, 600, "St Olaf's Church"),
        ({"name": "Saint Olafs Church", "building": "yes"}, {}, 200, "St Olaf's Church"),
        ({"name": "Parish Church of Saint Olaf", **CHURCH}, {}, 80, "St Olaf's Church"),
        ({"name": "Olafkirche", "name:en": "St Olaf the King", **CHURCH}, {}, 40, "St Olaf the King"),
        ({"name": "Eglwys Wen", **CHURCH}, {}, 5, "Eglwys Wen"),
        ({"name": "Eglwys Wen", **CHURCH}, {}, 40, None),
        ({"name": "St Olaf's Church", **CHURCH}, {}, 900, None),
        ({"name": "St Olaf the King", **CHURCH}, {}, 80, None),
        ({"name": "St Olaf", "wikidata": "Q5", **CHURCH}, {"wikidata": "Q6"}, 5, None),
        ({"name": "St Olaf's School", "amenity": "school"}, {}, 5, None),
        ({"name": "St Olaf's Bridge", "tourism": "viewpoint"}, {}, 5, None),
        ({"name": "St Olaf's Church", "highway": "bus_stop"}, {}, 5, None),
    ],
)
def test_a_listed_sight_and_its_object_count_once(tmp_path, run, mapped, listed, apart_m, english):
    sight = {"name": "St Olaf's Church", "type": "church", "spot": (5010 + apart_m, 5000)} | listed
    extract = write_town(tmp_path / "town.osm", [(square(5000, 5000, 10), mapped)])
    run("places", "add", write_list(tmp_path / "sights.csv", sight), extract)
    (place,) = [place for place in around(5000, 5000) if place.is_listed]
    if english:
        assert (place.name, place.english_name, place.fame, place.is_area) == (mapped["name"], english, 0.6, True)
        assert place.source_id.startswith("way/") and place.type != "building" and "OpenStreetMap" in place.credit
    else:
        assert place.source_id == "sights.csv/1" and mapped["name"] in [place.name for place in around(5000, 5000)]


def test_a_sight_on_two_lists_and_a_map_is_found_once(town, tmp_path, run, rows):
    sight = {"name": "Güell Park", "spot": (50, 300)}
    lists = [write_list(tmp_path / f"{kind}.csv", sight | {"type": kind}) for kind in ("garden", "landmark")]
    run("places", "add", *lists)
    assert [(row["source_id"], row["fame"]) for row in rows("places", "find", "Güell Park") if row["fame"]] == [
        ("relation/1", 0.6)
    ]
    assert [place.source_id for place in around() if place.is_listed] == ["relation/1"]


def test_only_huge_and_famous_sights_count_from_afar(tmp_path, run):
    sights = [
        {"name": "Mount Great", "type": "volcano", "fame": 0.8},
        {"name": "Mount Small", "type": "mountain", "fame": 0.4},
        {"name": "Great Wood", "type": "forest", "area_km2": 400},
        {"name": "Great Museum", "type": "museum", "fame": 0.9},
    ]
    run("places", "add", write_list(tmp_path / "sights.csv", *sights))
    assert [len(around(east)) for east in (0, 9_000, 50_000)] == [4, 4, 0]
    assert {place.name for place in around(39_000)} == {"Mount Great", "Great Wood"}


def test_a_maps_own_famous_peak_counts_from_afar(tmp_path, run):
    names = {f"name:a{letter}": "Great Horn" for letter in "abcdefghijklmnopqrst"}
    famous = {"name": "Great Horn", "natural": "peak", "wikipedia": "en:Great Horn"} | names
    peaks = [([(0, 30_000)], famous), ([(0, 31_000)], {"name": "Small Horn", "natural": "peak"})]
    run("places", "add", write_town(tmp_path / "town.osm", peaks))
    assert [place.name for place in around() if place.type == "peak"] == ["Great Horn"]


def test_fame_grows_with_links_names_and_size():
    steps = [{}, {"wikidata": "Q1"}, {"wikipedia": "en:X"}, {"names": {"de": "X", "fr": "X"}}, {"radius_m": 500}]
    details, fames = {}, []
    for step in steps:
        details |= step
        fames.append(Place("X", "castle", 0, 0, "x", **details).fame)
    assert fames == sorted(set(fames)) and 0 < fames[0] < 0.35 < fames[-1] < 0.6
    assert Place("X", "town", 0, 0, "x", **details).fame == 0
