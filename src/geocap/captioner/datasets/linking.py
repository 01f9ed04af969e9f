"""Finding the names of nearby places in a caption that a person wrote."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from geocap.text.normalization import name_words
from geocap.toponyms.place import Place

_TOKEN = re.compile(r"\w+(?:['’]\w+)*|[^\w\s]")
_MAX_NAME_TOKENS = 12
_COMPASS = re.compile(r"\b(?:(north|south)[ -]*(east|west)?|(east|west)) of$")
_PHRASES = {word: word for word in ("near", "in", "on", "along", "at", "across")} | {
    ",": "in", "close to": "near", "near to": "near", "outside": "near", "beside": "at", "by": "at",
    "next to": "at", "alongside": "along", "over": "across",
}  # fmt: skip


class Mention(NamedTuple):
    start: int
    end: int
    """Token positions."""
    place: int
    """Its position among the places given."""


def tokenize(caption: str) -> list[str]:
    return _TOKEN.findall(caption)


def relation_before(tokens: Sequence[str], start: int) -> str | None:
    """The spatial expression that leads up to the name at `start`. A bare comma counts as "in"."""
    before = " ".join(tokens[max(0, start - 6) : start]).lower().removesuffix(" the")
    if compass := _COMPASS.search(before):
        return "-".join(filter(None, compass.groups())) + " of"
    return next((relation for phrase, relation in _PHRASES.items() if f" {before}".endswith(f" {phrase}")), None)


def link_names(tokens: Sequence[str], places: Sequence[Place]) -> list[Mention]:
    """The longest capitalised matches, left to right. Of two namesakes, the earlier place is taken."""
    numbers: dict[str, int] = {}
    for number, place in enumerate(places):
        for key in place.keys:
            numbers.setdefault(key, number)
    words = [name_words(token) for token in tokens]
    mentions: list[Mention] = []
    start = 0
    while start < len(tokens):
        mention = _longest_at(start, tokens, words, numbers) if tokens[start][0].isupper() else None
        if mention:
            mentions.append(mention)
        start = mention.end if mention else start + 1
    return mentions


def _longest_at(start: int, tokens: Sequence[str], words: list[list[str]], numbers: dict[str, int]) -> Mention | None:
    longest, so_far = None, []
    for end in range(start, min(len(tokens), start + _MAX_NAME_TOKENS)):
        if not words[end] and tokens[end] not in "-.'’":
            break
        so_far += words[end]
        key = " ".join(so_far)
        possessive = tokens[end].endswith(("'s", "’s"))
        number = numbers.get(key, numbers.get(key[:-1]) if possessive else None)
        if words[end] and number is not None:
            longest = Mention(start, end + 1, number)
    return longest
