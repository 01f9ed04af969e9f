"""Choosing among a map's names for a place one that is in the Latin alphabet. Nothing is transliterated."""

import itertools
import re
from collections.abc import Iterable, Mapping

INTERNATIONAL = "int"
"""The code under which OpenStreetMap's int_name stands among a place's names."""

# Any letter outside the Latin blocks, which take in accents and the ʻokina.
_OTHER_LETTER = re.compile(r"[^\W\d_A-Za-z\u00aa-\u02ff\u1e00-\u1eff]")
_ROMANIZED = re.compile(r"(?i)[-_](latn|rm|pinyin|rr)(?![a-z])")


def is_latin(name: str) -> bool:
    return name.isascii() or not _OTHER_LETTER.search(name)


def latin_name(name: str, names: Mapping[str, str], aliases: Iterable[str]) -> str:
    """The international name, a romanized one, the Latin half of a double name, any other, or else `name`."""
    by_code = sorted(names.items())
    choices = [
        names.get(INTERNATIONAL, ""),
        *(other for code, other in by_code if code.startswith("en-") or _ROMANIZED.search(code)),
        _latin_half(name),
        *aliases,
        *(other for _, other in by_code),
    ]
    return next((choice for choice in choices if is_latin(choice) and any(map(str.isalpha, choice))), name)


def _latin_half(name: str) -> str:
    """Bilingual places are mapped as "local Latin" or "Latin / local". One bare word may be only a brand."""
    words = name.split()
    leading = list(itertools.takewhile(is_latin, words))
    trailing = list(itertools.takewhile(is_latin, reversed(words)))[::-1]
    for run in map(" ".join, (leading, trailing)):
        half = run.strip(" /-()")
        if half[:1].isupper() and not half.isupper() and (" " in half or half != run):
            return half
    return ""
