"""The baselines of Aker and Gaizauskas (section 6): documents as they are, cut at the limit."""

from collections.abc import Iterable

from geocap.corpora.document import Document
from geocap.summarizer.analysis.material import Material
from geocap.summarizer.analysis.sentences import Extract, Selection, read_sentences
from geocap.support.errors import ErrorKind, InputError
from geocap.text.tokens import word_count


def lead(material: Material, limit: int) -> Selection:
    return _cut(material.task.documents or (), limit)


def wikipedia(material: Material, limit: int) -> Selection:
    for document in material.task.documents or ():
        if document.wiki == "wikipedia" and material.name.is_whole(document.heading or ""):
            return _cut([document], limit)
    raise _lacking("Wikipedia article", material)


def first_document(material: Material, limit: int) -> Selection:
    for document in material.task.documents or ():
        if document.wiki != "wikipedia":
            return _cut([document], limit)
    raise _lacking("document from outside Wikipedia", material)


def _lacking(wanted: str, material: Material) -> InputError:
    message = f"there is no {wanted} for {material.task.name!r}; choose another method"
    return InputError(message, kind=ErrorKind.NO_BASELINE)


def _cut(documents: Iterable[Document], limit: int) -> Selection:
    extracts: list[Extract] = []
    for document in documents:
        for sentence in read_sentences(document):
            if limit <= 0:
                return Selection(extracts)
            extracts.append(Extract(" ".join(sentence.original.split()[:limit]), document))
            limit -= word_count(sentence.original)
    return Selection(extracts)
