"""The position, heading and GPS error that a photo declares."""

import contextlib
import functools
import math
import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from datetime import datetime, timedelta
from functools import lru_cache
from pathlib import Path
from typing import Any

from PIL.ExifTags import GPS

from geocap.photos.embedded import Embedded, read_embedded
from geocap.photos.pictures import find_photos
from geocap.photos.record import Record
from geocap.photos.sidecars import Sidecars
from geocap.photos.xmp import Xmp
from geocap.support.errors import ErrorKind, InputError
from geocap.support.files import PathLike
from geocap.support.omissions import Omissions
from geocap.support.progress import log, progress
from geocap.toponyms.geometry import distance_m
from geocap.toponyms.position import Position

# Rounding both coordinates to a hundredth of a minute moves a position by up to 13 m.
_SAME_SPOT_M = 15
# A smaller correction mends a clock's drift. A larger one may well move it to another zone than the camera's offset.
_LEAST_ZONE_SHIFT = timedelta(minutes=30)
_TIME = re.compile(r"(\d{4})[-:](\d\d)[-:](\d\d)[T ](\d\d:\d\d(?::\d\d(?:\.\d+)?)?(?:Z|[-+]\d\d:?\d\d)?)")
_TIME_PROPERTIES = ("exif:DateTimeOriginal", "photoshop:DateCreated")
# DJI's drones with Hasselblad's cameras give that make.
_DRONE_MAKES = ("DJI", "HASSELBLAD")
# Some of DJI's firmware misspells the longitude.
_XMP_COORDINATES = {
    "GPSLatitude": ("exif:GPSLatitude", "drone-dji:GpsLatitude", "drone-dji:Latitude"),
    "GPSLongitude": ("exif:GPSLongitude", "drone-dji:GpsLongitude", "drone-dji:GpsLongtitude", "drone-dji:Longitude"),
}


class NoPositionError(InputError):
    """The photo is readable, but says nothing usable about where it was taken."""

    def __init__(self, cause: str) -> None:
        super().__init__(f"{cause}; give its position or a track", kind=ErrorKind.NO_POSITION)


def read_position(path: Path, by_time: Callable[[str], Position] | None = None) -> Position:
    """From a sidecar, where managers keep corrections; else EXIF; else embedded XMP; else `by_time`."""
    embedded = read_embedded(path, gps=True, texts=by_time is not None)
    sidecars = _sidecar_packets(path)
    positions, causes = _readings([*map(_from_xmp, sidecars), embedded.gps], embedded.make)
    if not positions:
        positions, more_causes = _readings(map(_from_xmp, _embedded_packets(embedded)), embedded.make)
        causes += more_causes
    if positions:
        return functools.reduce(_completed, positions)
    if by_time:
        return by_time(_time_taken(sidecars, embedded))
    raise causes[0] if causes else NoPositionError("no GPS position in the photo")


def read_time(path: Path) -> datetime | None:
    """When the camera says that the photo was taken."""
    try:
        return parse_time(read_embedded(path, texts=True).taken)
    except InputError:
        # Damaged metadata is reported where the position is read from it, or it is written.
        return None


def _sidecar_packets(photo: Path) -> list[Xmp]:
    sidecars, packets = Sidecars(photo), []
    for sidecar in sidecars.own():
        try:
            packet = sidecar.read()
        except InputError as error:
            log.warning(f"{photo}: its position is read without its sidecar, as {error}")
            continue
        if sidecar is sidecars.long and sidecars.short.exists:
            # A damaged record or a.xmp is reported where it stops a write.
            with contextlib.suppress(InputError):
                deleted = sidecars.take_out_copies(packet, record := Record.of(packet.fields()))
                if record.created:
                    sidecars.put_in_copies(packet, deleted)
        packets.append(packet)
    return packets


def _readings(blocks: Iterable[Mapping[int, Any]], make: str) -> tuple[list[Position], list[NoPositionError]]:
    """The usable positions among these blocks of GPS tags, and what is wrong with the others."""
    positions, causes = [], []
    for tags in blocks:
        if GPS.GPSLatitude in tags and GPS.GPSLongitude in tags:
            try:
                positions.append(_from_exif(tags, make))
            except NoPositionError as error:
                causes.append(error)
    return positions, causes


def _embedded_packets(embedded: Embedded) -> list[Xmp]:
    try:
        return embedded.packets
    except InputError:
        # A packet that cannot be parsed is reported when geocap comes to write.
        return []


def _completed(position: Position, other: Position) -> Position:
    """Managers copy a photo's coordinates to its sidecar, but not what the camera said about them."""
    if distance_m(position.lat, position.lon, other.lat, other.lon) > _SAME_SPOT_M:
        return position
    heading = other.heading if position.heading is None else position.heading
    return replace(position, heading=heading, error_m=position.error_m or other.error_m)


def _time_taken(sidecars: list[Xmp], embedded: Embedded) -> str:
    """From a sidecar, where managers keep a corrected clock; else EXIF; else embedded XMP."""
    by_camera = parse_time(embedded.taken)
    packets = sidecars if by_camera else sidecars + _embedded_packets(embedded)
    times = (parse_time(packet.text(name)) for packet in packets for name in _TIME_PROPERTIES)
    taken = next(filter(None, times), by_camera)
    if taken is None:
        return ""
    if by_camera and taken.tzinfo is None and abs(taken - by_camera.replace(tzinfo=None)) < _LEAST_ZONE_SHIFT:
        taken = taken.replace(tzinfo=by_camera.tzinfo)
    return taken.isoformat()


def parse_time(text: str) -> datetime | None:
    """As EXIF or XMP writes it. A date without a time of day is of no use in a track."""
    match = _TIME.match(text)
    try:
        return datetime.fromisoformat("{}-{}-{}T{}".format(*match.groups())) if match else None
    except ValueError:
        return None


def _from_xmp(xmp: Xmp) -> dict[int, Any]:
    """XMP writes "68,30.5W", though some programs write "68.5" with the hemisphere apart, or a sign."""
    tags: dict[int, Any] = {}
    for name, hemispheres in (("GPSLatitude", "NS"), ("GPSLongitude", "EW")):
        if text := next(filter(None, map(xmp.text, _XMP_COORDINATES[name])), "").upper():
            signed = hemispheres[text.startswith("-")] if "," not in text else ""
            letter = text[-1] if text[-1] in hemispheres else xmp.text(f"exif:{name}Ref") or signed
            tags[GPS[name]], tags[GPS[f"{name}Ref"]] = tuple(text.rstrip("NSEW ").split(",")), letter
    for name in ("GPSStatus", "GPSImgDirection", "GPSImgDirectionRef", "GPSHPositioningError"):
        tags[GPS[name]] = xmp.text(f"exif:{name}") or xmp.text(f"exifEX:{name}") or None
    return tags


def positions_of(paths: Iterable[PathLike]) -> list[Position]:
    """The positions of the photos that have one."""
    positions, omissions = [], Omissions("the photos")
    for found in progress(list(find_photos(paths)), "Reading positions", "photos"):
        if isinstance(found, InputError):
            log.warning(found)
            continue
        try:
            positions.append(read_position(found))
        except NoPositionError:
            omissions.add("photo", "without a position", found.name)
        except InputError as error:
            log.warning(f"{found}: {error}")
    omissions.report()
    if not positions:
        raise InputError("none of the photos has a GPS position; name a region instead, such as 'monaco'")
    return positions


def _from_exif(tags: Mapping[int, Any], make: str) -> Position:
    # Most cameras mean by "void" that this is an old fix. Drones mark good ones so, and may give no make.
    if _letter(tags.get(GPS.GPSStatus)) == "V" and make and not make.upper().startswith(_DRONE_MAKES):
        raise NoPositionError("the camera marked its GPS reading as void")
    lat, lon = _degrees(tags[GPS.GPSLatitude]), _degrees(tags[GPS.GPSLongitude])
    if math.isnan(lat + lon) or lat == lon == 0:
        raise NoPositionError("the GPS position is empty or 0,0, so the camera had no fix")
    north, east = _letter(tags.get(GPS.GPSLatitudeRef)), _letter(tags.get(GPS.GPSLongitudeRef))
    if north not in ("N", "S") or east not in ("E", "W"):
        raise NoPositionError("the GPS position does not say which hemisphere it is in")
    if lat > 90 or lon > 180:
        raise NoPositionError(f"the GPS position {lat:g}, {lon:g} is not on Earth")
    heading, error = _number(tags.get(GPS.GPSImgDirection)), _number(tags.get(GPS.GPSHPositioningError))
    lat, lon = round(-lat if north == "S" else lat, 7), round(-lon if east == "W" else lon, 7)
    if 0 <= heading <= 360 and _letter(tags.get(GPS.GPSImgDirectionRef)) == "M":
        heading = round(heading + _declination(round(lat, 1), round(lon, 1)), 1) % 360
    return Position(lat, lon, heading if 0 <= heading <= 360 else None, error if 0 < error < math.inf else 0.0)


@lru_cache(maxsize=1024)
def _declination(lat: float, lon: float) -> float:
    """From true north to magnetic north, by the World Magnetic Model. It drifts about a degree in ten years."""
    from pygeomag import GeoMag

    model = GeoMag()
    return float(model.calculate(glat=lat, glon=lon, alt=0, time=model.life_span[0]).d)


def _degrees(value: Any) -> float:
    parts = [_number(part) for part in (value if isinstance(value, tuple) else (value,))]
    # Some cameras write decimal minutes and leave the seconds as 0/0.
    if len(parts) == 3 and math.isnan(parts[2]):
        parts.pop()
    return sum(abs(part) / 60**i for i, part in enumerate(parts[:3]))


def _number(value: Any) -> float:
    try:
        numerator, _, denominator = value.partition("/") if isinstance(value, str) else (value, "", "")
        return float(numerator) / float(denominator or 1)
    except (TypeError, ValueError, ZeroDivisionError):
        return math.nan


def _letter(value: Any) -> str:
    return (value.decode("latin-1") if isinstance(value, bytes) else str(value or "")).strip()[:1].upper()
