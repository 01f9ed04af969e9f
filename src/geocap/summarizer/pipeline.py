"""From a name, with or without documents, to a finished summary."""

import itertools
import re
from collections.abc import Iterable, Iterator
from functools import cached_property, partial
from typing import TYPE_CHECKING

from geocap.corpora.document import Document, check_total
from geocap.corpora.readers import read_documents
from geocap.object_types.models import SHIPPED_MODELS, load_models
from geocap.summarizer.analysis.content import SHIPPED_CONTENT_MODEL, ContentModel
from geocap.summarizer.analysis.material import Material
from geocap.summarizer.keywords import keywords
from geocap.summarizer.methods.registry import run_method
from geocap.summarizer.results import METHODS, SourcedSentence, Summary
from geocap.summarizer.tasks import Task
from geocap.support.errors import InputError
from geocap.support.executor import Workers, shards
from geocap.support.files import PathLike
from geocap.support.settings import home_folder, model_path
from geocap.support.strings import one_line
from geocap.text.normalization import name_key
from geocap.toponyms.position import Position, optional_position
from geocap.toponyms.taxonomy import require_type

if TYPE_CHECKING:
    from geocap.retrieval.retriever import Sourced, Sourcing
    from geocap.toponyms.place import Place

MAX_NAME_CHARACTERS = 300

_SHARD = 6
# With fewer, starting processes costs more than they save.
_MANY_SHARDS = 8


class Summarizer:
    """Holds the models, the library and the HTTP client, for any number of summaries."""

    def __init__(
        self,
        *,
        home: PathLike | None = None,
        method: str = "default",
        words: int = 200,
        lang: str = "en",
        offline: bool = False,
    ) -> None:
        if method not in METHODS:
            raise InputError(f"{method!r} is not a method; choose from {', '.join(METHODS)}")
        if not re.fullmatch(r"[a-z]{2,3}(-[a-z]{2,8}){0,2}", lang):
            raise InputError(f"{lang!r} is not a language code; give one such as en, fr or de")
        self._home = home_folder(home)
        self._method, self._words, self._lang, self._offline = method, words, lang, offline
        self._twin = partial(
            Summarizer, home=self._home.absolute(), method=method, words=words, lang=lang, offline=True
        )
        self._types = load_models(model_path(SHIPPED_MODELS, home))
        self._content = ContentModel.load(model_path(SHIPPED_CONTENT_MODEL, home))

    def summarize(
        self,
        name: str,
        docs: PathLike | Iterable[PathLike | Document] | None = None,
        *,
        lat: float | str | None = None,
        lon: float | str | None = None,
        type: str | None = None,
    ) -> Summary:
        """Given `docs`, uses only those. Raises `InputError` where a batch would give a failed row."""
        documents = None
        if docs is not None:
            items = list(docs) if isinstance(docs, Iterable) and not isinstance(docs, str) else [docs]
            documents = [item for item in items if isinstance(item, Document)]
            documents += read_documents(item for item in items if not isinstance(item, Document))
        given = None if documents is None else tuple(documents)
        kind = require_type(type) if type else None
        return self.summarize_task(Task(one_line(name), given, optional_position(lat, lon), kind))

    def summarize_many(self, tasks: Iterable[Task], workers: Workers | None = None) -> Iterator[Summary]:
        """One result for each task, in order. A failed one has `error`, and the rest go on."""
        # Tasks that ask the web stay in this process, one at a time, to keep within the services' limits.
        for asks_web, run in itertools.groupby(
            tasks, lambda task: task.documents is None and not task.error and not self._offline
        ):
            pool, size = (Workers(), 1) if asks_web or workers is None else (workers, _SHARD)
            for summaries in pool.map_with(
                self._twin, _summarize_shard, shards(run, size), own=self, worth_it_from=_MANY_SHARDS
            ):
                yield from summaries

    def summarize_place(self, place: "Place") -> Summary | None:
        """The summary of a mapped place, if an article on that very place is known."""
        task = Task(place.name_in(self._lang), position=Position(place.lat, place.lon), id=place.source_id)
        try:
            sourced = self._sourcing.gathered(task, place, needs_article=True)
            return self._from_documents(sourced.task, sourced.nearby)
        except InputError:
            return None

    def summarize_task(self, task: Task) -> Summary:
        if task.error:
            raise InputError(task.error)
        if not name_key(task.name) or len(task.name) > MAX_NAME_CHARACTERS:
            raise InputError(f"{task.name[:40]!r} is not a place's name; give one such as 'Park Güell'")
        if task.documents is not None:
            placed = self._sourcing.placed(task) if task.position else None
            return self._from_documents(placed.task, placed.nearby) if placed else self._from_documents(task, ())
        sourced = self._sourcing.gathered(task)
        try:
            return self._from_documents(sourced.task, sourced.nearby)
        except InputError:
            if sourced.task.documents and not sourced.mapped:
                raise
            return self._from_map(sourced)

    @cached_property
    def _sourcing(self) -> "Sourcing":
        from geocap.retrieval.retriever import Sourcing

        return Sourcing(self._home, self._lang, self._offline)

    def _from_documents(self, task: Task, nearby: tuple[str, ...]) -> Summary:
        check_total(task.documents or ())
        material = Material(task, self._types, self._lang, nearby)
        pieces = run_method(self._method, material, self._content, self._words)
        texts = [text for text, _ in pieces]
        return Summary(
            task.id,
            task.name,
            material.type.name if material.type else None,
            " ".join(texts),
            tuple(SourcedSentence(text, document.source) for text, document in pieces),
            keywords(texts, material),
            tuple(dict.fromkeys(document.credit for _, document in pieces)),
        )

    def _from_map(self, sourced: "Sourced") -> Summary:
        from geocap.summarizer.map_facts import describe_from_map

        task, place = sourced.task, sourced.mapped
        # Nearly every town has an article, so for a town in the gazetteer a failed source is the real story.
        usable = place and not (sourced.failures and place.is_from_gazetteer)
        facts = describe_from_map(place, sourced.nearby, self._words) if place and usable else []
        if not (place and facts):
            why = f" ({'; '.join(sourced.failures[:3])})" if sourced.failures else ""
            remedy = "add a dump with 'geocap corpora add'" if self._offline else "check the name and the connection"
            raise InputError(f"no documents were found for {task.name!r}{why}; {remedy}, or give some with --docs")
        return Summary(
            task.id,
            task.name,
            place.type,
            " ".join(facts),
            tuple(SourcedSentence(fact, f"map: {place.source_id}") for fact in facts),
            tuple(dict.fromkeys((place.english_name, place.type, *sourced.nearby))),
            (place.credit,) if place.credit else (),
            from_map=True,
        )


def _summarize_shard(summarizer: Summarizer, tasks: list[Task]) -> list[Summary]:
    summaries = []
    for task in tasks:
        try:
            summaries.append(summarizer.summarize_task(task))
        except InputError as error:
            summaries.append(Summary(task.id, task.name or None, error=str(error)))
    return summaries
