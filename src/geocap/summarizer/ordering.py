"""Putting chosen sentences in reading order: what and where, then history, features and visiting."""

import enum
import re
from collections.abc import Sequence
from typing import NamedTuple

from geocap.summarizer.discourse import Needs, Statement
from geocap.summarizer.grammar import is_past_tense


class Choice(NamedTuple):
    statement: Statement
    text: str
    """The statement, perhaps ended early."""


class _Facet(enum.IntEnum):
    SETTING = 0
    HISTORY = 1
    FEATURES = 2
    VISITING = 3


_YEAR = re.compile(
    r"\b(?:(1\d{3}|20\d\d)s?\b(?!,\d| (?:m|ft|feet|metres|meters|km)\b)|(\d\d?)(?:st|nd|rd|th)[ -]century)"
)
_ANCIENT = re.compile(
    r"\d (?:BCE?|AD|CE)\b|\bAD \d|\b(?:Romans?|prehistoric|Neolithic|Bronze Age|Iron Age|antiquity)\b"
)
_BEGINNINGS = re.compile(r"\b(?:[Ff]ounded|[Ee]stablished|originally|history|inhabited|dates? (?:back|from))\b")
_SETTING = re.compile(
    r"(?i)\b(?:located|situated|lies|is (?:in|on|near|midway|between|surrounded by)|neighbou?rs|population|"
    r"inhabitants|residents|capital|seat of|borders|bordered|(?:north|south|east|west) of|"
    r"(?:largest|populous) (?:city|town)|an area of)\b"
)
_VISITING = re.compile(
    r"\b(?:visitors?|visited|touris\w+|open to the public|admission|tours?|accessible|reached|served by|destination)\b"
)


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
    facet, year = _facet(statement, text), _year(text)
    # Undated history goes with the last date in its paragraph; with none, it usually tells of origins.
    when = (year or _year_before(statement)) if facet is _Facet.HISTORY else 0
    return facet, when, statement.passage.rank, statement.sentence.number


def _year_before(statement: Statement | None) -> int:
    while statement and not _year(statement.text):
        statement = statement.predecessor
    return (_year(statement.text) or 0) if statement else 0


def _facet(statement: Statement, text: str) -> _Facet:
    is_dated = _year(text) and not re.search(r"\b(?:is|are)\b", text)
    is_past = is_past_tense(text) or is_dated or (_BEGINNINGS.search(text) and not _SETTING.search(text))
    is_census = "population" in text and (_year(text) or 2000) >= 2000
    if _SETTING.search(text) and (is_census or (not is_past and (statement.is_about_place or "population" in text))):
        return _Facet.SETTING
    if _VISITING.search(text) and not is_past_tense(text):
        return _Facet.VISITING
    return _Facet.HISTORY if is_past else _Facet.FEATURES


def _year(text: str) -> int | None:
    if dated := _YEAR.search(text):
        year = int(dated[1]) if dated[1] else int(dated[2]) * 100 - 50
        return -year if re.match(r" BC", text[dated.end() :]) else year
    return 1 if _ANCIENT.search(text) else None
