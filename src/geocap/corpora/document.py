"""A document: its text, its source and the credit that it needs."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from urllib.parse import unquote

from geocap.support.errors import InputError

MAX_DOCUMENTS = 2_000
MAX_TOTAL_CHARACTERS = 10_000_000

_WIKI_PAGE = re.compile(r"https?://([a-z-]+)(?:\.m)?\.(wikipedia|wikivoyage)\.org/wiki/([^?#]+)")


@dataclass(frozen=True)
class Document:
    text: str
    """One paragraph a line."""
    source: str
    """Its address or file."""
    title: str | None = None
    site: str | None = None
    """ "wikipedia" or "wikivoyage", for a page that came from one's API or dump under another address."""

    @property
    def wiki(self) -> str | None:
        """ "wikipedia" or "wikivoyage", for their pages."""
        page = _WIKI_PAGE.match(self.source)
        return page[2] if page else self.site

    @property
    def wiki_language(self) -> str | None:
        page = _WIKI_PAGE.match(self.source)
        return page[1] if page else None

    @property
    def heading(self) -> str | None:
        """Its title, or the one in a wiki's address."""
        page = _WIKI_PAGE.match(self.source)
        return self.title or (unquote(page[3]).replace("_", " ") if page else None)

    @property
    def credit(self) -> str:
        """The notice that goes with sentences taken from it."""
        if self.wiki:
            return (
                f'Shortened from {self.wiki.title()}, "{self.heading}", {self.source} '
                "(CC BY-SA 4.0, https://creativecommons.org/licenses/by-sa/4.0/; share alike)"
            )
        if "//whc.unesco.org/" in self.source:
            return f"Shortened from UNESCO World Heritage Centre, {self.source} (CC BY-SA IGO 3.0)"
        return f"From {self.source}"


def check_total(documents: Iterable[Document]) -> None:
    if sum(len(document.text) for document in documents) > MAX_TOTAL_CHARACTERS:
        raise InputError(f"the documents hold over {MAX_TOTAL_CHARACTERS:,} characters; give those about the place")
