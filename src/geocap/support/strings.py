"""Making outside text safe to print and easy to compare."""

import re
import unicodedata

from anyascii import anyascii

# Terminal escapes, direction overrides and invisible marks. Joiners stay: some scripts need them.
_UNPRINTABLE = re.compile(
    "[\x00-\x08\x0e-\x1b\x7f-\x84\x86-\x9f\xad\u200b\u200e\u200f\u202a-\u202e\u2066-\u2069\ufeff\ud800-\udfff]"
)
_NOT_ALPHANUMERIC = re.compile(r"[^a-z0-9]+")


def one_line(text: str) -> str:
    """`text` with single spaces and nothing that a terminal would act on."""
    if text.isascii() and text.isprintable():
        return " ".join(text.split())
    if not text.isascii():
        text = unicodedata.normalize("NFC", text)
    return " ".join(_UNPRINTABLE.sub("", text).split())


def ascii_words(text: str) -> list[str]:
    """Words without accents, case or punctuation: "Mary's Café" gives marys, cafe."""
    plain = (text if text.isascii() else anyascii(text)).lower().replace("'", "").replace("&", " and ")
    return [word for word in _NOT_ALPHANUMERIC.split(plain) if word]
