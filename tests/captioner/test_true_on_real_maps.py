"""Checks references against the raw map with pyproj, sharing no code with geocap's geometry."""

import contextlib
import math
import random

import osmium
import pyproj
import pytest
import shapely

import geocap
from geocap.captioner.grounding import viewpoint_of, with_help_of_map
from geocap.captioner.subject.reader import subject_reader

EXTRACTS = {
    "rutland.osm.pbf": (52.53, 52.76, -0.82, -0.43),
    "monaco.osm.pbf": (43.724, 43.751, 7.409, 7.440),
    "helsinki.osm.pbf": (60.1642, 60.1791, 24.9352, 24.9534),
    "liechtenstein.osm.pbf": (47.05, 47.27, 9.47, 9.63),
    "london-st-georges.osm.gz": (51.489, 51.498, -0.110, -0.100),
}
LIMITS_M = {"on": 40, "along": 40, "at": 100, "across": 300, "near": 1000}
POINTS = "north north-east east south-east south south-west west north-west".split()
NEVER_NAMED = {"atm", "toilets", "parking", "bench", "vending_machine", "bus_stop", "fuel"}
ELLIPSOID = pyproj.Geod(ellps="WGS84")


def read_members(path, wanted):
    shapes = {}
    for item in osmium.FileProcessor(path).with_locations().with_filter(osmium.filter.IdFilter(i for _, i in wanted)):
        if item.is_node():
            shapes["n", item.id] = shapely.Point(item.lon, item.lat)
        elif item.is_way() and all(node.location.valid() for node in item.nodes):
            line = [(node.lon, node.lat) for node in item.nodes]
            shapes["w", item.id] = (shapely.Polygon if item.is_closed() else shapely.LineString)(line)
    return shapes


def read_objects(path, to_metres):
    factory, objects, sites = osmium.geom.WKBFactory(), {}, {}
    for item in osmium.FileProcessor(path).with_areas().with_filter(osmium.filter.KeyFilter("name")):
        with contextlib.suppress(RuntimeError):
            if item.is_area():
                key = f"{'way' if item.from_way() else 'relation'}/{item.orig_id()}"
                shape = shapely.from_wkb(factory.create_multipolygon(item))
            elif item.is_way() and f"way/{item.id}" not in objects:
                line = [(node.lon, node.lat) for node in item.nodes if node.location.valid()]
                key, shape = f"way/{item.id}", shapely.LineString(line * 2 if len(line) == 1 else line)
            elif item.is_node():
                key, shape = f"node/{item.id}", shapely.Point(item.lon, item.lat)
            elif item.is_relation() and item.tags.get("type") in ("site", "building"):
                sites[f"relation/{item.id}"] = dict(item.tags), [(member.type, member.ref) for member in item.members]
                continue
            else:
                continue
            objects[key] = dict(item.tags), shapely.transform(shape, to_metres, interleaved=False)
    members = read_members(path, {member for _, listed in sites.values() for member in listed})
    for key, (tags, listed) in sites.items():
        shape = shapely.GeometryCollection([members[member] for member in listed if member in members])
        objects[key] = tags, shapely.transform(shape, to_metres, interleaved=False)
    return objects


def check(reference, camera, tags, shape):
    distance = shape.distance(camera)
    is_town = tags.get("place") in ("city", "town", "village", "hamlet", "suburb", "neighbourhood", "quarter")
    assert not NEVER_NAMED & {tags.get("amenity"), tags.get("highway")} or "wikipedia" in tags
    if reference.relation == "in":
        extent = {"city": 10_000, "town": 2_000}.get(tags.get("place"), 1_000)
        assert distance < 0.5 or (is_town and shape.geom_type == "Point" and distance < extent)
    elif reference.relation in LIMITS_M:
        is_large = is_town or tags.keys() & {"natural", "waterway", "admin_level"}
        assert distance <= 1.01 * (5000 if reference.relation == "near" and is_large else LIMITS_M[reference.relation])
    else:
        (x, y), _ = shapely.shortest_line(shape, camera).coords
        bearing = ELLIPSOID.inv(0, 0, (camera.x - x) / 111_320, (camera.y - y) / 110_574)[0]
        wanted = 45 * POINTS.index(reference.relation.removesuffix(" of"))
        assert distance > 0 and abs((bearing - wanted + 180) % 360 - 180) <= 45.5


@pytest.mark.parametrize("extract", EXTRACTS)
def test_every_reference_on_1000_random_points(data, extract):
    south, north, west, east = EXTRACTS[extract]
    local = pyproj.Proj(proj="aeqd", lat_0=(south + north) / 2, lon_0=(west + east) / 2)
    objects, generator = read_objects(data / "maps" / extract, local), random.Random(5)
    towns = geocap.PlaceIndex(home="no-maps-here")
    captioner = geocap.Captioner()
    captioner.index.add(data / "maps" / extract)
    mapped = 0
    for _ in range(1000):
        lat, lon = generator.uniform(south, north), generator.uniform(west, east)
        result, camera = captioner.caption(lat=lat, lon=lon), shapely.Point(local(lon, lat))
        assert 1 <= len(result.references) <= 3
        for reference in result.references:
            if reference.source_id in objects:
                mapped += 1
                check(reference, camera, *objects[reference.source_id])
            elif reference.type not in ("state", "country") and not reference.source_id.startswith("naturalearth"):
                nearby = towns.around(geocap.Position(lat, lon)).neighbourhood.places
                town = next(place for place in nearby if place.source_id == reference.source_id)
                check(reference, camera, {"place": town.type}, shapely.Point(local(town.lon, town.lat)))
            if reference.relation.endswith(" of") and reference.distance_m > 5000:
                assert " km " in result.caption
    assert mapped > 500


PICTURED = {
    "a church": ({"amenity": "place_of_worship"}, 300),
    "a statue": ({"tourism": "artwork"}, 25),
    "a park": ({"leisure": "park"}, 40),
}


@pytest.mark.parametrize("picture", PICTURED)
@pytest.mark.parametrize("extract", ["monaco.osm.pbf", "helsinki.osm.pbf"])
def test_what_is_shown_is_close_ahead_and_without_an_equal(data, extract, picture):
    south, north, west, east = EXTRACTS[extract]
    local = pyproj.Proj(proj="aeqd", lat_0=(south + north) / 2, lon_0=(west + east) / 2)
    objects, generator, index = read_objects(data / "maps" / extract, local), random.Random(6), geocap.PlaceIndex()
    index.add(data / "maps" / extract)
    tag, reach_m = PICTURED[picture]
    alike = {key: (tags, shape) for key, (tags, shape) in objects.items() if tag.items() <= tags.items()}
    # An outline that the extract's edge has cut open is not imported.
    alike = {key: own for key, own in alike.items() if picture != "a park" or own[1].geom_type != "LineString"}
    claimed = 0
    for _, target in generator.choices(list(alike.values()), k=300):
        camera = shapely.Point(*(part + generator.gauss(0, reach_m / 4 + 10) for part in target.centroid.coords[0]))
        lon, lat = local(camera.x, camera.y, inverse=True)
        heading = generator.choice([None, generator.uniform(0, 360)])
        around = index.around(geocap.Position(lat, lon, heading))
        shown = viewpoint_of(with_help_of_map(subject_reader().named(picture), around), around).shown
        if not shown or (key := around.nearest_part_id(shown.place)) not in objects:
            continue
        claimed += 1
        tags, shape = objects[key]
        distance = shape.distance(camera)
        assert distance <= 1.01 * (400 if "wikipedia" in tags else max(reach_m, 40) if key in alike else 300)
        if heading is not None and distance > 1:
            ends = shapely.shortest_line(shape, camera).coords[0], shape.point_on_surface().coords[0]
            bearings = (math.degrees(math.atan2(x - camera.x, y - camera.y)) for x, y in ends)
            assert min(abs((bearing - heading + 180) % 360 - 180) for bearing in bearings) <= 50
        elif heading is None and distance > 1 and "wikipedia" not in tags and key in alike:
            rivals = (other for own, other in alike.values() if own["name"] != tags["name"] and is_like(own, tags))
            assert all(other.distance(camera) > min(1.5 * distance, 38) for other in rivals)
    assert claimed > 20


def is_like(tags, other):
    return tags.get("religion") == other.get("religion")
