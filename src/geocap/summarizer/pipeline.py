"""From a name and documents to a finished summary."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from geocap.corpora.documents import Document, read_documents
from geocap.object_types.models import SHIPPED_MODELS, load_models
from geocap.summarizer.content import SHIPPED_CONTENT_MODEL, ContentModel
from geocap.summarizer.keywords import keywords
from geocap.summarizer.material import Material
from geocap.summarizer.methods import run_method
from geocap.summarizer.results import METHODS, SourcedSentence, Summary
from geocap.summarizer.tasks import Task
from geocap.support.errors import InputError
from geocap.support.files import PathLike
from geocap.support.settings import model_path
from geocap.support.text import one_line
from geocap.toponyms.position import optional_position
from geocap.toponyms.taxonomy import require_type


class Summarizer:
    """Holds the models, for any number of summaries."""

    def __init__(self, *, home: PathLike | None = None, method: str = "default", words: int = 200) -> None:
        if method not in METHODS:
            raise InputError(f"{method!r} is not a method; choose from {', '.join(METHODS)}")
        self._method, self._words = method, words
        self._types = load_models(model_path(SHIPPED_MODELS, home))
        self._content = ContentModel.load(model_path(SHIPPED_CONTENT_MODEL, home))

    def summarize_many(self, tasks: Iterable[Task]) -> Iterator[Summary]:
        for task in tasks:
            try:
                if task.error:
                    raise InputError(task.error)
                yield self._summarize(task)
            except InputError as error:
                yield Summary(task.id, task.name or None, error=str(error))

    def _summarize(self, task: Task) -> Summary:
        material = Material(task, self._types)
        pieces = run_method(self._method, material, self._content, self._words)
        texts = [text for text, _ in pieces]
        return Summary(
            task.id,
            task.name,
            material.type.name if material.type else None,
            " ".join(texts),
            tuple(SourcedSentence(text, document.source) for text, document in pieces),
            keywords(texts, material),
            tuple(dict.fromkeys(document.credit for _, document in pieces)),
        )
