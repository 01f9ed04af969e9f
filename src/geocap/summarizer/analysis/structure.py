"""The dates and figures in sentences, and where an article's lead ends, as extraction seldom keeps its headings."""

import itertools
import re
from collections.abc import Sequence
from functools import lru_cache

from geocap.summarizer.analysis.sentences import Sentence
from geocap.text.english.common import STOP_WORDS
from geocap.text.english.discourse import MEASURES, RECORDS

_MOST_LEAD_PARAGRAPHS = 4
_USUAL_LEAD_WORDS, _LONGEST_LEAD_WORDS = 250, 500
_LONGEST_HEADING_WORDS = 8
# A story that goes back this far has begun again, in the section on history.
_RESTART_YEARS = 100

_PRESENT = re.compile(r"\b(?:is|are|has|have|today|now|remains?)\b")
_PAST = re.compile(r"\b(?:was|were|had|became|began|grew|took|led|[a-z]+ed (?:the|an?|its|to|in))\b")
_DATE = re.compile(
    r"\b(?:(?P<before>\d[\d,]{0,6}) BCE?|(?P<century>\d\d?)(?:st|nd|rd|th)[ -]centur\w+(?P<bc> BC)?|"
    r"(?<![\d,.])(?P<year>1\d{3}|20\d\d|(?:(?<=[Ii]n )|(?<=AD )|(?<=ound ))\d{3})s?(?![,.]\d| (?:m|ft|km|[fm]e+t)))\b"
)
_RECORD = re.compile(rf"\b({'|'.join(RECORDS)})((?: [a-z]+){{1,2}})\b")
_FIGURE_FOR = re.compile(rf"\b({'|'.join(MEASURES)})\b[^.]{{0,40}}?\d|\d[^.]{{0,12}}?\b({'|'.join(MEASURES)})\b")


@lru_cache(maxsize=2**10)
def measures_in(text: str) -> frozenset[str]:
    """What it gives a figure for, such as "population" or "area"."""
    return frozenset(MEASURES[found[1] or found[2]] for found in _FIGURE_FOR.finditer(text))


def records_in(text: str) -> set[str]:
    """ "The largest cargo port" claims "largest cargo" and "largest port"."""
    claims = ((rank, rest.split()) for rank, rest in _RECORD.findall(text))
    return {f"{rank} {word}" for rank, words in claims for word in itertools.takewhile(_is_telling, words)}


def _is_telling(word: str) -> bool:
    return word not in STOP_WORDS


def year_of(text: str) -> int | None:
    """The first year or century that the text gives, negative before Christ."""
    if not (date := _DATE.search(text)):
        return None
    if date["century"]:
        return (int(date["century"]) * 100 - 50) * (-1 if date["bc"] else 1)
    return int(date["year"]) if date["year"] else -int(date["before"].replace(",", ""))


def event_year(text: str) -> int | None:
    """A census or a listing has a year too, but is no part of the story."""
    return None if " is " in text or "population" in text else year_of(text)


def is_narrative(text: str) -> bool:
    """Whether it tells of the past and says nothing of the present."""
    return not _PRESENT.search(text) and bool(_PAST.search(text))


def lead_length(sentences: Sequence[Sentence], is_broken: Sequence[bool]) -> int:
    """How many sentences come before the first heading, or before the history is told over again."""
    words, paragraph_start = 0, 0
    told_to: tuple[int, int] | None = None  # the last dated sentence, and its year
    for number, sentence in enumerate(sentences):
        if sentence.opens_paragraph:
            paragraph_start = number
            is_heading = words > 0 and is_broken[number] and sentence.length <= _LONGEST_HEADING_WORDS
            is_past_the_lead = sentence.paragraph >= _MOST_LEAD_PARAGRAPHS and words > _USUAL_LEAD_WORDS
            if is_heading or is_past_the_lead or words > _LONGEST_LEAD_WORDS:
                return number
        if (year := event_year(sentence.text)) is not None:
            # A date in the first two sentences belongs to the definition, and the history may still be to come.
            if told_to and told_to[0] < paragraph_start and year < told_to[1] - _RESTART_YEARS:
                return paragraph_start
            told_to = (number, year) if number > 1 else None
        words += 0 if is_broken[number] else sentence.length
    return len(sentences)
