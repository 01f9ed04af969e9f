"""What each sentence is worth to a summary, and what it cannot do without."""

import re
from collections import Counter
from dataclasses import replace
from functools import cached_property

from geocap.summarizer.analysis.filters import is_prose
from geocap.summarizer.analysis.judge import Judgements, load_judge
from geocap.summarizer.analysis.material import Material
from geocap.summarizer.analysis.topic import Passage
from geocap.text.english.discourse import ADVICE, BEARINGS

# A fault costs more than an omission, so none of these is above a half.
MAX_BROKEN = 0.5
# Where some figures are surely lost, a doubtful sentence has probably lost one too.
_MAX_BROKEN_IF_DAMAGED, _SURELY_BROKEN, _SEVERAL = 0.2, 0.8, 2
MAX_STRAY = 0.4
_MAX_LOST = 0.3
LEANS, _SURELY_LEANS = 0.12, 0.3
_ALSO_LEANS_ON = 0.3
_SURELY_ON_IT, _DRIFT = 0.35, 0.04
_IN_FIRST_PARAGRAPH = 0.4
_BEARING_WORDS = 3
_ADVICE = re.compile(rf"\b(?i:{'|'.join(ADVICE)})\b(?! [A-Z])")
_INITIALS = re.compile(r"\b(?![IVXL]+\b)[A-Z]{2,4}\b(?![-.$]?\d| [A-Z])")
_WORTH = {"acceptable": 0.6, "good": 1.0, "essential": 1.4}

# Enough for a long article, so that time does not grow with a heap of documents.
_SENTENCES_A_PASSAGE, _SENTENCES = 200, 500
# Beside other pages, Simple Wikipedia seldom gives more than an opening.
_SENTENCES_OF_SIMPLE = 12


class Appraisal:
    """The sentences of the topic's passages, by number."""

    def __init__(self, material: Material, limit: int) -> None:
        self.material = material
        self.passages = _within_reach(material.topic.passages, extra=limit // 20)
        judgements = self.judgements = Judgements(load_judge(), self.passages, material.type)
        self.sentences, self.chance, self.rank = judgements.sentences, judgements.chance, judgements.rank
        self.passage_numbers = judgements.passage
        self._follow_paragraphs()
        self.is_usable = [self._is_usable(number) for number in range(len(self.sentences))]

    def passage(self, number: int) -> Passage:
        return self.passages[self.passage_numbers[number]]

    @cached_property
    def worth(self) -> list[float]:
        """From 0 for trivia to 3 for what the place is known for."""
        chance = self.chance
        return [
            sum(weight * chance[grade][number] for grade, weight in _WORTH.items())
            * (is_usable and (1 - chance["stray"][number]) * (1 - chance["broken"][number]))
            for number, is_usable in enumerate(self.is_usable)
        ]

    def needs(self, number: int) -> list[int] | None:
        """The sentences that must come before this one; None if they are not to be had."""
        antecedents = self._antecedents(number)
        return None if antecedents is None else [*antecedents, *self.judgements.full_names.get(number, ())]

    def _antecedents(self, number: int) -> list[int] | None:
        if self.chance["leans"][number] < LEANS:
            # In a page on something else, only the sentence before shows that this one is still on the place.
            is_tied = self.passage(number).is_whole or self.is_named(number)
            return [] if is_tied else [number - 1] if self.rank[number] else None
        chances = self.judgements.antecedents[number][: self.rank[number]]
        found = [number - back for back, own in enumerate(chances, 1) if own >= min(_ALSO_LEANS_ON, max(chances))]
        if found and all(self.is_usable[earlier] for earlier in found):
            return found
        # A slight doubt is not worth losing the sentence for. It still counts against it.
        return [] if self.chance["leans"][number] < _SURELY_LEANS and self.is_named(number) else None

    def is_named(self, number: int) -> bool:
        return self.material.name.is_in(self.sentences[number].standalone)

    def is_landmark_for_another(self, number: int) -> bool:
        """True of "South of the castle is a farm"."""
        text = self.sentences[number].standalone
        before = (text[:start].lower().split()[-_BEARING_WORDS:] for start, _ in self.material.name.mentions(text))
        return any(not BEARINGS.isdisjoint(words) for words in before)

    def _follow_paragraphs(self) -> None:
        """In a page on something else, a sentence that leans on one about the place is about the place too.

        The judge cannot tell, as it sees only one sentence back and most such sentences are on the page's own subject.
        """
        stray, leans = self.chance["stray"], self.chance["leans"]
        for number in range(len(self.sentences)):
            passage = self.passage(number)
            if passage.is_whole:
                # An article's first paragraph is on its subject, whatever else it names.
                stray[number] *= _IN_FIRST_PARAGRAPH if self.sentences[number].paragraph == 0 else 1
                continue
            if self.is_landmark_for_another(number) and not self.material.name.is_subject_of(
                self.sentences[number].text
            ):
                stray[number] = 1
            elif (
                passage.site != "wikipedia" and self.rank[number] and stray[number - 1] < _SURELY_ON_IT < leans[number]
            ):
                stray[number] = min(stray[number], stray[number - 1] + _DRIFT)

    @cached_property
    def _damaged_passages(self) -> set[int]:
        """Headings and captions are broken in any document, but only an extractor breaks several whole sentences."""
        counts = Counter(
            passage
            for passage, sentence, chance in zip(
                self.passage_numbers, self.sentences, self.chance["broken"], strict=True
            )
            if chance >= _SURELY_BROKEN and " is " in sentence.text and sentence.text.endswith(".")
        )
        return {passage for passage, count in counts.items() if count >= _SEVERAL}

    def _is_usable(self, number: int) -> bool:
        is_damaged = self.passage_numbers[number] in self._damaged_passages
        limits = {"broken": _MAX_BROKEN_IF_DAMAGED if is_damaged else MAX_BROKEN, "stray": MAX_STRAY, "lost": _MAX_LOST}
        is_sound = all(self.chance[fault][number] < limit for fault, limit in limits.items())
        text = self.sentences[number].standalone
        return is_sound and is_prose(text) and not _ADVICE.search(text) and not self._has_strange_initials(text)

    def _has_strange_initials(self, text: str) -> bool:
        """The brackets that explained "the NCT" are gone. "UNESCO" is a word that everyone knows."""
        known, name = load_judge().lexicon, self.material.name
        return any(not known.has(found) and found.lower() not in name.words for found in _INITIALS.findall(text))


def _within_reach(passages: list[Passage], extra: int) -> list[Passage]:
    """Beside a document about the place, a page on something else counts only where the place is its subject."""
    kept, room = [], _SENTENCES + extra
    has_whole = any(passage.is_whole for passage in passages)
    for passage in passages:
        speaks_of_it = (passage.name.is_subject_of(sentence.text) for sentence in passage.sentences)
        if room > 0 and (passage.is_whole or not has_whole or any(speaks_of_it)):
            most = _SENTENCES_OF_SIMPLE if passage.site == "simple" and len(passages) > 1 else _SENTENCES_A_PASSAGE
            kept.append(replace(passage, sentences=passage.sentences[: most + extra]))
            room -= len(kept[-1].sentences)
    return kept
