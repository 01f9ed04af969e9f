"""The part that a place's name plays in a sentence."""

import re

from geocap.corpora.names import WORD, WrittenName
from geocap.text.english.common import STOP_WORDS
from geocap.text.english.discourse import COPULAS
from geocap.text.normalization import name_words
from geocap.toponyms.taxonomy import type_from_word

# "The historic" in "The historic Bath is…".
_MOST_MODIFIERS = 3


class Name(WrittenName):
    def is_subject_of(self, sentence: str) -> bool:
        """Whether the name opens the sentence, or follows an introduction such as "Built in 1200,"."""
        for start, end in self.mentions(sentence):
            introduction, _, lead_in = sentence[:start].rpartition(", ")
            is_listed = introduction and sentence[end:].startswith((", and", " and", "."))
            is_main_clause = "," not in introduction and COPULAS.isdisjoint(introduction.split())
            if is_main_clause and _only_modifies(lead_in.split()) and not (is_listed or self._continues(sentence, end)):
                return True
        return False


def _only_modifies(words: list[str]) -> bool:
    """True of "the historic" and "the ancient city of"; false of "a view of" and "Trains leave"."""
    if words[-1:] == ["of"]:
        return len(words) <= 2 * _MOST_MODIFIERS and words[0].lower() == "the" and bool(type_from_word(words[-2]))
    rest = words[1:] if words[:1] in (["The"], ["the"], ["Today"]) else words
    return len(rest) < _MOST_MODIFIERS and all(word.islower() and word not in STOP_WORDS for word in rest)


def proper_words(text: str) -> set[str]:
    """The capitalised words inside a sentence or after its first word, folded."""
    found = (word for word in WORD.findall(text)[1:] if word[0].isupper() and len(word) > 2)
    return {word for word in name_words(" ".join(re.sub("['’]s$", "", w) for w in found)) if word not in STOP_WORDS}
