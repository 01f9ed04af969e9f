"""Splitting prose into sentences."""

import re
from collections.abc import Iterator

from geocap.text.english.punctuation import ABBREVIATIONS, SENTENCE_OPENERS

CITATION = r"\[(?:\d{1,3}|[a-z]|(?:note|nb|n) ?\d{1,3}|[a-z ]{3,25}(?:needed|\?)|edit)\]"

# Extraction often drops the space between two paragraphs.
_RUN_ON = r"(?<=[a-z0-9)]{2}\.)(?=[A-Z][a-z]+ )"
_BOUNDARY = re.compile(rf"[.!?…。][\"'”’)»]{{0,3}}(?: ?{CITATION}){{0,12}}(?: +|(?<=[。\]])|{_RUN_ON})(?=\S)")
_LAST_WORD = re.compile(r"[\w.]*$")
_NEXT_WORD = re.compile(r"[\"'“‘(«¿¡]{0,3}(\w{0,30})(\.?)")
_INITIALS = re.compile(r"(?:[^\W\d]{1,2}\.)*[^\W\d]")
_BRACKET_REACH = 150


def split_sentences(paragraph: str) -> Iterator[str]:
    """The sentences of one paragraph, unchanged. Time is linear in its length."""
    start = 0
    for boundary in _BOUNDARY.finditer(paragraph):
        if _ends_sentence(paragraph, start, boundary.start(), boundary.end()):
            yield paragraph[start : boundary.end()].strip()
            start = boundary.end()
    if rest := paragraph[start:].strip():
        yield rest


def _ends_sentence(text: str, start: int, mark: int, after: int) -> bool:
    following = _NEXT_WORD.match(text, after)
    word, has_stop = (following[1], following[2]) if following else ("", "")
    if not word or word[0].islower():
        return False
    before = text[max(start, after - _BRACKET_REACH) : after]
    if before.rfind("(") > before.rfind(")") and ")" in text[after : after + _BRACKET_REACH]:
        return False
    if text[mark] != "." or text[mark + 1] in "\"'”’)»[":
        return True
    last = _LAST_WORD.findall(text[max(start, mark - 12) : mark].rpartition(" ")[2])[0]
    is_unit = last in ("m", "ft") and text[max(0, mark - len(last) - 2)].isdigit()
    if not is_unit and (last.lower() in ABBREVIATIONS or _INITIALS.fullmatch(last)):
        return word.lower() in SENTENCE_OPENERS and not (has_stop and len(word) == 1)
    return True
