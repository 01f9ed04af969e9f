"""Running a method by name."""

import itertools

from geocap.corpora.document import Document
from geocap.summarizer.analysis.content import ContentModel
from geocap.summarizer.analysis.filters import is_damaged, is_prose
from geocap.summarizer.analysis.material import Material
from geocap.summarizer.methods import paper
from geocap.summarizer.methods.any_language import in_any_language
from geocap.summarizer.methods.coverage import cover
from geocap.summarizer.methods.default import select
from geocap.support.errors import InputError


class NoBaselineError(InputError):
    """The task lacks the document that this baseline is cut from."""


def run_method(method: str, material: Material, model: ContentModel, limit: int) -> list[tuple[str, Document]]:
    """The summary's sentences, each with its document. Raises `InputError` if the documents allow none."""
    documents, name = material.task.documents or (), material.task.name
    if not any(document.text.strip() for document in documents):
        raise InputError(f"the documents for {name!r} hold no text; give some that describe it")
    if method == "lead":
        return paper.lead(documents, limit)
    if method in ("wikipedia", "first-document"):
        return paper.lead([_baseline_document(material, from_wikipedia=method == "wikipedia")], limit)
    if not material.topic.passages:
        raise InputError(f"no document is about a place named {name!r}; check the name and the documents")
    if material.lang != "en" and method in ("default", "coverage"):
        pieces = [(sentence.text, sentence.document) for sentence in in_any_language(material, limit)]
    elif method == "default":
        pieces = [(text, statement.sentence.document) for statement, text in select(material, model, limit)]
        pieces = pieces or _blurb(material, limit)
    elif method == "coverage":
        pieces = [(sentence.text, sentence.document) for sentence in cover(material, model, limit)]
    else:
        family, _, order = method.partition("-")
        chosen = paper.paper_summary(material, limit, family if order else None, 2 if order == "bigram" else 1)
        pieces = [(sentence.text, sentence.document) for sentence in chosen]
    if not pieces:
        raise InputError(
            f"the documents have no whole sentence about {name!r} within {limit} words; "
            "give a document that describes it, or raise --words"
        )
    return pieces


def _blurb(material: Material, limit: int) -> list[tuple[str, Document]]:
    """A page about the place that only addresses its reader ("Explore a rugged island…") is given as it opens."""
    page = material.topic.passages[0]
    prose = itertools.dropwhile(
        lambda sentence: not is_prose(sentence.text), page.sentences[:8] if page.is_whole else ()
    )
    pieces = []
    for sentence in itertools.takewhile(
        lambda sentence: is_prose(sentence.text) and not is_damaged(sentence.text), prose
    ):
        limit -= sentence.length
        if limit < 0:
            break
        pieces.append((sentence.text, sentence.document))
    return pieces


def _baseline_document(material: Material, from_wikipedia: bool) -> Document:
    for document in material.task.documents or ():
        is_wikipedia = document.wiki == "wikipedia"
        if is_wikipedia == from_wikipedia and (not is_wikipedia or material.name.is_whole(document.heading or "")):
            return document
    wanted = "Wikipedia article" if from_wikipedia else "document from outside Wikipedia"
    raise NoBaselineError(f"there is no {wanted} for {material.task.name!r}; choose another --method")
