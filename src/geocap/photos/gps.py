"""The position, heading and GPS error that a photo declares."""

import contextlib
import math
from collections.abc import Callable, Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

from PIL.ExifTags import GPS

from geocap.photos.embedded import Embedded, read_embedded, read_sidecar, sidecar_names
from geocap.photos.pictures import find_photos
from geocap.photos.xmp import Xmp
from geocap.support.errors import ErrorKind, InputError
from geocap.support.files import PathLike
from geocap.support.progress import log, progress
from geocap.toponyms.position import Position


class NoPositionError(InputError):
    """The photo is readable, but says nothing usable about where it was taken."""

    def __init__(self, cause: str) -> None:
        super().__init__(f"{cause}; give its position or a track", kind=ErrorKind.NO_POSITION)


def read_position(path: Path, by_time: Callable[[str], Position] | None = None) -> Position:
    """From a sidecar, where managers keep corrections; else EXIF; else embedded XMP; else `by_time`."""
    embedded, cause = read_embedded(path, gps_only=by_time is None), None
    for tags in _gps_blocks(path, embedded):
        try:
            if GPS.GPSLatitude in tags and GPS.GPSLongitude in tags:
                return _from_exif(tags)
        except NoPositionError as error:
            cause = cause or error
    if by_time:
        return by_time(embedded.taken)
    raise cause or NoPositionError("no GPS position in the photo")


def _gps_blocks(path: Path, embedded: Embedded) -> Iterator[Mapping[int, Any]]:
    # A packet that cannot be parsed is reported when geocap comes to write to it.
    for sidecar in sidecar_names(path):
        with contextlib.suppress(InputError):
            if sidecar.exists():
                yield _from_xmp(read_sidecar(sidecar))
    yield embedded.gps
    with contextlib.suppress(InputError):
        yield _from_xmp(embedded.xmp)


def _from_xmp(xmp: Xmp) -> dict[int, Any]:
    """XMP writes "68,30.5W", though some programs write "68.5" with the hemisphere apart, or a sign."""
    tags: dict[int, Any] = {}
    for name, hemispheres in (("GPSLatitude", "NS"), ("GPSLongitude", "EW")):
        if text := xmp.text(f"exif:{name}").upper():
            signed = hemispheres[text.startswith("-")] if "," not in text else ""
            letter = text[-1] if text[-1] in hemispheres else xmp.text(f"exif:{name}Ref") or signed
            tags[GPS[name]], tags[GPS[f"{name}Ref"]] = tuple(text.rstrip("NSEW ").split(",")), letter
    for name in ("GPSStatus", "GPSImgDirection", "GPSHPositioningError"):
        tags[GPS[name]] = xmp.text(f"exif:{name}") or xmp.text(f"exifEX:{name}") or None
    return tags


def positions_of(paths: Iterable[PathLike]) -> list[Position]:
    """The positions of the photos that have one."""
    positions = []
    for found in progress(list(find_photos(paths)), "Reading positions", "photos"):
        if isinstance(found, InputError):
            raise found
        try:
            positions.append(read_position(found))
        except NoPositionError:
            continue
        except InputError as error:
            log.warning(f"{found}: {error}")
    if not positions:
        raise InputError("none of the photos has a GPS position; name a region instead, such as 'monaco'")
    return positions


def _from_exif(tags: Mapping[int, Any]) -> Position:
    if _letter(tags.get(GPS.GPSStatus)) == "V":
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
    return Position(
        round(-lat if north == "S" else lat, 7),
        round(-lon if east == "W" else lon, 7),
        heading if 0 <= heading <= 360 else None,
        error if 0 < error < math.inf else 0.0,
    )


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
