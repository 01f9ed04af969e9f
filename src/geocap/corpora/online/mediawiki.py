"""Wikipedia and Wikivoyage through the MediaWiki Action API."""

import json
import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any
from urllib.parse import urlencode

from geocap.corpora.dumps import Article
from geocap.support.cache import ReplyCache
from geocap.support.errors import ServiceError
from geocap.support.http import BusyError, Deadline, Http, Reply, retry_after
from geocap.support.strings import one_line

_BASE = {"action": "query", "format": "json", "formatversion": "2", "maxlag": "5", "redirects": "1"}
_DETAILS = {
    "prop": "extracts|pageprops|coordinates|info",
    "ppprop": "disambiguation|wikibase_item",
    "inprop": "url",
    "explaintext": "1",
    "colimit": "max",
}
_OPENINGS = _DETAILS | {"exintro": "1", "exlimit": "max"}
_MAX_CONTINUATIONS = 8
_MAX_QUERY_CHARACTERS = 250
_NOT_IN_TITLES = re.compile(r"[|#<>\[\]{}]")
_HEADING = re.compile(r"^=+ ?([^=\n]*?) ?=+$", re.MULTILINE)
_BACK_MATTER = {"see also", "references", "notes", "external links", "further reading", "go next"}


class Wiki:
    def __init__(self, api_url: str, http: Http, cache: ReplyCache) -> None:
        self._api_url, self._http, self._cache = api_url, http, cache

    def titled(self, titles: Sequence[str], deadline: Deadline) -> list[Article]:
        """The openings of these pages. A title that led to a page by redirect becomes its alias."""
        safe = "|".join(dict.fromkeys(_NOT_IN_TITLES.sub(" ", title) for title in titles))
        return self._articles(_OPENINGS | {"titles": safe}, deadline)

    def search(self, words: str, deadline: Deadline, limit: int = 20) -> list[Article]:
        """The openings of the best hits, in order."""
        search = {
            "generator": "search",
            "gsrsearch": plain_query(words),
            "gsrlimit": str(limit),
            "gsrnamespace": "0",
        }
        return self._articles(_OPENINGS | search, deadline)

    def whole(self, article: Article, deadline: Deadline) -> Article:
        """The API gives only one whole text a request."""
        found = self._articles(_DETAILS | {"titles": article.title}, deadline)
        return replace(article, text=found[0].text) if found else article

    def _articles(self, query: Mapping[str, str], deadline: Deadline) -> list[Article]:
        pages: dict[str, dict[str, Any]] = {}
        redirects: list[Any] = []
        continuation: dict[str, str] = {}
        for _ in range(_MAX_CONTINUATIONS):
            url = f"{self._api_url}?{urlencode({**_BASE, **query, **continuation})}"
            reply = self._cache.get(url, lambda: self._http.fetch(url, deadline, inspect=_lag).body, _parse)  # noqa: B023
            for page in reply.get("query", {}).get("pages", ()):
                pages.setdefault(page["title"], {}).update(page)
            redirects += reply.get("query", {}).get("redirects", ())
            # Once a batch is complete, continuing would only turn to the next page of hits.
            if "batchcomplete" in reply or not (continuation := reply.get("continue", {})):
                break
        ranked = sorted(pages.values(), key=lambda page: page.get("index", 0))
        return [_article(page, redirects) for page in ranked if _is_article(page)]


def plain_query(text: str) -> str:
    """Words only, so that a name cannot act as a search operator such as "insource:" or "!bang"."""
    words = re.findall(r"\w+(?:['’.-]\w+)*", text)
    return " ".join(word.lower() if word in ("OR", "AND", "NOT") else word for word in words)[:_MAX_QUERY_CHARACTERS]


def _lag(reply: Reply) -> None:
    if re.match(rb'\s*\{\s*"error"\s*:\s*\{\s*"code"\s*:\s*"(maxlag|ratelimited)"', reply.body):
        raise BusyError("the wiki is too busy to answer", None, retry_after(reply.headers))


def _parse(content: bytes) -> dict[str, Any]:
    try:
        reply: dict[str, Any] = json.loads(content)
        if "error" in reply:
            raise ServiceError(
                f"the wiki reported {one_line(reply['error']['code'])}: {one_line(reply['error']['info'])}"
            )
        if not all(isinstance(page["title"], str) for page in reply.get("query", {}).get("pages", ())):
            raise TypeError
    except (ValueError, KeyError, TypeError, AttributeError):
        raise ServiceError("the reply is not from a MediaWiki API") from None
    return reply


def _is_article(page: Mapping[str, Any]) -> bool:
    # The value of "disambiguation" is an empty string.
    is_real = not page.keys() & {"missing", "invalid"} and page.get("ns", 0) == 0
    return is_real and "disambiguation" not in page.get("pageprops", {})


def _article(page: Mapping[str, Any], redirects: list[Any]) -> Article:
    points = (point for point in page.get("coordinates", ()) if point.get("globe", "earth") == "earth")
    point: Mapping[str, Any] = next(points, {})
    return Article(
        one_line(page["title"]),
        _prose(page.get("extract", "")),
        one_line(page.get("fullurl", page["title"])),
        # A redirect to a section names a part of the subject, not the subject.
        tuple(r["from"] for r in redirects if r["to"] == page["title"] and "tofragment" not in r),
        lat=point.get("lat"),
        lon=point.get("lon"),
        wikidata=page.get("pageprops", {}).get("wikibase_item"),
    )


def _prose(extract: str) -> str:
    end = next((found.start() for found in _HEADING.finditer(extract) if found[1].lower() in _BACK_MATTER), None)
    return _HEADING.sub("", extract[:end]).strip()
