"""Time each job beside its peer, as whole processes in one run. Needs GEOCAP_DATA and the bench extra.

EXIFTOOL may name an ExifTool of version 12.78 or later; older ones have no -geolocation.
"""

import os
import random
import shlex
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from PIL import Image
from PIL.ExifTags import GPS, IFD

DATA = Path(os.environ["GEOCAP_DATA"])
GEOCAP = [sys.executable, "-m", "geocap"]
PEER = [sys.executable, Path(__file__).with_name("peers.py")]


def measure(command):
    """Seconds, and the peak memory in MB of the largest process."""
    started = time.perf_counter()
    process = subprocess.Popen(list(map(str, command)), stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    # 1 means that some rows of a batch had no answer.
    if os.waitstatus_to_exitcode(status) not in ((0, 1) if "--from" in command else (0,)):
        sys.exit(f"failed: {command}")
    return time.perf_counter() - started, usage.ru_maxrss / 1024


def compare(job, ours, theirs, repeats=1):
    (own_s, own_mb), (peer_s, _) = (min(measure(command) for _ in range(repeats)) for command in (ours, theirs))
    print(f"{job:44} {own_s:6.2f} s {own_mb:5.0f} MB   peer {peer_s:6.2f} s   ratio {peer_s / own_s:5.2f}", flush=True)


def write_photos(folder, count):
    folder.mkdir()
    generator, picture = random.Random(0), Image.open(DATA / "photos/camera/DSCN0027.jpg")
    for number in range(count):
        exif = Image.Exif()
        exif[IFD.GPSInfo] = {
            GPS.GPSLatitude: (generator.uniform(43.727, 43.748), 0, 0),
            GPS.GPSLatitudeRef: "N",
            GPS.GPSLongitude: (generator.uniform(7.413, 7.435), 0, 0),
            GPS.GPSLongitudeRef: "E",
        }
        picture.save(folder / f"{number}.jpg", exif=exif)


def main(scratch):
    os.environ["GEOCAP_HOME"] = str(scratch / "home")
    for name in ("monaco", "liechtenstein"):
        extract = DATA / f"maps/{name}.osm.pbf"
        compare(f"places add, {name}", [*GEOCAP, "places", "add", extract], [*PEER, "osmium", extract], 2)
    compare("one caption, cold", [*GEOCAP, "caption", "--lat", 43.7301, "--lon", 7.4227], [*PEER, "geocode", ""], 3)
    folder, tasks = DATA / "landmarks/eiffel-tower", DATA / "summaries/dev.jsonl.gz"
    compare(
        "one summary, cold",
        [*GEOCAP, "summarize", "Eiffel Tower", "--docs", folder],
        [*PEER, "lexrank-folder", folder],
        3,
    )
    compare("summarize --from, 180 places", [*GEOCAP, "summarize", "--from", tasks], [*PEER, "lexrank-tasks", tasks])
    write_photos(photos := scratch / "photos", 2000)
    exiftool = [*shlex.split(os.environ.get("EXIFTOOL", "exiftool")), "-api", "geolocation", "-GeolocationCity", photos]
    compare("caption --place-only, 2,000 JPEGs", [*GEOCAP, "caption", photos, "--place-only"], exiftool)
    for command in (["types", "build"], ["corpora", "add"]):
        job = [*GEOCAP, *command, DATA / "wikipedia/places-0.jsonl.gz", "--workers"]
        compare(f"{' '.join(command)}, two cores against one", [*job, 2], [*job, 1])


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name:
        main(Path(name))
