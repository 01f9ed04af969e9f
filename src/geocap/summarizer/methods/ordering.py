"""Putting chosen sentences in reading order: what and where, then history, features and visiting."""

import enum
import re
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from geocap.summarizer.analysis.dates import year_of
from geocap.summarizer.analysis.discourse import Needs, Statement
from geocap.summarizer.analysis.grammar import is_past_tense


class Choice(NamedTuple):
    statement: Statement
    text: str
    """The statement, perhaps ended early."""


class _Facet(enum.IntEnum):
    SETTING = 0
    HISTORY = 1
    FEATURES = 2
    VISITING = 3


_BEGINNINGS = re.compile(
    r"\b(?:[Ff]ounded|[Ee]stablished|built|created|named|originally|history|inhabited|dates? (?:back|from))\b"
)
_SETTING = re.compile(
    r"(?i)\b(?:located|situated|lies|is (?:in|on|near|midway|between|surrounded by)|neighbou?rs|population|"
    r"inhabitants|residents|capital|seat of|borders|bordered|(?:north|south|east|west) of|"
    r"(?:largest|populous) (?:city|town)|an area of)\b"
)
_VISITING = re.compile(
    r"\b(?:visitors?|visited|touris\w+|open to the public|admission|tours?|accessible|reached|served by|destination)\b"
)


# History with no date comes first if it tells of origins, and otherwise last.
_NO_DATE = 10**6


def arrange(choices: Sequence[Choice]) -> list[Choice] | None:
    """The first choice opens. None if some "it" could not be placed after a sentence about the place."""
    opening, *rest = _blocks(choices)
    arranged = [opening]
    for block in sorted(rest, key=_position):
        # An "it" may move back a little to find the place, but not out of its part of the story.
        facet = _position(block)[0]
        nearest = 0 if facet is not _Facet.HISTORY else len(arranged) - 1
        slots = (i for i in range(len(arranged), nearest, -1) if _fits(block, arranged[i - 1], arranged[i : i + 1]))
        if (slot := next(slots, None)) is None:
            return None
        arranged.insert(slot, block)
    return [choice for block in arranged for choice in block]


def _blocks(choices: Sequence[Choice]) -> list[list[Choice]]:
    """Runs of sentences that must stay together. A predecessor is always chosen before its dependant."""
    blocks: list[list[Choice]] = []
    block_of: dict[Statement | None, list[Choice]] = {}
    for choice in choices:
        statement = choice.statement
        before = block_of.get(statement.predecessor)
        follows = before is not None and statement.needs is Needs.ITS_PREDECESSOR
        block = before if before and follows else []
        if not block:
            blocks.append(block)
        block.append(choice)
        block_of[statement] = block
    return blocks


def _fits(block: list[Choice], before: list[Choice], after: list[list[Choice]]) -> bool:
    return all(
        second[0].statement.needs is not Needs.THE_PLACE or first[-1].statement.is_about_place
        for first, second in zip([before, block], [block, *after], strict=False)
    )


def _position(block: list[Choice]) -> tuple[_Facet, int, int, int]:
    statement, text = block[0]
    facet, year = _facet(text, statement.is_about_place), year_of(text)
    undated = -_NO_DATE if _BEGINNINGS.search(text) else _NO_DATE
    when = (year or statement.era or undated) if facet is _Facet.HISTORY else 0
    return facet, when, statement.passage.rank, statement.sentence.number


@lru_cache(maxsize=256)
def _facet(text: str, is_about_place: bool) -> _Facet:
    is_dated = year_of(text) and not re.search(r"\b(?:is|are)\b", text)
    is_past = is_past_tense(text) or is_dated or (_BEGINNINGS.search(text) and not _SETTING.search(text))
    is_census = re.search("population|people|inhabitants", text) and (year_of(text) or 2000) >= 2000
    if _SETTING.search(text) and (is_census or (not is_past and (is_about_place or "population" in text))):
        return _Facet.SETTING
    if _VISITING.search(text) and not is_past_tense(text):
        return _Facet.VISITING
    return _Facet.HISTORY if is_past else _Facet.FEATURES
