import gzip
import json
from collections import Counter

import pytest
from helpers import write_lines

from geocap.evaluation.types import evaluate_types
from geocap.object_types.good_turing import simple_good_turing
from geocap.object_types.isa import classify
from geocap.object_types.models import bigram_keys, load_models
from geocap.toponyms.taxonomy import TYPES

PAPER_TYPES = (
    "village, school, city, organization, university, area, district, airport, island, railway station, river, "
    "company, mountain, park, college, stadium, lake, road, country, church, way, museum, railway, house, arena, "
    "field, club, shopping centre, highway, bridge, street, theatre, bank, property, hill, castle, forest, court, "
    "hospital, peak, bay, skyscraper, valley, hotel, garden, building, market, monument, port, sea, temple, beach, "
    "square, store, campus, palace, tower, cemetery, volcano, cathedral, glacier, residence, dam, waterfall, gallery, "
    "prison, cave, canal, restaurant, path, observatory, zoo, coast, statue, venue, parliament, shrine, desert, "
    "synagogue, bar, ski resort, arch, landscape, avenue, casino, farm, seaside, waterway, tunnel, ruin, chapel, "
    "observation wheel, basilica, woodland, wetland, cinema, gate, aquarium, entrance, opera house, spa, shop, abbey, "
    "boulevard, pub, bookstore, mosque"
).split(", ")


def test_the_taxonomy_has_the_papers_types():
    assert len(set(PAPER_TYPES) & set(TYPES)) == 107


@pytest.mark.parametrize(
    ("text", "wanted"),
    [
        ("Dunmore is a ruined castle near the village of Airth.", "castle"),
        ("Oakley (/ˈoʊkli/) is a village and civil parish in Bedfordshire.", "village"),
        ("The Bits are a group of small islands off Norway.", "island"),
        ("Elm Hall is a privately owned country house built in 1700.", "country house"),
        ("Zig was first mentioned in 1100. It is a small town on the Rhine.", "town"),
        ("Avon Bridge is located at Bath, England.", "bridge"),
        ("Ann Hill is a British painter from a village in Kent.", None),
        ("Castle Rock is the third album by a band from the city of Leeds.", None),
        ("KXYZ is a radio station in the town of Lake City.", None),
        ("Sam Field is an American country and bluegrass singer.", None),
        ("Elm United is a football club in Leeds.", None),
    ],
)
def test_is_a_patterns_find_the_head(text, wanted):
    kind = classify(text)
    assert (kind and kind.name) == wanted


def test_building_corpora_and_models(tmp_path, home, run, rows):
    churches = [
        f"C{i} is a church in Kent. The nave has {'tall ' * (i % 7)}arches and door{i // 2}." for i in range(600)
    ]
    texts = [*churches, "Zed is a chapel in Kent.", "Ann is a singer from Kent."]
    dump = write_lines(tmp_path / "d.jsonl", [{"title": text.split()[0], "text": text} for text in texts])
    table = rows("types", "build", dump, "--workers", 2)
    assert table == [{"type": "church", "articles": 600}, {"type": "chapel", "articles": 1}]
    assert len(gzip.decompress((home / "type-corpora/church.jsonl.gz").read_bytes()).splitlines()) == 600
    assert "uses church" in run("types", "show", "chapel").stderr
    models = load_models(home / "models/types.npz")
    model, (nave, have, tall) = models.model(TYPES["church"]), models.numbers(["nave", "have", "tall"])[:, None]
    assert model.unigrams.signature_scores(nave) == pytest.approx(600 / sum(i % 7 for i in range(600)))
    assert (
        model.bigrams.probabilities_of(bigram_keys(nave, have))
        > model.bigrams.probabilities_of(bigram_keys(tall, nave))
        > 0
    )
    run("types", "build", dump, "--workers", 1, "--out", tmp_path / "serial.npz")
    assert load_models(tmp_path / "serial.npz").words == models.words


def test_the_shipped_model_knows_what_matters_about_a_church(rows):
    assert {"church", "parish", "nave"} <= {row["ngram"] for row in rows("types", "show", "church", "--limit", 60)}


def test_classify_keeps_going_past_a_bad_row(tmp_path, rows):
    texts = write_lines(tmp_path / "t.jsonl", [{"text": "Zed is a lake in Peru."}, {}, {"text": "Zed is an album."}])
    labels = rows("types", "classify", "--from", texts, status=1)
    assert [(row["type"], bool(row["error"])) for row in labels] == [("lake", False), (None, True), (None, False)]


def test_accuracy_by_type(tmp_path, rows):
    labelled = [("A is a church in Kent.", "cathedral"), ("B is a church in Kent.", None), ("C is a song.", "lake")]
    scores = rows("evaluate", "types", write_lines(tmp_path / "t.jsonl", [{"text": a, "type": b} for a, b in labelled]))
    assert [(row["type"], row["value"]) for row in scores] == [("church", 0.5), ("all", 0.5)] + [
        ("is a place", 0.5)
    ] * 2


def test_good_turing_probabilities_sum_to_one():
    counts = Counter(1000 // rank for rank in range(1, 1001))
    estimate = simple_good_turing(counts)
    assert sum(estimate.probability[r] * n for r, n in counts.items()) + estimate.unseen_mass == pytest.approx(1)


@pytest.mark.parametrize("name", ["prosody", "chinese-plurals"])
def test_good_turing_known_answers(data, name):
    known = json.loads((data / f"known-answers/good-turing-{name}.json").read_text())
    estimate = simple_good_turing(dict(known["r_Nr"]))
    ours = {0: estimate.unseen_mass} | {r: p * known["N"] for r, p in estimate.probability.items()}
    assert ours == pytest.approx(dict(known["r_rstar"]), rel=1e-5)


def test_is_a_place_on_dbpedia(data):
    precision, recall = evaluate_types(data / "wikipedia/dbpedia14.jsonl.gz")
    assert precision.value >= 0.95 and recall.value >= 0.90
