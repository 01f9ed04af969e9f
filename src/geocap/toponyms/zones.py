"""Private zones: circles in which geocap says nothing finer than the town."""

import json
from dataclasses import dataclass
from typing import Any

from geocap.support.errors import InputError, StoreError, first_line
from geocap.support.files import PathLike, replacing
from geocap.support.settings import home_folder
from geocap.toponyms.geometry import distance_m
from geocap.toponyms.position import Position

_FORMAT_VERSION = 1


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
        try:
            saved: Any = json.loads(self._path.read_bytes()) if self._path.exists() else {"format": 1, "zones": []}
            if saved["format"] > _FORMAT_VERSION:
                raise StoreError(f"{self._path} was written by a newer geocap; upgrade geocap")
            self.zones = [
                Zone(z["name"], float(z["lat"]), float(z["lon"]), float(z["radius_m"])) for z in saved["zones"]
            ]
        except (OSError, ValueError, KeyError, TypeError) as error:
            raise StoreError(
                f"{self._path} is damaged ({first_line(error)}); delete it and add the zones again"
            ) from None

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
            scratch.write_text(json.dumps({"format": _FORMAT_VERSION, "zones": list(map(vars, zones))}, indent=1))
        self.zones = zones
