"""Regional extracts from Geofabrik. Which region covers a photo is worked out here, not by asking."""

import difflib
import json
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import shapely

from geocap.support.cache import ReplyCache
from geocap.support.downloads import download_checked, locate_file
from geocap.support.errors import InputError, ServiceError
from geocap.support.http import Deadline, Http
from geocap.support.settings import Settings
from geocap.support.strings import ascii_words, one_line
from geocap.text.normalization import name_key
from geocap.toponyms.index import PlaceIndex
from geocap.toponyms.position import Position
from geocap.toponyms.stored_map import MapInfo

_MAX_INDEX_BYTES = 64 * 2**20


@dataclass(frozen=True, eq=False)
class Region:
    id: str
    name: str
    url: str
    outline: shapely.Geometry | None


class Geofabrik:
    def __init__(self, index: PlaceIndex, settings: Settings) -> None:
        self._index, self._settings = index, settings
        self._http = Http(settings)

    def region(self, name: str) -> Region:
        key = name_key(name)
        by_id = [region for region in self._regions if region.id == name.lower()]
        named = by_id or [r for r in self._regions if key in (name_key(r.name), name_key(r.id.rpartition("/")[2]))]
        if len(named) == 1:
            return named[0]
        if named:
            raise InputError(f"{name!r} names several regions; choose {' or '.join(region.id for region in named)}")
        close = difflib.get_close_matches(name.lower(), [region.id for region in self._regions])
        remedy = f"try {' or '.join(close)}" if close else "let geocap find the regions of your photos"
        raise InputError(f"{name!r} is neither a file nor a Geofabrik region; {remedy}")

    def covering(self, positions: Iterable[Position]) -> Counter[Region | None]:
        """How many of the positions each smallest region covers; None counts those in no region."""
        outlined = sorted((r for r in self._regions if r.outline), key=lambda region: shapely.area(region.outline))
        tree = shapely.STRtree([region.outline for region in outlined])
        found = (tree.query(shapely.Point(position.lon, position.lat), "intersects") for position in positions)
        return Counter(outlined[numbers.min()] if len(numbers) else None for numbers in found)

    def size(self, region: Region) -> int | None:
        return locate_file(self._http, region.url)[1]

    def add(self, region: Region) -> MapInfo:
        file = self._index.home / "downloads" / f"{'-'.join(ascii_words(region.id))}.osm.pbf"
        download_checked(self._http, region.url, file)
        try:
            return self._index.add(file, origin=region.url)
        finally:
            file.unlink()

    @cached_property
    def _regions(self) -> list[Region]:
        url = self._settings.geofabrik_url
        cache = ReplyCache(self._index.home / "cache" / "replies", self._settings.cache_days)
        try:
            return cache.get(url, lambda: self._http.fetch(url, Deadline(120), limit=_MAX_INDEX_BYTES).body, _parse)
        except ServiceError as error:
            raise ServiceError(f"no list of regions: {error}; check the connection, or add a downloaded file") from None


def _parse(content: bytes) -> list[Region]:
    try:
        return [_region(feature) for feature in json.loads(content)["features"] if _has_extract(feature)]
    except (ValueError, KeyError, TypeError, AttributeError, shapely.errors.ShapelyError):
        raise ServiceError("the reply is not Geofabrik's index") from None


def _has_extract(feature: Any) -> bool:
    return "pbf" in feature["properties"].get("urls", {})


def _region(feature: Any) -> Region:
    about, outline = feature["properties"], feature.get("geometry")
    shape = shapely.make_valid(shapely.geometry.shape(outline)) if outline else None
    return Region(one_line(about["id"]), one_line(about["name"]), about["urls"]["pbf"], shape)
