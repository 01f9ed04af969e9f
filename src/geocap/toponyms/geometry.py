"""Plane geometry for places.

Shapes are kept in spherical Mercator. It is conformal, so one projection serves the whole world: bearings
are true, and a length times the cosine of the latitude is metres, to about 0.1% over 10 km.
"""

import math

import numpy as np
import shapely
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Box = tuple[float, float, float, float]

EARTH_RADIUS_M = 6_371_008.8
WORLD_WIDTH = 2 * math.pi * EARTH_RADIUS_M
_MAX_LATITUDE = 89.9
COMPASS = ("north", "north-east", "east", "south-east", "south", "south-west", "west", "north-west")


def project(lat: float, lon: float) -> tuple[float, float]:
    lat = max(-_MAX_LATITUDE, min(_MAX_LATITUDE, lat))
    return EARTH_RADIUS_M * math.radians(lon), EARTH_RADIUS_M * math.asinh(math.tan(math.radians(lat)))


def unproject(x: float, y: float) -> tuple[float, float]:
    """Latitude and longitude."""
    return math.degrees(math.atan(math.sinh(y / EARTH_RADIUS_M))), math.degrees(x / EARTH_RADIUS_M)


def metres_per_unit(lat: float) -> float:
    return math.cos(math.radians(min(abs(lat), _MAX_LATITUDE)))


def project_shape(shape: shapely.Geometry) -> shapely.Geometry:
    """One shape, or a sequence of them."""

    def convert(points: Floats) -> Floats:
        radians = np.radians(points)
        limit = math.radians(_MAX_LATITUDE)
        radians[:, 1] = np.arcsinh(np.tan(np.minimum(np.maximum(radians[:, 1], -limit), limit)))
        return radians * EARTH_RADIUS_M

    return shapely.transform(shape, convert)


def distance_m(lat: float, lon: float, other_lat: float, other_lon: float) -> float:
    """Great-circle distance."""
    a, b = math.radians(lat), math.radians(other_lat)
    across = math.sin(math.radians(other_lon - lon) / 2)
    haversine = math.sin((b - a) / 2) ** 2 + math.cos(a) * math.cos(b) * across**2
    return 2 * EARTH_RADIUS_M * math.asin(min(1.0, math.sqrt(haversine)))


def turn(bearing: float, other: float) -> float:
    """The angle between two bearings, 0 to 180."""
    return abs((bearing - other + 180) % 360 - 180)


def wrapped_boxes(box: Box) -> list[Box]:
    """`box`, and its copy on the far side if it crosses the antimeridian."""
    west, south, east, north = box
    shift = WORLD_WIDTH if west < -WORLD_WIDTH / 2 else -WORLD_WIDTH if east > WORLD_WIDTH / 2 else 0
    return [box, (west + shift, south, east + shift, north)] if shift else [box]


def cut_at_antimeridian(shape: shapely.Geometry) -> list[shapely.Geometry]:
    """A valid shape in longitude and latitude for each side that it lies on. Edges take the short way round."""
    west, _, east, _ = shape.bounds
    if west >= -180 and east <= 180 and not (east - west > 180 and _crosses_antimeridian(shape)):
        return [shapely.make_valid(shape)]
    whole = shapely.make_valid(shapely.transform(shape, lambda lon, lat: (lon % 360, lat), interleaved=False))
    eastern, western = (shapely.intersection(whole, shapely.box(edge, -90, edge + 180, 90)) for edge in (0, 180))
    halves = eastern, shapely.transform(western, lambda points: points - (360, 0))
    return [
        half for half in halves if not half.is_empty and shapely.get_dimensions(half) == shapely.get_dimensions(whole)
    ]


def _crosses_antimeridian(shape: shapely.Geometry) -> bool:
    """Whether it is narrower when seen from the Pacific. A cap round a pole, or a band round the world, is not."""
    longitudes = shapely.get_coordinates(shape)[:, 0]
    return bool(0 < np.ptp(longitudes % 360) < 180)
