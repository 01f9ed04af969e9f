"""Makes stored/: one of everything that a user can have stored with geocap 0.1.0.

Run it with the Python of an installation of that release (commit e3ed8df), with ExifTool at hand. It is kept as the
record of where the files came from. They stand for users' files, so a later version never makes them again.
"""

import json
import os
import random
import shutil
import sys
import tempfile
from dataclasses import replace
from functools import partial
from pathlib import Path
from subprocess import check_call

from geocap.captioner.training import paper, pointer
from geocap.cli import geocap as command_line

sys.path.insert(0, str(Path(__file__).parents[1]))
from helpers import ROOT, at, write_lines, write_photo, write_town

STORED = Path(__file__).resolve().parent / "stored"

# A model's sizes are saved with it, so narrow ones are read by the same code and keep the files small.
NARROW = {"embedding_size": 12, "hidden_size": 12, "attention_size": 12}
OWN_METADATA = ["-XMP-dc:Description=Our picnic", "-XMP-dc:Subject=family", "-XMP-xmp:Rating=4"]


def run(*arguments):
    assert not command_line(list(map(str, arguments)), standalone_mode=False)


def add_maps():
    ring = [at(*corner)[::-1] for corner in [(900, 900), (1100, 900), (1100, 1100), (900, 1100), (900, 900)]]
    wood = {"name": "Our Wood", "type": "wood"}
    outline = {"type": "Polygon", "coordinates": [ring]}
    Path("wood.geojson").write_text(json.dumps({"type": "Feature", "properties": wood, "geometry": outline}))
    tower = ["77", "Łódź Tower", "", "Wieża", *map(str, at(-900, 900)), "S", "TOWR", "GB", *[""] * 10]
    Path("XX.txt").write_text("\t".join(tower) + "\n", "utf-8")
    run("places", "add", write_town(Path("testham.osm.pbf")), "wood.geojson", "XX.txt")
    run("places", "add", "examples/places.csv", "--name", "Běijīng sights", "--credit", "Our own survey")


def add_library():
    mill = {"title": "Foo Mill (Wales)", "text": "Foo Mill is a mill in Wales.", "aliases": ["Melin Foo"]}
    palace = json.loads(Path("examples/library.jsonl").read_text("utf-8"))
    run("corpora", "add", write_lines(Path("library.jsonl"), [palace, mill | {"wikidata": "Q2"}]))


def write_photos():
    for preset in ("xmp", "immich", "embed"):
        run("caption", write_photo(STORED / f"photos/{preset}.jpg", *at(50, 300)), "--place-only", "--write", preset)
    for name, preset, options in [
        ("kept-sidecar", "digikam", []),
        ("kept-embedded", "embed", []),
        ("overwritten-sidecar", "darktable", ["--overwrite"]),
        ("overwritten-embedded", "embed", ["--overwrite"]),
    ]:
        photo = write_photo(STORED / f"photos/{name}.jpg", *at(50, 300))
        check_call(["exiftool", *OWN_METADATA, "-overwrite_original", photo if preset == "embed" else f"{photo}.xmp"])
        run("caption", photo, "--place-only", "--write", preset, *options)


def train_captioners():
    spots = [at(20 * i - 1000, -250) for i in range(100)]
    Path("c.csv").write_text("lat,lon,caption\n" + "".join(f"{y},{x},A field near River Test\n" for y, x in spots))
    usage = {word: {"distance": [0, 1, 2, 5]} for word in ("near", "in")}
    usage |= {word: {"distance": [0, 1], "type": [1]} for word in ("along", "across")}
    usage |= {word: {"azimuth": [middle]} for word, middle in {"north": 9, "east": 13, "south": 0, "west": 4}.items()}
    Path("geo_probability_distr_train.json").write_text(json.dumps(usage))
    Path("OSM_types_index.csv").write_text("type_id,type\n1,river\n")
    pointer.CONFIG, paper.Config = replace(pointer.CONFIG, **NARROW), partial(paper.Config, **NARROW)
    run("train", "ranker", "c.csv")
    for preset, options in {"paper": ["--epochs", 900], "shipped": ["--usage", ".", "--epochs", 30]}.items():
        run("train", "captioner", "c.csv", "--preset", preset, "--points", 200, "--out", STORED / preset, *options)
        shutil.rmtree(STORED / preset / "cache")


def train_text_models():
    generator, articles, tasks = random.Random(0), [], []
    for i in range(120):
        kind, part = [("castle", "stone keep"), ("church", "tall spire")][i % 2]
        name = f"{''.join(generator.choices('aeiklmnor', k=6)).title()} {kind.title()}"
        known_for = f"{name} is a {kind} in Wales. {name} has a {part} from {1100 + i}."
        text = f"{known_for} The car park of {name} closes at dusk."
        articles.append({"title": name, "text": text})
        tasks.append({"name": name, "documents": [text], "references": [known_for]})
    run("types", "build", write_lines(Path("articles.jsonl"), articles), "--corpora", "corpora", "--workers", 1)
    run("train", "summarizer", write_lines(Path("tasks.jsonl"), tasks))


def main():
    STORED.mkdir()
    os.environ["GEOCAP_HOME"] = str(STORED / "home")
    with tempfile.TemporaryDirectory() as scratch:
        os.chdir(scratch)
        shutil.copytree(ROOT / "examples", "examples")
        add_maps()
        add_library()
        write_photos()
        train_captioners()
        train_text_models()
    run("zones", "add", "home", "--lat", at(-300, 130)[0], "--lon", at(-300, 130)[1], "--radius", 120)
    run("zones", "add", "Łódź flat", "--lat", 51.76, "--lon", 19.46)


if __name__ == "__main__":
    main()
