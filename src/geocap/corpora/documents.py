"""Documents, and reading them from text, Markdown and HTML files."""

import itertools
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import unquote

from geocap.support.errors import InputError
from geocap.support.files import PathLike, content_suffix, files_under, read_text
from geocap.support.progress import log

MAX_DOCUMENT_BYTES = 5 * 2**20
MAX_DOCUMENTS = 2_000
MAX_TOTAL_CHARACTERS = 10_000_000

_HTML = {".html", ".htm", ".xhtml"}
_MARKDOWN = {".md", ".markdown"}
_SUFFIXES = {".txt", ".text", *_MARKDOWN, *_HTML}
_WIKI_PAGE = re.compile(r"https?://([a-z-]+)(?:\.m)?\.(wikipedia|wikivoyage)\.org/wiki/([^?#]+)")
_WIDEST_WRAP = 132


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


def read_documents(paths: Iterable[PathLike]) -> list[Document]:
    """Files, and the documents under folders. A file that cannot be read is named, and the rest serve."""
    files = list(dict.fromkeys(file for path in paths for file in _files(Path(path))))
    if len(files) > MAX_DOCUMENTS:
        raise InputError(f"{len(files)} documents is more than {MAX_DOCUMENTS}; give those about the place")
    documents, failures = [], []
    for file in files:
        try:
            documents.append(read_document(file))
        except InputError as error:
            failures.append(error)
        check_total(documents)
    for failure in failures[0 if documents else 1 :]:
        log.warning(failure)
    if failures and not documents:
        raise failures[0]
    return documents


def check_total(documents: Iterable[Document]) -> None:
    if sum(len(document.text) for document in documents) > MAX_TOTAL_CHARACTERS:
        raise InputError(f"the documents hold over {MAX_TOTAL_CHARACTERS:,} characters; give those about the place")


def _files(path: Path) -> list[Path]:
    if not path.exists():
        raise InputError(f"{path}: no such file or folder; check the path")
    files = files_under(path, _SUFFIXES) if path.is_dir() else [path]
    if not files:
        raise InputError(f"{path} has no documents in it; give .txt, .md or .html files")
    return files


def read_document(path: Path) -> Document:
    suffix = content_suffix(path)
    if suffix in (".pdf", ".doc", ".docx", ".odt", ".rtf"):
        raise InputError(f"{path} is not text, Markdown or HTML; save it as one of those")
    text = read_text(path, MAX_DOCUMENT_BYTES)
    if suffix in _HTML:
        from geocap.corpora.pages import read_page

        return read_page(text, str(path))
    if suffix in _MARKDOWN:
        return _from_markdown(text, str(path))
    return Document("\n".join(_unwrapped(text.splitlines())), str(path))


def _unwrapped(lines: list[str]) -> Iterator[str]:
    """Joins hard-wrapped lines: those that ended only because the next word would not fit."""
    lines = [line.strip() for line in lines]
    broken = sorted(len(line) for line, below in itertools.pairwise(lines) if line and below[:1].islower())
    if not broken or broken[-1] > _WIDEST_WRAP or sum(len(line) > _WIDEST_WRAP for line in lines) > len(broken):
        yield from lines
        return
    paragraph: list[str] = []
    for line, below in itertools.pairwise([*lines, ""]):
        paragraph.append(line)
        is_full = len(line) + len(below.partition(" ")[0]) >= 0.85 * broken[-1]
        if not (line and below and (is_full or below[0].islower())):
            yield " ".join(paragraph)
            paragraph = []


def _from_markdown(text: str, source: str) -> Document:
    from markdown_it import MarkdownIt

    text = re.sub(r"\A---\r?\n.{0,5000}?\n---\r?\n", "", text, flags=re.DOTALL)
    tokens = MarkdownIt("commonmark").enable("table").parse(text)
    title, paragraphs = None, []
    for opening, inline in itertools.pairwise(tokens):
        pieces = (
            " " if piece.type.endswith("break") else piece.content
            for piece in inline.children or ()
            if piece.type in ("text", "code_inline", "softbreak", "hardbreak")
        )
        if opening.type == "paragraph_open":
            paragraphs.append(re.sub(r"\[\^\w+\](?::.*)?", "", "".join(pieces)))
        elif opening.type == "heading_open" and opening.tag == "h1":
            title = title or "".join(pieces)
    return Document("\n".join(paragraphs), source, title)
