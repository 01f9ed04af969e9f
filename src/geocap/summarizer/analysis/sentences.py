"""The sentences of a set of documents, each knowing where it stands."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from geocap.corpora.document import Document
from geocap.summarizer.analysis.trimming import tidy
from geocap.support.lazy import lazy
from geocap.support.strings import one_line
from geocap.text.sentences import split_sentences
from geocap.text.tokens import lemmas, terms, word_count

MAX_SENTENCE_CHARACTERS = 2_000
"""Anything longer is a list or a table that lost its line breaks."""


class Extract(NamedTuple):
    """A sentence as a summary gives it."""

    text: str
    document: Document


@dataclass(eq=False)
class Sentence:
    original: str
    document: Document
    number: int
    """Its position in the document, from 0."""
    paragraph: int
    opens_paragraph: bool
    lang: str

    @lazy
    def text(self) -> str:
        """Without citation marks and brackets."""
        return tidy(self.original)

    @lazy
    def lemmas(self) -> list[str]:
        return lemmas(self.text, self.lang)

    @lazy
    def terms(self) -> list[str]:
        return terms(self.text)

    @lazy
    def length(self) -> int:
        return word_count(self.text)


def extracts_of(sentences: Iterable[Sentence]) -> list[Extract]:
    return [Extract(sentence.text, sentence.document) for sentence in sentences]


def read_sentences(document: Document, lang: str = "en") -> list[Sentence]:
    sentences: list[Sentence] = []
    for paragraph, line in enumerate(filter(None, map(one_line, document.text.splitlines()))):
        for i, text in enumerate(split_sentences(line)):
            if len(text) <= MAX_SENTENCE_CHARACTERS:
                sentences.append(Sentence(text, document, len(sentences), paragraph, i == 0, lang))
    return sentences


def in_canonical_order(documents: Sequence[Document]) -> list[Document]:
    """Each text once, in an order that does not depend on the one they came in."""
    ordered = sorted(documents, key=lambda document: (-len(document.text), document.text, document.source))
    distinct: dict[str, Document] = {}
    for document in ordered:
        distinct.setdefault(document.text, document)
    return list(distinct.values())
