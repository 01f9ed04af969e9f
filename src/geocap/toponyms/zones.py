"""Private zones: circles in which geocap says nothing finer than the town."""

import json
from dataclasses import dataclass
from typing import Any

from geocap.support.errors import InputError
from geocap.support.files import PathLike, replacing
from geocap.support.formats import StoredFormat
from geocap.support.settings import home_folder
from geocap.toponyms.geometry import distance_m
from geocap.toponyms.position import Position, parse_position

MAX_RADIUS_M = 100_000

_FORMAT = StoredFormat(1, "delete it and add the zones again")


@dataclass(frozen=True)
class Zone:
    name: str
    lat: float
    lon: float
    radius_m: float


class PrivateZones:
    def __init__(self, home: PathLike | None = None) -> None:
        """A file that cannot be read stops the job: going on would publish what the user meant to hide."""
        self._path = home_folder(home) / "zones.json"
        with _FORMAT.reading(self._path):
            saved: Any = json.loads(self._path.read_bytes()) if self._path.exists() else {"format": 1, "zones": []}
            _FORMAT.check(saved["format"], self._path)
            self.zones = [
                Zone(z["name"], float(z["lat"]), float(z["lon"]), float(z["radius_m"])) for z in saved["zones"]
            ]

    def covers(self, position: Position) -> bool:
        """True also if the declared GPS error could put the photo inside."""
        error = min(position.error_m, 1_000)
        return any(distance_m(position.lat, position.lon, z.lat, z.lon) <= z.radius_m + error for z in self.zones)

    def add(self, zone: Zone) -> None:
        self._save([other for other in self.zones if other.name != zone.name] + [zone])

    def remove(self, name: str) -> None:
        if all(zone.name != name for zone in self.zones):
            raise InputError(f"there is no zone named {name!r}; see 'geocap zones list'")
        self._save([zone for zone in self.zones if zone.name != name])

    def _save(self, zones: list[Zone]) -> None:
        with replacing(self._path) as scratch:
            scratch.write_text(json.dumps({"format": _FORMAT.version, "zones": list(map(vars, zones))}, indent=1))
        self.zones = zones


def add_zone(
    name: str, lat: float | str, lon: float | str, radius_m: float = 300, *, home: PathLike | None = None
) -> Zone:
    """Declare a private zone, or replace the one of this name."""
    if not 1 <= radius_m <= MAX_RADIUS_M:
        raise InputError(f"a zone's radius is 1 to {MAX_RADIUS_M:,} metres, not {radius_m}")
    centre = parse_position(lat, lon)
    zone = Zone(name, centre.lat, centre.lon, radius_m)
    PrivateZones(home).add(zone)
    return zone


def list_zones(*, home: PathLike | None = None) -> list[Zone]:
    return PrivateZones(home).zones


def remove_zone(name: str, *, home: PathLike | None = None) -> None:
    PrivateZones(home).remove(name)
