"""Positions from GPX tracks, by the time that a photo was taken."""

import bisect
from collections.abc import Iterable, Iterator
from datetime import UTC, datetime, tzinfo
from pathlib import Path
from typing import Any, NamedTuple
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

import tzfpy

from geocap.photos.gps import NoPositionError
from geocap.support.errors import InputError, first_line
from geocap.support.files import PathLike
from geocap.support.records import xml_records
from geocap.toponyms.position import Position, parse_position

MAX_GAP_S = 600

# A photo this close to a track's end still belongs to it.
_END_SLACK_S = 60


class _Point(NamedTuple):
    time: float
    lat: float
    lon: float


class Track:
    def __init__(self, files: Iterable[PathLike], timezone: str | None = None) -> None:
        """`timezone` is the one that the camera's clock was set to."""
        self._points = sorted(point for file in files for point in _read(Path(file)))
        self._times = [point.time for point in self._points]
        self._camera_zone = _zone(timezone) if timezone else None

    def position_at(self, taken: str) -> Position:
        try:
            moment = datetime.fromisoformat(taken.replace(":", "-", 2).rstrip(" :"))
        except ValueError:
            raise NoPositionError("no GPS position, and no time to look up in the track") from None
        if moment.tzinfo is None:
            moment = moment.replace(tzinfo=self._camera_zone or self._local_zone(moment))
        time = moment.timestamp()
        after = bisect.bisect_left(self._times, time)
        if 0 < after < len(self._points) and self._times[after] - self._times[after - 1] <= MAX_GAP_S:
            a, b = self._points[after - 1 : after + 1]
            share = (time - a.time) / (b.time - a.time)
            lon = a.lon + share * ((b.lon - a.lon + 180) % 360 - 180)
            return Position(round(a.lat + share * (b.lat - a.lat), 7), round((lon + 180) % 360 - 180, 7))
        nearest = self._nearest(time)
        if abs(nearest.time - time) > _END_SLACK_S:
            raise NoPositionError(f"no GPS position, and the track has no point near {moment.isoformat()}")
        return Position(nearest.lat, nearest.lon)

    def _local_zone(self, moment: datetime) -> tzinfo:
        """The zone where the track then was. The first guess can be hours out, so it is refined once."""
        zone: tzinfo = UTC
        for _ in range(2):
            point = self._nearest(moment.replace(tzinfo=zone).timestamp())
            zone = ZoneInfo(tzfpy.get_tz(point.lon, point.lat) or "UTC")
        return zone

    def _nearest(self, time: float) -> _Point:
        after = bisect.bisect_left(self._times, time)
        return min(self._points[max(0, after - 1) : after + 1], key=lambda point: abs(point.time - time))


def _zone(name: str) -> tzinfo:
    try:
        if name[0] in "+-":
            return datetime.fromisoformat(f"2000-01-01T00:00{name}").tzinfo or UTC
        return ZoneInfo(name)
    except (ValueError, ZoneInfoNotFoundError, OSError):
        raise InputError(f"{name!r} is not a time zone; give one such as Europe/Rome or +02:00") from None


def _read(path: Path) -> Iterator[_Point]:
    count = 0
    try:
        for name, element in xml_records(path, ("trkpt", "rtept", "wpt")):
            if name == "trkpt" and (stamp := element.findtext("{*}time", "").strip()):
                count += 1
                yield _point(element, stamp)
    except ValueError as error:
        raise InputError(f"{path} is not a usable GPX track ({first_line(error)}); export it again") from None
    if not count:
        raise InputError(f"{path} has no track points with times; export the recorded track, not a route")


def _point(element: Any, stamp: str) -> _Point:
    try:
        moment, spot = datetime.fromisoformat(stamp.upper()), parse_position(element.get("lat"), element.get("lon"))
    except (ValueError, InputError) as error:
        raise ValueError(f"line {element.sourceline}: {error}") from None
    return _Point(moment.replace(tzinfo=moment.tzinfo or UTC).timestamp(), spot.lat, spot.lon)
