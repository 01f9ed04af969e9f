"""Finding the place and its documents for a task that came with only a name."""

from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from geocap.corpora.document import Document
from geocap.corpora.dumps import Article
from geocap.corpora.library import Library
from geocap.corpora.names import split_qualifier
from geocap.object_types.isa import classify
from geocap.retrieval.resolver import Referent, ToponymResolver, mapped_at, surrounding_names
from geocap.summarizer.tasks import Task
from geocap.support.errors import InputError
from geocap.toponyms.index import PlaceIndex
from geocap.toponyms.place import Place
from geocap.toponyms.taxonomy import TYPES, PlaceType

if TYPE_CHECKING:
    from collections.abc import Sequence

    from geocap.retrieval.online import Services


@dataclass(frozen=True)
class Sourced:
    task: Task
    nearby: tuple[str, ...] = ()
    """The town, state and country around it."""
    mapped: Place | None = None
    failures: tuple[str, ...] = ()


class Sourcing:
    def __init__(self, home: Path, lang: str, offline: bool) -> None:
        self._home, self._lang, self._offline = home, lang, offline
        self._index, self._library = PlaceIndex(home), Library(home)
        self._resolver = ToponymResolver(self._index, self._type_of)

    def placed(self, task: Task) -> Sourced:
        """For a task with its own documents: only what the map adds. Opens no socket."""
        if task.position is None:
            return Sourced(task)
        mapped = mapped_at(self._index, task.name, task.position)
        nearby = tuple(surrounding_names(self._index, task.position))
        return Sourced(replace(task, type=task.type or _tagged_type(mapped)), nearby, mapped)

    def gathered(self, task: Task, mapped: Place | None = None, needs_article: bool = False) -> Sourced:
        from geocap.retrieval.online import Gathering

        online = None if self._offline else Gathering(self._services)

        def find_articles(name: str, nearby: "Sequence[str]") -> list[Article]:
            return (online.find_articles(name, nearby) if online else []) + self._in_language(self._library.named(name))

        try:
            referent = self._resolver.resolve(task.name, find_articles, task.position, mapped)
        except InputError as ambiguity:
            if online and (why := online.failures.get("Wikipedia")):
                raise InputError(f"{ambiguity}, or give --docs; Wikipedia could not decide it ({why})") from None
            raise
        if needs_article and not (referent and referent.articles):
            return Sourced(replace(task, documents=()))
        position = (referent.position if referent else None) or task.position
        nearby = surrounding_names(self._index, position) if position else []
        documents = online.documents(task.name, referent, nearby) if online else []
        sources = {document.source for document in documents}
        documents += [
            document for document in self._from_library(task.name, referent) if document.source not in sources
        ]
        failures = tuple(f"{source}: {why}" for source, why in online.failures.items()) if online else ()
        if referent:
            kind = task.type or _tagged_type(referent.mapped) or (referent.type if self._lang == "en" else None)
            task = replace(task, name=referent.name, aliases=(task.name, *referent.aliases), type=kind)
        # Without an article to go by, a document must itself say that it is about a place here.
        must_be_near = bool(nearby) and not (referent and referent.articles)
        documents = [document for document in documents if not must_be_near or _names_town(document, task, nearby)]
        return Sourced(
            replace(task, documents=tuple(documents)),
            tuple(nearby),
            referent.mapped if referent else None,
            failures,
        )

    @cached_property
    def _services(self) -> "Services":
        from geocap.retrieval.online import Services

        return Services.connect(self._home, self._lang)

    def _type_of(self, article: Article) -> PlaceType | None:
        # The Is-A patterns are English, so an article in another language is given the benefit of the doubt.
        return classify(article.text, article.title) if self._lang == "en" else TYPES["place"]

    def _from_library(self, name: str, referent: Referent | None) -> list[Document]:
        core = split_qualifier(referent.name if referent else name)[0]
        own = list(referent.articles) if referent else []
        namesakes = {article.title for article in self._library.named(core)}
        others = [
            article for article in self._in_language(self._library.mentioning(core)) if article.title not in namesakes
        ]
        return [Document(article.text, article.url or article.title, article.title) for article in own + others]

    def _in_language(self, articles: list[Article]) -> list[Article]:
        wanted = (None, self._lang, "simple" if self._lang == "en" else None)
        return [article for article in articles if Document("", article.url or "").wiki_language in wanted]


def _tagged_type(place: Place | None) -> PlaceType | None:
    """The gazetteer only guesses town or city from a head count, and "landmark" says nothing."""
    is_telling = place and not place.is_from_gazetteer and place.type not in ("place", "landmark", "building")
    return place.kind if place and is_telling else None


def _names_town(document: Document, task: Task, nearby: list[str]) -> bool:
    core = split_qualifier(task.name)[0]
    others = [name for name in nearby if name != core]
    is_small = task.type is None or task.type.is_a("structure", "way", "open land")
    wanted = others[:-2] if is_small and others[:-2] else others[:-1] or others
    return any(name in f"{document.title} {document.text}" for name in wanted)
