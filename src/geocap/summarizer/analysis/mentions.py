"""The part that a place's name plays in a sentence."""

import itertools
import re

from geocap.corpora.names import WORD, WrittenName
from geocap.summarizer.analysis.grammar import INTRODUCTION, first_verb
from geocap.text.english.common import STOP_WORDS
from geocap.text.normalization import name_words

# "The city of Bath", "the historic Bath": the name is still the subject.
_BEFORE_SUBJECT = re.compile(
    r"(?:^|, )(?:Today |Now |In \d+ )?(?:[Tt]he )?(?:[a-z-]+ ){0,2}?"
    r"(?:(?:(?:[A-Z][a-z]+|and) ){0,3}(?i:city|town|village|island|state|republic|"
    r"principality|site|ruins|borough) of )?$"
)
_NOT_A_MODIFIER = re.compile(r"\b(?:in|at|on|near|to|from|by|for|with|like|including|as|and|or|between)\b")


class Name(WrittenName):
    def is_subject_of(self, sentence: str) -> bool:
        for start, end in self.mentions(sentence):
            before = sentence[:start]
            lead_in = _BEFORE_SUBJECT.search(before[-120:])
            if (
                not lead_in
                or _NOT_A_MODIFIER.search(lead_in[0].replace(" and ", " "))
                or self._continues(sentence, end)
            ):
                continue
            opening = before[: len(before) - len(lead_in[0])]
            if not opening:
                return first_verb(before) == len(before)
            # After an introduction ("Built in 1200, X is"), but not as an item in a list or an address.
            is_listed = sentence[end:].startswith((", and", " and", ".")) or opening.count(",") > 1
            if INTRODUCTION.match(opening) and not is_listed and not re.search(r" (?:is|are|was|were|has) ", opening):
                return first_verb(sentence[end:]) < len(sentence) - end
        return False

    def is_owner_in(self, sentence: str) -> bool:
        """ "Quito's old town is…" is not about Quito as a whole."""
        return any(
            sentence[:end].endswith(("'s", "’s")) for _, end in itertools.islice(self.mentions(sentence), 1)
        ) and (not self.core.endswith(("'s", "’s")))


def proper_words(text: str) -> set[str]:
    """The capitalised words inside a sentence or after its first word, folded."""
    found = (word for word in WORD.findall(text)[1:] if word[0].isupper() and len(word) > 2)
    return {word for word in name_words(" ".join(re.sub("['’]s$", "", w) for w in found)) if word not in STOP_WORDS}
