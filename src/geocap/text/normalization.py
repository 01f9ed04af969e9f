"""One form for every ordinary way of writing a name, and text without its brackets."""

import re
from collections.abc import Callable
from functools import lru_cache

from geocap.support.strings import ascii_words
from geocap.text.english.names import SHORT_SPELLINGS

_BRACKETED = re.compile(r" ?\([^()]*\)| ?\[[^\[\]]*\]|（[^（）]*）")
_DEEPEST_BRACKETS = 3


def name_words(text: str) -> list[str]:
    """Words without accents, case or punctuation: "Saint Mary's" gives st, marys."""
    return [SHORT_SPELLINGS.get(word, word) for word in ascii_words(text)]


@lru_cache(maxsize=2**16)
def name_key(name: str) -> str:
    """The same string for every ordinary way of writing a name."""
    words = name_words(name)
    return " ".join(words[1:] if len(words) > 1 and words[0] == "the" else words)


def without_brackets(text: str, keep: Callable[[str], bool] = lambda _: False) -> str:
    """Drops whatever stands in round or square brackets, from the inside out, unless `keep` accepts it."""

    def replacement(aside: re.Match[str]) -> str:
        if keep(aside[0].strip()[1:-1]):
            return aside[0]
        # The words on either side must not run together.
        is_before_word = aside.string[aside.end() : aside.end() + 1].isalnum()
        return " " if is_before_word and not aside[0].endswith("）") else ""

    for _ in range(_DEEPEST_BRACKETS if "(" in text or "[" in text or "（" in text else 0):
        text = _BRACKETED.sub(replacement, text)
    return text
