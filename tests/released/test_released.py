"""What users stored with geocap 0.1.0 must open whole and serve. See make.py for how it was made."""

import json
import shutil
from pathlib import Path

import numpy as np
import pytest
from helpers import EXAMPLE_PAGES, at, snapshot, where
from safetensors.numpy import load_file

import geocap
from geocap.captioner.models.ranker import Ranker
from geocap.captioner.models.store import load_model
from geocap.summarizer.analysis.content import ContentModel

STORED = Path(__file__).parent / "stored"
PHOTOS = sorted(path.name for path in (STORED / "photos").glob("*.jpg"))


@pytest.fixture(autouse=True)
def released_home(home):
    shutil.copytree(STORED / "home", home)


def test_maps_keep_their_labels_and_every_place(rows):
    listed = {row["name"]: (row["format"], row["places"], row["credit"][:15]) for row in rows("places", "list")}
    assert listed == {
        "testham": ("osm", 9, "© OpenStreetMap"),
        "wood": ("geojson", 1, ""),
        "XX": ("geonames", 1, "Adapted from Ge"),
        "Běijīng sights": ("table", 2, "Our own survey"),
    }
    near = rows("places", "near", *where(0, 0), "--limit", 11)
    assert {row["name"]: row["type"] for row in near} == {
        **{"Testham": "village", "Long Road": "road", "Parc Güell": "park", "River Test": "river"},
        **{"St Mary's Church": "church", "North Chapel": "chapel", "Holy Trinity Church": "church"},
        **{"Cashpoint": "place", "Under Way": "tunnel", "Our Wood": "woodland", "Łódź Tower": "tower"},
    }


def test_maps_keep_names_links_and_shapes(rows):
    park = rows("places", "find", "guell park")[0]
    assert (park["name"], park["english_name"], park["wikidata"]) == ("Parc Güell", "Güell Park", "Q1")
    assert park["area_m2"] == pytest.approx(200**2 - 40**2, rel=0.01)
    assert rows("places", "find", "wieza")[0]["source_id"] == "geonames/77"
    assert rows("places", "find", "Testham")[0]["population"] == 3000
    road = geocap.PlaceIndex().find("Long Road")[0]
    assert {source_id for source_id, _ in road.parts} == {"way/1", "way/2"}


def test_maps_serve_captions_and_are_not_rewritten(home):
    before = snapshot(home / "places")
    for (lat, lon), source_id in [(at(1000, 1000), "wood.geojson/1"), ((39.9895, 116.2713), "places.csv/2")]:
        assert geocap.caption(lat=lat, lon=lon).references[0].source_id == source_id
    assert snapshot(home / "places") == before


def test_stores_can_be_removed_and_no_other_file_replaces_them(tmp_path, run, rows):
    (tmp_path / "testham.csv").write_text("name,lat,lon\nOur Hut,58.3,-4.3\n")
    run("places", "add", tmp_path / "testham.csv")
    for name in ("Běijīng sights", "wood.geojson", "XX"):
        run("places", "remove", name)
    assert [(row["name"], row["places"]) for row in rows("places", "list")] == [("testham", 9), ("testham-2", 1)]
    run("corpora", "remove", "library")
    assert rows("corpora", "list") == []


def test_the_library_keeps_titles_aliases_texts_and_positions(rows, no_sockets):
    library = geocap.Library()
    assert [(corpus.name, corpus.articles) for corpus in library.corpora()] == [("library", 2)]
    (mill,) = library.named("melin foo")
    assert (mill.title, mill.text, mill.wikidata) == ("Foo Mill (Wales)", "Foo Mill is a mill in Wales.", "Q2")
    (palace,) = library.mentioning("Qianlong Emperor")
    assert (palace.title, palace.lat, palace.lon) == ("Summer Palace", 39.9975, 116.2689)
    (summary,) = rows("summarize", "summer palace", "--offline")
    assert {sentence["source"] for sentence in summary["sentences"]} == {palace.url}


def test_zones_still_hide_what_is_in_them(run, rows):
    run("zones", "add", "new", "--lat", 1, "--lon", 2)
    zones = [(row["name"], row["lat"], row["lon"], row["radius_m"]) for row in rows("zones", "list")]
    assert zones == [("home", *at(-300, 130), 120), ("Łódź flat", 51.76, 19.46, 300), ("new", 1, 2, 300)]
    (row,) = rows("caption", *where(-300, 100))
    assert row["lat"] is None and row["address"]["city"] == "Testham" and "Chapel" not in json.dumps(row)


def test_the_ranker_scores_by_its_own_weights(home):
    path = home / "models" / "ranker.json"
    saved, surroundings = json.loads(path.read_bytes()), geocap.PlaceIndex().around(geocap.Position(*at(0, -250)))
    context = Ranker.load(path).context(surroundings)
    best = surroundings.neighbourhood.places[context.indices[0]]
    offset, slope = np.sum([saved["by_type"][name] for name in ("water", "waterway", "river")], axis=0)
    weights = saved["weights"]
    score = weights["intercept"] + offset + weights["salience"] + weights["log size"] * np.log1p(best.radius_m / 100)
    score += (weights["log distance"] + slope) * np.log((150 + 100) / 1000)
    assert best.name == "River Test" and context.scores[0] == pytest.approx(score, abs=0.01)


@pytest.mark.parametrize("preset", ["paper", "shipped"])
def test_a_captioner_keeps_its_weights_and_names_what_it_learned(rows, preset):
    weights = load_model(STORED / preset).weights
    assert all(
        (weights[name] == saved).all() for name, saved in load_file(STORED / preset / "model.safetensors").items()
    )
    (row,) = rows("caption", *where(-60, -250), "--model", STORED / preset)
    assert (row["references"][0]["name"], row["references"][0]["relation"]) == ("River Test", "near")


def test_type_models_replace_the_shipped_ones(rows):
    assert rows("types", "show") == [{"type": "castle", "articles": 60}, {"type": "church", "articles": 60}]
    salient = {row["ngram"]: row["probability"] for row in rows("types", "show", "castle")}
    assert salient["keep"] == pytest.approx(0.040897) and "spire" not in salient


def test_the_content_model_keeps_its_weights_and_serves(home):
    path = home / "models" / "summarizer.npz"
    model = ContentModel.load(path)
    with np.load(path) as saved:
        assert all((getattr(model, name) == saved[name]).all() for name in saved.files if name != "about")
    assert list(model.habits["keep"]) == [60, 60]
    assert geocap.summarize("Summer Palace", EXAMPLE_PAGES, words=60).sentences


@pytest.fixture
def photos(tmp_path):
    return shutil.copytree(STORED / "photos", tmp_path / "photos")


@pytest.fixture
def xmp_of(exiftool):
    """Every XMP field in the photo's sidecar if it has one, or else in the photo."""

    def xmp_of(photo):
        sidecar = Path(f"{photo}.xmp")
        (fields,) = json.loads(exiftool("-json", "-XMP:all", sidecar if sidecar.exists() else photo))
        return {name: value for name, value in fields.items() if name not in ("SourceFile", "XMPToolkit")}

    return xmp_of


def owners_fields(name):
    has_own = name.startswith(("kept", "overwritten"))
    return {"Description": "Our picnic", "Subject": "family", "Rating": 4} if has_own else {}


@pytest.mark.parametrize("name", PHOTOS)
def test_undo_leaves_only_what_the_owner_wrote(photos, xmp_of, run, name):
    assert xmp_of(photos / name)["City"] == "Testham"
    run("undo", photos / name)
    assert xmp_of(photos / name) == owners_fields(name)
    assert (photos / f"{name}.xmp").exists() == ("sidecar" in name)


@pytest.mark.parametrize("name", PHOTOS)
def test_geocap_still_knows_its_own_text_from_the_owners(photos, xmp_of, run, rows, name):
    preset = "embed" if "embed" in name else "immich" if "immich" in name else "xmp"
    options = ["--lat", 48.8584, "--lon", 2.2945, *["--overwrite"] * name.startswith("overwritten")]
    (row,) = rows("caption", photos / name, *options, "--place-only", "--write", preset)
    fields = xmp_of(photos / name)
    assert fields["Description"] == ("Our picnic" if name.startswith("kept") else row["caption"])
    assert fields["City"] == "Paris" and "Testham" not in json.dumps(fields)
    run("undo", photos / name)
    assert xmp_of(photos / name) == owners_fields(name)
