"""From photos and positions to finished captions."""

import itertools
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from geocap.captioner.ranker import SHIPPED_RANKER, Ranker
from geocap.captioner.requests import Request
from geocap.captioner.results import Address, Caption, Reference
from geocap.captioner.subjects import UNKNOWN_SUBJECT, Subject, vocabulary
from geocap.captioner.wording import Claim, sentence_case, write_caption
from geocap.captioner.writer import choose_claims
from geocap.photos.gps import NoPositionError, read_position
from geocap.photos.pictures import open_photo, read_picture
from geocap.support.errors import InputError
from geocap.support.files import PathLike
from geocap.support.progress import log
from geocap.support.settings import Settings, home_folder, model_path
from geocap.toponyms.index import PlaceIndex
from geocap.toponyms.position import Position, optional_position
from geocap.toponyms.relations import Viewpoint

if TYPE_CHECKING:
    from PIL.Image import Image

    from geocap.captioner.vision import ImageEncoder
    from geocap.toponyms.overpass import OverpassCells

_BATCH_SIZE = 8
_PICTURE_SIZE = 224


@dataclass
class _Shot:
    """A request, with what has been read from its file."""

    request: Request
    position: Position | None = None
    picture: "Image | None" = None
    subject: Subject | None = None
    error: str | None = None


class Captioner:
    """Holds the place index and the models, for any number of captions."""

    def __init__(self, *, home: PathLike | None = None, place_only: bool = False, online: bool = False) -> None:
        """`online` lets geocap ask Overpass for the map of each photo's 2 km grid cell."""
        self.index = PlaceIndex(home, online=_overpass(home) if online else None)
        self._hint_due = not online
        self._place_only = place_only
        self._ranker = Ranker.load(model_path(SHIPPED_RANKER, home))

    def caption(
        self,
        photo: PathLike | None = None,
        *,
        lat: float | str | None = None,
        lon: float | str | None = None,
        heading: float | None = None,
    ) -> Caption:
        """Caption one photo or position. Raises `InputError` where a batch would give a failed row."""
        position = optional_position(lat, lon)
        if photo is None and position is None:
            raise InputError("there is nothing to caption; give a photo, or lat and lon")
        file = None if photo is None else Path(photo)
        (result,) = self.caption_many([Request(file, position, heading, str(file) if file else None)])
        if result.error:
            raise InputError(result.error)
        return result

    def caption_many(self, requests: Iterable[Request]) -> Iterator[Caption]:
        """One result for each request, in order. A failed one has `error`, and the rest go on."""
        shots = map(self._read, requests)
        while batch := list(itertools.islice(shots, _BATCH_SIZE)):
            pictured = [(shot, shot.picture) for shot in batch if shot.picture]
            if pictured:
                embeddings = self._encoder.embed([picture for _, picture in pictured])
                for (shot, _), embedding in zip(pictured, embeddings, strict=True):
                    shot.subject = vocabulary().subject(embedding)
            yield from map(self._finish, batch)

    @cached_property
    def _encoder(self) -> "ImageEncoder":
        from geocap.captioner.vision import ImageEncoder

        return ImageEncoder()

    def _read(self, request: Request) -> _Shot:
        shot = _Shot(request, error=request.error)
        if shot.error:
            return shot
        file, position = request.file, request.position
        try:
            if file and not self._place_only:
                shot.picture = read_picture(file, _PICTURE_SIZE)
            elif file and position:
                with open_photo(file):
                    pass
            if file and not position:
                position = read_position(file)
            if position and request.heading is not None:
                position = replace(position, heading=request.heading)
            shot.position = position
        except InputError as error:
            shot.error = f"{file}: {error}" if file else str(error)
            if not isinstance(error, NoPositionError):
                shot.picture = None
        return shot

    def _finish(self, shot: _Shot) -> Caption:
        request, subject, position = shot.request, shot.subject, shot.position
        seen = Caption(
            request.id,
            str(request.file) if request.file else None,
            caption=sentence_case(subject.phrase) if subject else None,
            subject=subject.phrase if subject else None,
            keywords=_subject_keywords(subject),
            error=shot.error,
        )
        if position is None:
            return seen
        surroundings = self.index.around(position)
        view = Viewpoint(surroundings, subject.place_types if subject else ())
        claims = choose_claims(view, self._ranker.context(surroundings))
        if self._hint_due and claims and surroundings.neighbourhood.is_gazetteer_only:
            self._hint_due = False
            log.info("Only towns are known here. For streets and landmarks, run 'geocap places add --for PHOTOS'")
        address = _address(view, claims)
        references = tuple(_reference(view, claim) for claim in claims)
        names = [reference.name for reference in references if reference.relation in ("shows", "in", "on", "at")]
        names += [address.sublocation or "", address.city or "", address.state or "", address.country or ""]
        locality = view.locality
        places = [claim.seen.place for claim in claims] + [locality.town, locality.state, locality.country]
        return replace(
            seen,
            lat=position.lat,
            lon=position.lon,
            caption=write_caption(subject, claims) if claims else _nowhere(subject, locality.open_sea),
            references=references,
            address=address,
            keywords=tuple(dict.fromkeys(filter(None, [*seen.keywords, *names]))),
            attribution=tuple(dict.fromkeys(place.credit for place in places if place and place.credit)),
        )


def _overpass(home: PathLike | None) -> "OverpassCells":
    from geocap.toponyms.overpass import OverpassCells

    return OverpassCells(home_folder(home), Settings.load(home))


def _nowhere(subject: Subject | None, open_sea: bool) -> str:
    where = "on the open sea" if open_sea else "far from any mapped place"
    return sentence_case(f"{subject.phrase}, {where}" if subject else where)


def _subject_keywords(subject: Subject | None) -> tuple[str, ...]:
    phrases = (subject.phrase, *subject.broader) if subject and subject != UNKNOWN_SUBJECT else ()
    return tuple(phrase.removeprefix("a ").removeprefix("an ").removeprefix("the ") for phrase in phrases)


def _reference(view: Viewpoint, claim: Claim) -> Reference:
    place, distance_m, bearing_deg = claim.seen
    source_id = view.surroundings.nearest_part_id(place)
    return Reference(
        place.english_name,
        claim.relation,
        place.type,
        source_id,
        round(distance_m, 1),
        round(bearing_deg, 1) % 360,
    )


def _address(view: Viewpoint, claims: list[Claim]) -> Address:
    locality = view.locality
    landmarks = (
        claim.seen.place
        for claim in claims
        if claim.relation in ("shows", "in", "at") and not claim.seen.place.kind.is_a("settlement", "division")
    )
    places = (next(landmarks, locality.district), locality.town, locality.state, locality.country)
    sublocation, city, state, country = (place.english_name if place else None for place in places)
    return Address(sublocation, city, state, country, locality.country.country_code if locality.country else None)
