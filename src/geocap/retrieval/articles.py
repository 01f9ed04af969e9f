"""Encyclopedia articles by name, from the local library and from Wikipedia."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from geocap.corpora.document import Document
from geocap.corpora.dumps import Article
from geocap.corpora.library import Library

if TYPE_CHECKING:
    from geocap.retrieval.online import OnlineSearch


class ArticleFinder:
    def __init__(self, library: Library, lang: str, online: "OnlineSearch | None") -> None:
        self._library, self._lang, self._online = library, lang, online

    def named(self, name: str, nearby: Sequence[str]) -> list[Article]:
        """`nearby` names the town, state and country to search in."""
        found = self._online.find_articles(name, nearby) if self._online else []
        return found + self._in_language(self._library.named(name))

    def mentioning(self, name: str) -> list[Article]:
        """The library's articles on other things that speak of the place."""
        namesakes = {article.title for article in self._library.named(name)}
        return [a for a in self._in_language(self._library.mentioning(name)) if a.title not in namesakes]

    def _in_language(self, articles: list[Article]) -> list[Article]:
        wanted = (None, self._lang, "simple" if self._lang == "en" else None)
        return [article for article in articles if Document("", article.url or "").wiki_language in wanted]
