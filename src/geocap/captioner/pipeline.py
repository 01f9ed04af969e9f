"""From photos and positions to finished captions."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from geocap.captioner.fields import in_private_zone, of_subject, placed
from geocap.captioner.models.generator import NO_PICTURE, CaptionGenerator, Situation
from geocap.captioner.models.ranker import SHIPPED_RANKER, Ranker
from geocap.captioner.models.store import SHIPPED_MODEL
from geocap.captioner.realization import Claim
from geocap.captioner.requests import Request
from geocap.captioner.results import Caption
from geocap.captioner.subject.recognizer import PreparedPicture, SubjectRecognizer
from geocap.captioner.subject.vocabulary import PICTURE_SIZE, Subject
from geocap.photos.gps import NoPositionError, read_position
from geocap.photos.pictures import check_photo, read_picture
from geocap.support.errors import Failure, InputError
from geocap.support.executor import Workers, on_threads, shards
from geocap.support.files import PathLike
from geocap.support.progress import log
from geocap.support.settings import Settings, home_folder, model_path
from geocap.toponyms.index import PlaceIndex
from geocap.toponyms.position import Position, optional_position
from geocap.toponyms.relations import Viewpoint
from geocap.toponyms.zones import PrivateZones

if TYPE_CHECKING:
    from geocap.photos.tracks import Track

_PICTURE_BATCH = 8
_PLACE_BATCH = 64
# With fewer, starting processes costs more than they save.
_MANY_SHARDS = 8


class Captioned(NamedTuple):
    """A caption with the places behind it."""

    caption: Caption
    view: Viewpoint | None = None
    claims: tuple[Claim, ...] = ()

    @property
    def lacks_map(self) -> bool:
        return bool(self.claims and self.view and self.view.surroundings.neighbourhood.is_gazetteer_only)


@dataclass
class _Shot:
    """A request, with what has been read from its file."""

    request: Request
    position: Position | None = None
    glance: PreparedPicture | None = None
    subject: Subject | None = None
    failure: Failure | None = None


class Captioner:
    """Holds the place index and the models, for any number of captions."""

    def __init__(
        self,
        *,
        home: PathLike | None = None,
        place_only: bool = False,
        online: bool = False,
        model: PathLike | None = None,
        lang: str = "en",
        house_names: bool = False,
        track: "Track | None" = None,
    ) -> None:
        """`online` lets geocap ask Overpass for the map of each photo's 2 km grid cell, except in private zones."""
        self.index = self._asking_index = PlaceIndex(home)
        if online:
            from geocap.toponyms.remote.overpass import OverpassCells

            self._asking_index = PlaceIndex(home, online=OverpassCells(self.index.home, Settings.load(home)))
        self._zones, self._recognizer = PrivateZones(home), SubjectRecognizer(home_folder(home))
        self._ranker = Ranker.load(model_path(SHIPPED_RANKER, home))
        self._generator = CaptionGenerator(Path(model) if model else SHIPPED_MODEL, house_names=house_names)
        self._place_only = place_only or self._generator.writes_its_own_subject
        self._batch_size = _PLACE_BATCH if self._place_only else _PICTURE_BATCH
        self._lang, self._track, self._hint_due = lang, track, not online
        self._online = online
        options = {"place_only": place_only, "model": model and Path(model).absolute(), "lang": lang, "track": track}
        self._twin = partial(
            Captioner, home=self.index.home.absolute(), house_names=house_names, **dict[str, Any](options)
        )

    def caption(
        self,
        photo: PathLike | None = None,
        *,
        lat: float | str | None = None,
        lon: float | str | None = None,
        heading: float | None = None,
    ) -> Caption:
        """Caption one photo or position. Raises `InputError` where a batch would give a failed row."""
        (result,) = self.caption_many([single_request(photo, lat, lon, heading)])
        if result.error:
            raise InputError(result.error, kind=result.error_kind)
        return result

    def caption_many(self, requests: Iterable[Request], workers: Workers | None = None) -> Iterator[Caption]:
        """One result for each request, in order. A failed one has `error`, and the rest go on."""
        # Overpass forbids parallel requests, and the picture model already uses every core.
        if workers is None or self._online or not (self._place_only or workers.cluster):
            workers = Workers()
        batches = shards(requests, self._batch_size)
        for captions, lacks_map in workers.map_with(
            self._twin, _caption_shard, batches, own=self, worth_it_from=_MANY_SHARDS if self._place_only else 2
        ):
            self.hint_once(lacks_map)
            yield from captions

    def captioned(self, requests: Iterable[Request]) -> Iterator[Captioned]:
        for asked in shards(requests, self._batch_size):
            batch = list((map if self._place_only else on_threads)(self._read, asked))
            seen = [shot for shot in batch if shot.glance]
            for shot, subject in zip(
                seen, self._recognizer.subjects([s.glance for s in seen if s.glance]), strict=True
            ):
                shot.subject = subject
            yield from self._finish(batch)

    def hint_once(self, lacks_map: bool) -> None:
        if lacks_map and self._hint_due:
            self._hint_due = False
            log.info("Only towns are known here. For streets and landmarks, add a map", extra={"about": "towns_only"})

    def _read(self, request: Request) -> _Shot:
        shot, file, position = _Shot(request), request.path, request.position
        if request.error:
            return _Shot(request, failure=InputError(request.error).as_failure())
        try:
            if self._generator.needs_picture:
                if file is None:
                    raise InputError(NO_PICTURE)
                read_picture(file, PICTURE_SIZE)
            elif file and not self._place_only:
                shot.glance = self._recognizer.glance(file)
            elif file and position:
                check_photo(file)
            if file and not position:
                position = read_position(file, self._track.position_at if self._track else None)
            has_heading = position and request.heading is not None
            shot.position = replace(position, heading=request.heading) if position and has_heading else position
        except InputError as error:
            shot.failure = error.as_failure(request.file)
            shot.glance = shot.glance if isinstance(error, NoPositionError) else None
        return shot

    def _finish(self, batch: list[_Shot]) -> Iterator[Captioned]:
        private = {i for i, shot in enumerate(batch) if shot.position and self._zones.covers(shot.position)}
        situations = {
            i: self._situation(shot, shot.position, i in private) for i, shot in enumerate(batch) if shot.position
        }
        public = [i for i in situations if i not in private]
        written = dict(zip(public, self._generator.write([situations[i] for i in public]), strict=True))
        written |= {i: in_private_zone(situations[i]) for i in private}
        for i, shot in enumerate(batch):
            file = shot.request.file
            caption = of_subject(Caption(shot.request.id, str(file) if file else None), shot.subject)
            caption = replace(caption, **shot.failure) if shot.failure else caption
            if i in situations:
                caption = placed(caption, situations[i], written[i], i in private)
                yield Captioned(caption, None if i in private else situations[i].view, tuple(written[i].claims))
            else:
                yield Captioned(caption)

    def _situation(self, shot: _Shot, position: Position, is_private: bool) -> Situation:
        surroundings = (self.index if is_private else self._asking_index).around(position)
        view = Viewpoint(surroundings, shot.subject.place_types if shot.subject else ())
        return Situation(view, self._ranker.context(surroundings), shot.subject, shot.request.path, self._lang)


def _caption_shard(captioner: Captioner, requests: list[Request]) -> tuple[list[Caption], bool]:
    results = [(captioned.caption, captioned.lacks_map) for captioned in captioner.captioned(requests)]
    return [caption for caption, _ in results], any(lacks_map for _, lacks_map in results)


def single_request(photo: PathLike | None, lat: object, lon: object, heading: float | None) -> Request:
    position = optional_position(lat, lon)
    if photo is None and position is None:
        raise InputError("there is nothing to caption; give a photo, or lat and lon")
    return Request(None if photo is None else Path(photo), position, heading, None if photo is None else str(photo))
