"""Each job at its usual size and at ten times that. Needs GEOCAP_DATA, 5 GB of disk and about 20 minutes."""

import os
import random
import sys
import tempfile
from pathlib import Path

from timing import DATA, GEOCAP, measure, script


def report(job, *arguments):
    cost = measure([*GEOCAP, *arguments])
    stored = sum(path.stat().st_size for path in Path(os.environ["GEOCAP_HOME"]).rglob("*")) / 2**20
    print(f"{job:48} {cost.seconds:8.2f} s {cost.megabytes:5.0f} MB   {stored:5.0f} MB on disk", flush=True)


def photos(scratch, scale):
    measure([*GEOCAP, "places", "add", DATA / "maps/monaco.osm.pbf"])
    measure(script("inputs.py", "photos", folder := scratch / "photos", count := 2000 * scale))
    report(f"caption --place-only, {count} photos", "caption", folder, "--place-only")
    report("  with --write xmp", "caption", folder, "--place-only", "--write", "xmp")


def documents(scratch, scale):
    measure(script("inputs.py", "documents", folder := scratch / "documents", count := 10 * scale))
    report(f"summarize, {count} documents", "summarize", "Eiffel Tower", "--docs", folder)


def maps(scratch, scale):
    measure(script("inputs.py", "tiled_map", extract := scratch / "tiles.osm.pbf", copies := 120 * scale))
    report(f"places add, {copies} Helsinkis ({extract.stat().st_size / 1e6:.0f} MB)", "places", "add", extract)
    print(measure([*GEOCAP, "places", "list"]).output, end="")
    generator, points = random.Random(0), scratch / "points.csv"
    rows = (f"{generator.uniform(60.165, 60.178)},{generator.uniform(24.936, 24.953)}" for _ in range(1000))
    points.write_text("\n".join(["lat,lon", *rows]))
    report("  caption --from, 1,000 points", "caption", "--from", points)
    report("  places near", "places", "near", "--lat", 60.17, "--lon", 24.94)
    report("  places find", "places", "find", "Annankatu")


def articles(scratch, scale):
    measure(script("inputs.py", "dump", dump := scratch / "dump.jsonl.gz", count := 70_000 * scale))
    report(f"corpora add, {count} articles", "corpora", "add", dump)
    measure([*GEOCAP, "corpora", "add", DATA / "landmarks/library.jsonl.gz"])
    report("  summarize --offline", "summarize", "Parc Guell", "--offline")
    report(f"types build, {count} articles", "types", "build", dump)


if __name__ == "__main__":
    for part in sys.argv[1:] or ("photos", "documents", "maps", "articles"):
        for scale in (1, 10):
            with tempfile.TemporaryDirectory() as name:
                os.environ["GEOCAP_HOME"] = str(Path(name, "home"))
                globals()[part](Path(name), scale)
