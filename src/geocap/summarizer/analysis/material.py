"""A task's documents, analysed step by step and only as far as a method asks."""

from collections.abc import Collection, Sequence
from functools import cached_property

import numpy as np

from geocap.corpora.document import Document
from geocap.object_types.isa import type_in_name
from geocap.object_types.models import TypeModels
from geocap.summarizer.analysis.bigrams import Bigrams, describe_bigrams
from geocap.summarizer.analysis.content import SHIPPED_CONTENT_MODEL, ContentModel
from geocap.summarizer.analysis.mentions import Name
from geocap.summarizer.analysis.sentences import Sentence, in_canonical_order, read_sentences
from geocap.summarizer.analysis.topic import Topic, find_topic, own_name
from geocap.summarizer.tasks import Task
from geocap.text.english.common import STOP_WORDS
from geocap.text.english.names import DEDICATIONS
from geocap.text.tokens import lemma, words
from geocap.toponyms.taxonomy import PlaceType

# Of the count of "the".
_RARE_WORD_SHARE = 4e-4


# A third of English prose is stop words. Headings and lists have fewer, and other languages hardly any.
_MIN_STOP_WORD_SHARE = 0.12
_SAMPLE_CHARACTERS = 5_000


def _may_be_english(document: Document) -> bool:
    sample = words(document.text[:_SAMPLE_CHARACTERS].lower())
    return sum(word in STOP_WORDS for word in sample) >= _MIN_STOP_WORD_SHARE * len(sample)


class Material:
    def __init__(
        self,
        task: Task,
        models: TypeModels,
        content: ContentModel | None = None,
        lang: str = "en",
        nearby: Sequence[str] = (),
    ) -> None:
        """`nearby` names the town, state and country of the task's position."""
        self.task = task
        self.models = models
        self._content = content
        self.lang = lang if lang != "en" or any(map(_may_be_english, task.documents or ())) else "und"
        """ "und" for documents that were taken for English, but are not."""
        self._nearby = nearby

    @cached_property
    def content(self) -> ContentModel:
        return self._content or ContentModel.load(SHIPPED_CONTENT_MODEL)

    @cached_property
    def documents(self) -> list[list[Sentence]]:
        return [read_sentences(document, self.lang) for document in in_canonical_order(self.task.documents or ())]

    @cached_property
    def name(self) -> Name:
        given = Name(self.task.name, self.task.aliases)
        learned = tuple(filter(None, (own_name(sentences, given) for sentences in self.documents)))
        return Name(self.task.name, self.task.aliases + learned) if learned else given

    @cached_property
    def topic(self) -> Topic:
        return find_topic(self.documents, self.name, self.task.type, self._is_distinctive, self._nearby)

    @property
    def _is_distinctive(self) -> bool:
        """Whether a word of the name is rare, even for its type. "Old City Hall" has hundreds of namesakes."""
        numbers = self.models.numbers([lemma(word) for word in self.name.words])
        models = self.models.model(None), self.models.model(type_in_name(self.name.core))
        shares = np.maximum(*(model.unigrams.signature_scores(numbers) for model in models))
        return bool((shares < _RARE_WORD_SHARE).any()) and DEDICATIONS.isdisjoint(self.name.words)

    @property
    def type(self) -> PlaceType | None:
        return self.topic.type or type_in_name(self.name.core)

    def bigrams(self, wanted: Collection[Sentence]) -> Bigrams:
        return describe_bigrams(self.documents, self.topic, self.name, self.models, set(wanted))
