"""The position, heading and GPS error that a photo declares."""

import math
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from PIL.ExifTags import GPS, IFD

from geocap.photos.pictures import find_photos, open_photo
from geocap.support.errors import InputError
from geocap.support.files import PathLike
from geocap.support.progress import log, progress
from geocap.toponyms.position import Position


class NoPositionError(InputError):
    """The photo is readable, but says nothing usable about where it was taken."""

    def __init__(self, cause: str) -> None:
        super().__init__(f"{cause}; give the position with --lat and --lon")


def read_position(path: Path) -> Position:
    with open_photo(path) as image:
        tags = dict(image.getexif().get_ifd(IFD.GPSInfo))
    return _from_exif(tags)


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
    if GPS.GPSLatitude not in tags or GPS.GPSLongitude not in tags:
        raise NoPositionError("no GPS position in the photo")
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
        return float(value)
    except (TypeError, ValueError, ZeroDivisionError):
        return math.nan


def _letter(value: Any) -> str:
    return (value.decode("latin-1") if isinstance(value, bytes) else str(value or "")).strip()[:1].upper()
