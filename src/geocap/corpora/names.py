"""Recognising a place's name in text, however it is accented or spelt."""

import re
from collections.abc import Iterator, Sequence
from functools import cache

from rapidfuzz.distance import OSA

from geocap.text.english.names import LINKING_WORDS
from geocap.text.normalization import name_words
from geocap.toponyms.taxonomy import type_from_word

WORD = re.compile(r"[^\W_]+(?:['’][^\W_]+)*|&")
_QUALIFIER = re.compile(r", | \(")
_LONGER_NAME = re.compile(r"[ -][A-Z]|-[a-z]")
_ENDS_WITH_NAME = re.compile(
    r"(?<=. )[A-Z][a-z]+[ -]$|^(?:New|Old|Little|Port|Mount|Lake|Fort|San|North|South|East|West) $"
)


def split_qualifier(name: str) -> tuple[str, str]:
    """ "Newport, Wales" and "Newport (Wales)" give ("Newport", "Wales")."""
    core, *rest = _QUALIFIER.split(name.strip(), maxsplit=1)
    return core, "".join(rest).rstrip(")")


class WrittenName:
    def __init__(self, name: str, aliases: Sequence[str] = ()) -> None:
        self.core, self.qualifier = split_qualifier(name)
        forms = (_significant(name_words(split_qualifier(form)[0])) for form in (name, *aliases))
        self._forms = sorted({tuple(form) for form in forms if form}, key=lambda form: (-len(form), form))
        self.words = frozenset(word for form in self._forms for word in form)
        self._initials = {word[0] for word in self.words} | {"&"}
        # Without capitals, and often without spaces, such a name can only be found as it is spelt.
        cores = (split_qualifier(form)[0] for form in (name, *aliases))
        caseless = sorted((core for core in cores if core.lower() == core.upper() and not core.isascii()), key=len)
        self._spelling = re.compile("|".join(map(re.escape, reversed(caseless)))) if caseless else None
        self._matching = cache(self._name_words_like)
        self.mentions = cache(lambda text: tuple(self._find(text)))
        """Where the whole name stands in a text."""

    def _find(self, text: str) -> Iterator[tuple[int, int]]:
        if self._spelling and (spans := [found.span() for found in self._spelling.finditer(text)]):
            yield from spans
            return
        if not any(map(self._matching, WORD.findall(text))):
            return
        tokens = [
            (like, token.start(), token.end())
            for token in WORD.finditer(text)
            if token[0].lower() not in LINKING_WORDS and token[0] != "&"
            for like in self._matching(token[0]) or [frozenset()]
        ]
        for i, (like, start, _) in enumerate(tokens):
            for form in self._forms if like and not text[start].islower() else ():
                window = tokens[i : i + len(form)]
                if len(window) == len(form) and all(w in seen[0] for w, seen in zip(form, window, strict=True)):
                    yield start, window[-1][2]
                    break

    def is_in(self, text: str) -> bool:
        """Whether `text` names this place, and not just a longer name that contains it."""
        return any(self._stands_alone(text, *span) for span in self.mentions(text))

    def is_whole(self, title: str) -> bool:
        text = split_qualifier(title)[0].removeprefix("The ")
        return any(span == (0, len(text.rstrip(".!"))) for span in self.mentions(text[:1].upper() + text[1:]))

    def _stands_alone(self, text: str, start: int, end: int) -> bool:
        return not self._continues(text, end) and not _ENDS_WITH_NAME.search(text[max(0, start - 30) : start])

    def _continues(self, text: str, end: int) -> bool:
        return bool(_LONGER_NAME.match(text, end)) and not text[:end].endswith(("'s", "’s"))

    def _name_words_like(self, token: str) -> tuple[frozenset[str], ...]:
        """For each word of the token, the name's words that it may be."""
        if token.isascii() and token[0].lower() not in self._initials:
            return ()
        likes = tuple(frozenset(own for own in self.words if self._is_like(word, own)) for word in name_words(token))
        return likes if any(likes) else ()

    def _is_like(self, word: str, own: str) -> bool:
        if word in (own, f"{own}s") or f"{word}s" == own:
            return True
        # "Parc" is "Park", but "Bolton" is not "Boston": only a word for a type, or a long one, may differ.
        forgiven = len(self.words) > 1 and (len(own) > 7 or type_from_word(own) or type_from_word(word))
        return bool(forgiven) and len(own) > 3 and word[0] == own[0] and OSA.distance(word, own, score_cutoff=1) <= 1


def _significant(words: list[str]) -> list[str]:
    return [word for word in words if word not in LINKING_WORDS]
