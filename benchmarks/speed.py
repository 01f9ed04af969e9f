"""Time each job beside its peer, in one run. Arguments choose among the parts; the default is all of them.

Needs GEOCAP_DATA and the bench extra. EXIFTOOL may name ExifTool 12.78 or later; older ones have no -geolocation.
OTHER_GEOCAP may be the command of another version of geocap, to time on the same pictures.
"""

import json
import os
import shlex
import subprocess
import sys
import tempfile
from contextlib import contextmanager
from pathlib import Path

from timing import DATA, GEOCAP, measure, script


def report(job, seconds, peer_seconds, megabytes=None):
    memory = f"{megabytes:5.0f} MB" if megabytes else " " * 8
    peer = f"peer {peer_seconds:8.4f} s   ratio {peer_seconds / seconds:5.2f}" if peer_seconds else ""
    print(f"{job:52} {seconds:8.4f} s {memory}   {peer}", flush=True)


def compare(job, ours, theirs, repeats=3):
    """The quickest of each, run in turns so that both meet the same load on the machine."""
    cost, peer = map(min, zip(*((measure([*GEOCAP, *ours]), measure(theirs)) for _ in range(repeats)), strict=True))
    report(job, cost.seconds, peer.seconds, cost.megabytes)


def photos_of(scratch, kind, count):
    measure(script("inputs.py", "photos", scratch / kind, count, kind))
    return scratch / kind


def maps(scratch):
    for name in ("monaco", "helsinki", "rutland", "liechtenstein"):
        extract = DATA / f"maps/{name}.osm.pbf"
        compare(f"places add, {name}", ["places", "add", extract], script("peers.py", "bare_osmium", extract))


def positions(scratch):
    compare("one caption, cold", ["caption", "--lat", 43.7301, "--lon", 7.4227], script("peers.py", "geocode"), 5)
    exiftool = [*shlex.split(os.environ.get("EXIFTOOL", "exiftool")), "-api", "geolocation", "-GeolocationCity"]
    for kind in ("camera", "bare"):
        photos = photos_of(scratch, kind, 2000)
        compare(f"caption --place-only, 2,000 {kind} JPEGs", ["caption", photos, "--place-only"], [*exiftool, photos])


def writing(scratch):
    photos = photos_of(scratch, "camera", 2000)
    command = [*GEOCAP, "caption", photos, "--place-only"]
    turns = []
    for _ in range(3):
        turns.append((measure([*command, "--write", "xmp"]), measure(command)))
        for sidecar in photos.glob("*.xmp"):
            sidecar.unlink()
    cost, without = map(min, zip(*turns, strict=True))
    report("--write xmp, 2,000 JPEGs, against not writing", cost.seconds, without.seconds, cost.megabytes)


def with_empty_cache(command):
    """The picture model is ready, but has seen no picture."""
    for embeddings in Path(os.environ["GEOCAP_HOME"]).glob("cache/embeddings-*"):
        embeddings.unlink()
    return measure(command)


@contextmanager
def one_core_taken():
    core = str(min(os.sched_getaffinity(0)))
    with subprocess.Popen(["taskset", "-c", core, sys.executable, "-c", "while True: pass"]) as hog:
        try:
            yield
        finally:
            hog.kill()


def pictures(scratch):
    photos = photos_of(scratch, "large", 100)
    many, one = ["caption", photos], ["caption", photos / "0.jpg"]
    measure([*GEOCAP, *one])
    first = min(with_empty_cache([*GEOCAP, *many]) for _ in range(3))
    again = min(measure([*GEOCAP, *many]) for _ in range(3))
    with one_core_taken():
        crowded = min(with_empty_cache([*GEOCAP, *many]) for _ in range(2))
    capped = with_empty_cache(["prlimit", f"--as={2 * 10**9}", *GEOCAP, *many])
    alone = min(with_empty_cache([*GEOCAP, *one]) for _ in range(5))
    loading, each = json.loads(measure(script("peers.py", "smolvlm", photos, 20)).output)
    report("caption, 100 12-megapixel JPEGs, against SmolVLM", first.seconds, loading + 100 * each, first.megabytes)
    report("  against the bare encoder", first.seconds, measure(script("peers.py", "bare_encoder", photos)).seconds)
    report("  again, against the first run", again.seconds, first.seconds, again.megabytes)
    report("  with one core taken, against the first run", crowded.seconds, first.seconds, crowded.megabytes)
    report("  in 2 GB of address space, against the first run", capped.seconds, first.seconds, capped.megabytes)
    report("one picture, cold", alone.seconds, None, alone.megabytes)
    if other := shlex.split(os.environ.get("OTHER_GEOCAP", "")):
        # Each version keeps its maps in a home of its own.
        os.environ["GEOCAP_HOME"] = str(scratch / "other home")
        measure([*other, "places", "add", DATA / "maps/monaco.osm.pbf"])
        for job, arguments, ours, repeats in (("one picture", one, alone, 5), ("100 pictures", many, first, 2)):
            theirs = min(with_empty_cache([*other, *arguments]) for _ in range(repeats))
            report(f"  {job}, against the other version", ours.seconds, theirs.seconds)


def summaries(scratch):
    folder, tasks = DATA / "landmarks/eiffel-tower", DATA / "summaries/dev.jsonl.gz"
    one = ["summarize", "Eiffel Tower", "--docs", folder]
    compare("one summary, cold", one, script("peers.py", "lexrank_folder", folder), 5)
    compare(
        "summarize --from, 180 places", ["summarize", "--from", tasks], script("peers.py", "lexrank_tasks", tasks), 2
    )


def dumps(scratch):
    measure(script("inputs.py", "dump", dump := scratch / "dump.jsonl.gz", 70_000))
    measure(script("inputs.py", "xml_dump", xml := scratch / "dump.xml", 50))
    for job, command in (
        ("types build, 70,000 articles", ["types", "build", dump]),
        ("corpora add, 70,000 articles", ["corpora", "add", dump]),
        ("corpora add, 10,300 XML pages", ["corpora", "add", xml]),
    ):
        compare(f"{job}, against one core", [*command, "--workers", 2], ["taskset", "-c", 0, *GEOCAP, *command], 2)


def api(scratch):
    output = measure(script("api.py", photos_of(scratch, "camera", 2000))).output
    for job, ours, theirs in json.loads(output.splitlines()[-1]):
        report(f"API: {job}", ours, theirs)


if __name__ == "__main__":
    for part in sys.argv[1:] or ("maps", "positions", "writing", "pictures", "summaries", "dumps", "api"):
        with tempfile.TemporaryDirectory() as folder:
            os.environ["GEOCAP_HOME"] = str(Path(folder, "home"))
            measure([*GEOCAP, "places", "add", DATA / "maps/monaco.osm.pbf"])
            globals()[part](Path(folder))
