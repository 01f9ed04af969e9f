"""What a sentence adds to a summary, given where it stands. The further from the spine's lead, the more is asked."""

import math
import re
from collections.abc import Container, Mapping

from geocap.summarizer.analysis.structure import event_year, is_narrative, lead_length, measures_in
from geocap.summarizer.methods.default.appraisal import MAX_BROKEN, Appraisal
from geocap.summarizer.methods.default.draft import REPEATS
from geocap.text.english.discourse import CONTRASTS

# What a sentence must be worth: among the spine's first, in the rest of its lead, and elsewhere.
_NEEDED_AT_THE_TOP, _NEEDED_IN_LEAD, _NEEDED_ELSEWHERE = 0.25, 0.6, 1.2
_TOP_SENTENCES = 5
# With room to spare, another document's opening is nearly as welcome as the spine's own lead.
_NEEDED_AT_ANOTHER_TOP = 0.9
# Elsewhere, once the lead alone could fill the summary.
_NEEDED_AFTER_FULL_LEAD = 1.55
# With no document about the place, its best paragraph is followed to the end.
_NEEDED_IN_PARAGRAPH = -0.5
# What is asked on top of that: in another document, in Simple Wikipedia, in a page on something else,
# and for an event, which would start the history a second time.
_GRAFT, _SIMPLE, _MENTION, _EVENT = 0.1, 0.5, 0.3, 0.8
# A run of sentences reads better than as many picked from here and there.
_CONTINUATION = 0.4
# Without its "However", the sentence before may mislead.
_CONTRAST = 0.5
_CONTRADICTS = re.compile(rf"\b(?:{'|'.join(CONTRASTS)})\b")
# After a gap: the cost of a reference that the judge thought unlikely to dangle, and of a story told in part.
_DANGLING, _BROKEN_STORY = 3.0, 0.3
_USUAL_WORDS = 22
# Whoever asks for four times the usual length wants the details in the spine's later sections too.
_USUAL_LIMIT, _LONG_OVER_USUAL, _NEEDED_AT_LENGTH = 200, 4, 0.0
_MAY_DEFINE = 0.3
_IS_A = re.compile(r"(?:(?! is | was ).)* (?:is|was) an? ")
# What the place is known for is worth this much more, however briefly it is said.
_RENOWN, _HARDLY_ESSENTIAL = 4.0, 0.25
# The content model favours a head count, as every reference has one, but no reader comes for it.
_CENSUS = 0.8


class Placing:
    def __init__(self, appraisal: Appraisal, spine: int, limit: int) -> None:
        self._appraisal, self._spine = appraisal, spine
        passage, start = appraisal.passages[spine], appraisal.passage_numbers.index(spine)
        is_broken = [chance >= MAX_BROKEN for chance in appraisal.chance["broken"][start:]]
        length = lead_length(passage.sentences, is_broken) if passage.is_whole else len(passage.sentences)
        self._lead = range(start, start + length)
        told = [appraisal.sentences[number] for number in self._lead if appraisal.worth[number] > _NEEDED_IN_LEAD]
        self._fullness = min(1, sum(sentence.length for sentence in told) / limit)
        self._leniency = min(1, math.log(max(1, limit / _USUAL_LIMIT), _LONG_OVER_USUAL))
        self._years = [year for sentence in told if (year := event_year(sentence.text)) is not None]
        self.margins = [
            worth - self._needed(number) if worth and self._may_follow(number) else -math.inf
            for number, worth in enumerate(appraisal.worth)
        ]
        """By how much each sentence's worth exceeds what is asked of it."""

    def gain(self, chain: list[int], chosen: Container[int]) -> float:
        appraisal, gain = self._appraisal, 0.0
        for number in chain:
            sentence, margin = appraisal.sentences[number], self.margins[number]
            if appraisal.rank[number] and (number - 1 in chosen or number - 1 in chain):
                margin += _CONTINUATION + _CONTRAST * bool(_CONTRADICTS.search(sentence.text))
            elif not appraisal.needs(number):
                margin -= _DANGLING * appraisal.chance["leans"][number]
                margin -= _BROKEN_STORY * (is_narrative(sentence.text) and not sentence.opens_paragraph)
            # The judge's grades are by the sentence, but a long one holds more of the same.
            gain += (margin - _CENSUS * ("population" in measures_in(sentence.text))) * sentence.length / _USUAL_WORDS
            gain += _RENOWN * max(0, appraisal.chance["essential"][number] - _HARDLY_ESSENTIAL)
        return gain

    def is_outdone(self, number: int, repeats: Mapping[int, float], room: int) -> bool:
        """Whether the lead has this sentence's fact in one that is worth having and fits, which then comes first."""
        rivals = (other for other, chance in repeats.items() if chance >= REPEATS and other in self._lead)
        fitting = (other for other in rivals if self._appraisal.sentences[other].length <= room)
        return number not in self._lead and any(self.margins[other] > 0 for other in fitting)

    def _may_follow(self, number: int) -> bool:
        """Another document's definition would introduce the place again, and Simple Wikipedia retells Wikipedia."""
        passage, spine = self._appraisal.passage(number), self._appraisal.passages[self._spine]
        if passage is spine:
            return True
        is_retold = passage.site == "simple" and spine.site == "wikipedia" and spine.is_whole
        may_define = self._appraisal.chance["opens"][number] >= _MAY_DEFINE
        return not is_retold and not (may_define and _IS_A.match(self._appraisal.sentences[number].text))

    def _needed(self, number: int) -> float:
        if number in self._lead and not self._appraisal.passages[self._spine].is_whole:
            return _NEEDED_IN_PARAGRAPH
        if number in self._lead:
            return _NEEDED_AT_THE_TOP if number in self._lead[:_TOP_SENTENCES] else _NEEDED_IN_LEAD
        appraisal, passage = self._appraisal, self._appraisal.passage(number)
        is_at_a_top = passage.site != "simple" and passage.is_whole and appraisal.rank[number] < 2 * _TOP_SENTENCES
        is_anothers_top = is_at_a_top and appraisal.passage_numbers[number] != self._spine
        least = _NEEDED_AT_ANOTHER_TOP if is_anothers_top else _NEEDED_ELSEWHERE
        needed = least + (_NEEDED_AFTER_FULL_LEAD - least) * self._fullness
        if appraisal.passage_numbers[number] != self._spine and appraisal.passages[self._spine].is_whole:
            needed += _GRAFT + _SIMPLE * (passage.site == "simple") + _MENTION * (not passage.is_whole)
        needed += _EVENT * self._goes_back(appraisal.sentences[number].text)
        if appraisal.passage_numbers[number] == self._spine:
            needed -= (needed - _NEEDED_AT_LENGTH) * self._leniency
        return needed

    def _goes_back(self, text: str) -> bool:
        """Whether it tells of the past after the lead has, without taking the story further."""
        if len(self._years) < 2 or not is_narrative(text):
            return False
        year = event_year(text)
        return year is None or year <= max(self._years)
