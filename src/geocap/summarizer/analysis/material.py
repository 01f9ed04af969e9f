"""A task's documents, analysed step by step and only as far as a method asks."""

from collections.abc import Sequence
from functools import cached_property

from geocap.object_types.isa import type_in_name
from geocap.object_types.models import TypeModels
from geocap.summarizer.analysis.bigrams import Bigrams, describe_bigrams
from geocap.summarizer.analysis.content import ContentModel
from geocap.summarizer.analysis.discourse import DiscourseAnalyzer, Statement
from geocap.summarizer.analysis.mentions import Name
from geocap.summarizer.analysis.sentences import Sentence, in_canonical_order, read_sentences
from geocap.summarizer.analysis.topic import Topic, find_topic, own_name
from geocap.summarizer.tasks import Task
from geocap.text.tokens import lemma
from geocap.toponyms.taxonomy import PlaceType

# Of the count of "the".
_RARE_WORD_SHARE = 4e-4


class Material:
    def __init__(
        self, task: Task, models: TypeModels, content: ContentModel, lang: str = "en", nearby: Sequence[str] = ()
    ) -> None:
        """`nearby` names the town, state and country of the task's position."""
        self.task = task
        self.models = models
        self.content = content
        self.lang = lang
        self._nearby = nearby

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
        """ "Kyoto Station" has few namesakes; "Old City Hall" has hundreds."""
        words = [lemma(word) for word in self.name.words]
        shares = self.models.model(None).unigrams.signature_scores(self.models.numbers(words))
        return bool((shares < _RARE_WORD_SHARE).any()) and not self.name.words & {
            "st",
            "ste",
            "plaza",
            "christ",
        }

    @property
    def type(self) -> PlaceType | None:
        return self.topic.type or type_in_name(self.name.core)

    @cached_property
    def statements(self) -> list[Statement]:
        passages = self.topic.passages
        heads = {passage.definition.head for passage in passages if passage.definition and passage.is_whole}
        analyzer = DiscourseAnalyzer(self.name, self.type, heads, takes_mentions=not any(p.is_whole for p in passages))
        return [statement for passage in passages for statement in analyzer.statements(passage)]

    @cached_property
    def bigrams(self) -> Bigrams:
        wanted = {statement.sentence for statement in self.statements}
        return describe_bigrams(self.documents, self.topic, self.name, self.models, wanted)
