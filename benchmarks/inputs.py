"""Large inputs, made from the real data. Run as a script, so that the timer's own memory stays small."""

import bz2
import gzip
import io
import itertools
import json
import random
import sys
from pathlib import Path

import osmium
from PIL import Image
from PIL.ExifTags import GPS, IFD
from timing import DATA


def photos(folder, count, kind="camera"):
    """Scattered over Monaco, with a camera's own EXIF unless "bare". "Large" ones are distinct and of 12 megapixels."""
    Path(folder).mkdir()
    generator, large = random.Random(0), kind == "large"
    picture = Image.open(DATA / "photos/camera" / ("HMD_Nokia_8.3_5G.jpg" if large else "DSCN0027.jpg"))
    exif = Image.Exif() if kind == "bare" else picture.getexif()
    picture = picture.resize((4200, 3200) if large else (320, 240))
    for number in range(int(count)):
        gps = {
            GPS.GPSLatitude: (generator.uniform(43.727, 43.748), 0, 0),
            GPS.GPSLatitudeRef: "N",
            GPS.GPSLongitude: (generator.uniform(7.413, 7.435), 0, 0),
            GPS.GPSLongitudeRef: "E",
        }
        exif.get_ifd(IFD.GPSInfo).update(gps)
        shift = number % 200
        own = picture.crop((shift, shift, 4000 + shift, 3000 + shift)) if large else picture
        own.save(Path(folder, f"{number}.jpg"), exif=exif, quality=92)


def documents(folder, count):
    """The Eiffel Tower's own, and articles that mention Paris."""
    Path(folder).mkdir()
    own = (path.read_text() for path in sorted((DATA / "landmarks/eiffel-tower").iterdir()))
    others = (article["text"] for article in _articles() if "Paris" in article["text"])
    for number, text in enumerate(itertools.islice(itertools.chain(own, others), int(count))):
        Path(folder, f"{number}.txt").write_text(text)


def dump(path, count):
    """The place articles, repeated under new titles."""
    articles = itertools.chain.from_iterable(_articles() for _ in itertools.count())
    with io.TextIOWrapper(gzip.open(path, "wb", compresslevel=1)) as lines:
        for number, article in zip(range(int(count)), articles, strict=False):
            print(json.dumps(article | {"title": f"{article['title']} ({number})"}), file=lines)


def xml_dump(path, copies):
    """The pages of the real XML dump, repeated."""
    text = bz2.decompress((DATA / "wikipedia/dump-sample.xml.bz2").read_bytes())
    start, end = text.index(b"<page>"), text.rindex(b"</mediawiki>")
    Path(path).write_bytes(text[:start] + text[start:end] * int(copies) + text[end:])


def tiled_map(path, copies):
    """Copies of central Helsinki's named objects, 0.05° apart. Names recur in each, as street names do."""
    source, stride = str(DATA / "maps/helsinki.osm.pbf"), 100_000
    named = list(_named(source))
    ways = [item for item in named if item[0] == "w"]
    wanted = {ref for _, _, _, refs in ways for ref in refs} | {i for kind, i, _, _ in named if kind == "n"}
    tags = {i: own for kind, i, own, _ in named if kind == "n"}
    nodes = [(n.id, n.lon, n.lat) for n in osmium.FileProcessor(source, osmium.osm.NODE) if n.id in wanted]
    numbers = {node_id: number for number, (node_id, _, _) in enumerate(nodes, 1)}
    with osmium.SimpleWriter(path) as writer:
        for copy in range(int(copies)):
            east, south = 0.05 * (copy % 50), 0.05 * (copy // 50)
            for i, lon, lat in nodes:
                where = lon + east, lat - south
                writer.add_node(
                    osmium.osm.mutable.Node(id=copy * stride + numbers[i], location=where, tags=tags.get(i))
                )
        for copy in range(int(copies)):
            for number, (_, _, own, refs) in enumerate(ways, 1):
                moved = [copy * stride + numbers[ref] for ref in refs if ref in numbers]
                writer.add_way(osmium.osm.mutable.Way(id=copy * stride + number, nodes=moved, tags=own))


def _named(source):
    for item in osmium.FileProcessor(source).with_filter(osmium.filter.KeyFilter("name")):
        yield item.type_str(), item.id, dict(item.tags), [node.ref for node in item.nodes] if item.is_way() else []


def _articles():
    for path in sorted(DATA.glob("wikipedia/places-*")):
        with gzip.open(path) as lines:
            yield from map(json.loads, lines)


if __name__ == "__main__":
    globals()[sys.argv[1]](*sys.argv[2:])
