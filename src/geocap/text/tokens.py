"""Words and lemmas. Type models are built and applied with the same analysis."""

import math
import re
from functools import cache, lru_cache
from typing import TYPE_CHECKING

from anyascii import anyascii

from geocap.text.english.common import STOP_WORDS

if TYPE_CHECKING:
    from simplemma import Lemmatizer

_WORD = re.compile(r"[^\W_]+")
# Chinese and Japanese; then Thai, Lao, Tibetan, Burmese and Khmer.
_IDEOGRAPH = re.compile("[\u3040-\u30ff\u3400-\u9fff]")
_UNSPACED_LETTER = re.compile("[\u0e00-\u0fff\u1000-\u109f\u1780-\u17ff]")
_UNSPACED = re.compile(f"{_IDEOGRAPH.pattern}|{_UNSPACED_LETTER.pattern}")
_IDEOGRAPHS_A_WORD = 2
_LETTERS_A_WORD = 5


@cache
def _lemmatizer() -> "Lemmatizer":
    from simplemma import Lemmatizer

    return Lemmatizer(cache_max_size=0)


@cache
def _languages() -> frozenset[str]:
    from simplemma.strategies.dictionaries.dictionary_factory import SUPPORTED_LANGUAGES

    return frozenset(SUPPORTED_LANGUAGES)


@lru_cache(maxsize=2**18)
def lemma(word: str, lang: str = "en") -> str:
    """Lower case and without accents, so that "Güell" and "Guell" are one word."""
    lower = word.lower()
    known = len(lower) > 1 and lower.isalpha() and lang in _languages()
    base = _lemmatizer().lemmatize(lower, lang) if known else lower
    return "".join(_WORD.findall(anyascii(base).lower())) or lower


def words(text: str) -> list[str]:
    return _WORD.findall(text)


def lemmas(text: str, lang: str = "en") -> list[str]:
    found = _WORD.findall(text)
    # One argument keeps the cache's fast path for the usual case.
    return list(map(lemma, found)) if lang == "en" else [lemma(word, lang) for word in found]


@lru_cache(maxsize=2**18)
def _term(word: str) -> str:
    lower, base = word.lower(), lemma(word)
    is_irregular = lower.isascii() and not lower.startswith(base[:-1] if len(base) > 3 else base)
    return lower if is_irregular or lower in STOP_WORDS else base


def terms(text: str) -> list[str]:
    """Like lemmas, but only endings go: "is" and "was" say different things about a place."""
    return list(map(_term, _WORD.findall(text)))


def word_count(text: str) -> int:
    """Words as a word limit counts them. Scripts without spaces go by the usual length of a word."""
    if text.isascii() or not _UNSPACED.search(text):
        return len(text.split())
    ideographs, letters = len(_IDEOGRAPH.findall(text)), len(_UNSPACED_LETTER.findall(text))
    spaced = sum(any(map(str.isalnum, piece)) for piece in _UNSPACED.sub(" ", text).split())
    estimate = spaced + math.ceil(ideographs / _IDEOGRAPHS_A_WORD + letters / _LETTERS_A_WORD)
    return max(estimate, len(text.split()))


def is_in_language(text: str, lang: str) -> bool:
    """Whether most of its lower-case words are in that language's dictionary. True where there is none."""
    from simplemma import is_known

    sample = [word for word in words(text[:5_000]) if word.islower()]
    return lang not in _languages() or sum(is_known(word, lang) for word in sample) >= 0.75 * len(sample)
