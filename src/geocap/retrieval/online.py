"""Collecting one place's documents from the wikis and the web, under one deadline."""

import threading
from collections.abc import Callable, Sequence
from concurrent.futures import Future
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TypeVar

from geocap.corpora.document import Document
from geocap.corpora.dumps import Article
from geocap.corpora.names import WrittenName, split_qualifier
from geocap.corpora.online.mediawiki import Wiki
from geocap.corpora.online.web import Web, without_mirrors
from geocap.support.cache import ReplyCache
from geocap.support.errors import ServiceError
from geocap.support.http import Deadline, Http
from geocap.support.progress import log
from geocap.support.settings import Settings

T = TypeVar("T")

# So that a stalled Wikipedia leaves the other sources time to answer.
_RESOLVING_SHARE = 0.4
_SEARCH_SHARE = 0.5


@dataclass(frozen=True)
class Services:
    settings: Settings
    wikipedia: Wiki
    wikivoyage: Wiki
    web: Web

    @classmethod
    def connect(cls, home: Path, lang: str) -> "Services":
        settings = Settings.load(home)
        http, cache = Http(settings), ReplyCache(home / "cache" / "replies", settings.cache_days)
        wikis = (
            Wiki(url.replace("{lang}", lang), http, cache) for url in (settings.wikipedia_url, settings.wikivoyage_url)
        )
        return cls(settings, next(wikis), next(wikis), Web(settings, http, cache, lang))


class OnlineSearch:
    """One place's requests. A source that fails is named on stderr, and the others still serve."""

    def __init__(self, services: Services) -> None:
        self._services = services
        self._deadline = Deadline(services.settings.deadline_s)
        self._resolving = Deadline(services.settings.deadline_s * _RESOLVING_SHARE)
        self._openings: set[Article] = set()
        self.failures: dict[str, str] = {}

    def find_articles(self, name: str, nearby: Sequence[str]) -> list[Article]:
        """Wikipedia's pages of this name. The search says which town at most, never where in it."""
        if "Wikipedia" in self.failures:
            return []
        wiki, written = self._services.wikipedia, WrittenName(name)
        search = _with_town(name, nearby)
        jobs = [
            _start(partial(wiki.titled, [name, written.core], self._resolving)),
            _start(partial(wiki.search, search, self._resolving)),
        ]
        found = [article for job in jobs for article in self._result("Wikipedia", job, self._resolving) or ()]
        named = [article for article in found if any(map(written.is_whole, (article.title, *article.aliases)))]
        self._openings.update(named)
        return named

    def documents(self, name: str, own: Sequence[Article], nearby: Sequence[str]) -> list[Document]:
        """`own` are the place's articles, of which only the openings may have been fetched so far."""
        wiki, web = self._services.wikipedia, self._services.web
        core, query = split_qualifier(name)[0], _with_town(name, nearby)
        openings = [article for article in own if article in self._openings]
        wholes = [_start(partial(wiki.whole, article, self._deadline)) for article in openings]
        guide = _start(partial(self._guide, core, query))
        searching = Deadline(self._deadline.left_s * _SEARCH_SHARE)
        addresses = self._result("Web search", _start(partial(web.search, query, searching)), searching) or []
        pages = [_start(partial(web.page, url, self._deadline)) for url in addresses]
        articles = [
            self._result("Wikipedia", job, self._deadline) or a for job, a in zip(wholes, openings, strict=True)
        ]
        originals = [_document(article, "wikipedia") for article in articles]
        originals += [_document(a, "wikivoyage") for a in self._result("Wikivoyage", guide, self._deadline) or ()]
        fetched = (self._result(url, job, self._deadline) for url, job in zip(addresses, pages, strict=True))
        return originals + without_mirrors([page for page in fetched if page], originals)

    def _guide(self, name: str, query: str) -> list[Article]:
        """Wikivoyage's page for the place or, failing that, the page most likely to list it."""
        wiki, written = self._services.wikivoyage, WrittenName(name)
        hits = wiki.search(query, self._deadline, limit=5)
        best = [hit for hit in hits if written.is_whole(hit.title)] or hits
        return [wiki.whole(hit, self._deadline) for hit in best[:1]]

    def _result(self, source: str, job: Future[T], deadline: Deadline) -> T | None:
        try:
            return job.result(deadline.left_s + 0.2)
        except (ServiceError, TimeoutError) as error:
            if source not in self.failures:
                self.failures[source] = str(error) or "no answer in time"
                log.warning(f"{source} failed: {self.failures[source]}")
            return None


def _with_town(name: str, nearby: Sequence[str]) -> str:
    """The name with its qualifier or, lacking one, its town (for a town, its state)."""
    towns = [place for place in nearby[-3:] if place not in name]
    return name if split_qualifier(name)[1] or not towns else f"{name} {towns[0]}"


def _document(article: Article, site: str) -> Document:
    return Document(article.text, article.url or article.title, article.title, site)


def _start(job: Callable[[], T]) -> Future[T]:
    """Runs on a daemon thread: a pool's threads would keep the program waiting for a stalled server."""
    future: Future[T] = Future()

    def run() -> None:
        try:
            future.set_result(job())
        except Exception as error:
            future.set_exception(error)

    threading.Thread(target=run, daemon=True).start()
    return future
