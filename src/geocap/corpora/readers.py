"""Reading documents from text, Markdown and HTML files."""

import itertools
import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from geocap.corpora.document import MAX_DOCUMENTS, Document, check_total
from geocap.support.errors import InputError
from geocap.support.files import PathLike, content_suffix, files_under, read_bytes, read_text
from geocap.support.progress import log

MAX_DOCUMENT_BYTES = 5 * 2**20

_HTML = {".html", ".htm", ".xhtml"}
_MARKDOWN = {".md", ".markdown"}
_SUFFIXES = {".txt", ".text", *_MARKDOWN, *_HTML}
_WIDEST_WRAP = 132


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
    if suffix in _HTML:
        from geocap.corpora.html import read_page

        return read_page(read_bytes(path, MAX_DOCUMENT_BYTES), str(path))
    text = read_text(path, MAX_DOCUMENT_BYTES)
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
