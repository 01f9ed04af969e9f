"""Making outside text safe to print and easy to compare."""

import re
import unicodedata
from functools import lru_cache

from anyascii import anyascii

# Terminal escapes, direction overrides and invisible marks. Joiners stay: some scripts need them.
_UNPRINTABLE = re.compile(
    "[\x00-\x08\x0e-\x1b\x7f-\x84\x86-\x9f\xad\u200b\u200e\u200f\u202a-\u202e\u2066-\u2069\ufeff\ud800-\udfff]"
)
_NOT_ALPHANUMERIC = re.compile(r"[^a-z0-9]+")
_SPELLINGS = {"saint": "st", "sankt": "st", "sainte": "ste", "mount": "mt"}


def one_line(text: str) -> str:
    """`text` with single spaces and nothing that a terminal would act on."""
    if text.isascii() and text.isprintable():
        return " ".join(text.split())
    if not text.isascii():
        text = unicodedata.normalize("NFC", text)
    return " ".join(_UNPRINTABLE.sub("", text).split())


def name_words(text: str) -> list[str]:
    """Words without accents, case or punctuation: "Saint Mary's" gives st, marys."""
    plain = (text if text.isascii() else anyascii(text)).lower().replace("'", "").replace("&", " and ")
    return [_SPELLINGS.get(word, word) for word in _NOT_ALPHANUMERIC.split(plain) if word]


@lru_cache(maxsize=2**16)
def name_key(name: str) -> str:
    """The same string for every ordinary way of writing a name."""
    words = name_words(name)
    return " ".join(words[1:] if len(words) > 1 and words[0] == "the" else words)
