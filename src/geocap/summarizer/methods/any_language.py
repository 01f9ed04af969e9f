"""The default method outside English, where the judge cannot read: the spine alone, in runs that need no check."""

import itertools

from geocap.summarizer.analysis.filters import is_prose
from geocap.summarizer.analysis.material import Material
from geocap.summarizer.analysis.sentences import Selection, Sentence, selection_of
from geocap.summarizer.analysis.topic import Passage
from geocap.summarizer.results import MAX_TEASER_CHARACTERS

# A name this near the start is likely to be the subject.
_SUBJECT_CHARACTERS = 40


def in_any_language(material: Material, limit: int) -> Selection:
    """After a sentence that is dropped, the thread is taken up at a new paragraph or where the place is named."""
    spine = max(material.topic.passages, key=_merit)
    chosen: list[Sentence] = []
    is_unbroken = False
    for sentence in itertools.dropwhile(lambda s: not (spine.is_whole or _names_it(spine, s)), spine.sentences):
        is_unbroken = is_prose(sentence.text) and (
            is_unbroken or sentence.opens_paragraph or _names_it(spine, sentence)
        )
        if is_unbroken:
            if (limit := limit - sentence.length) < 0:
                break
            chosen.append(sentence)
    first = chosen[0] if chosen and spine.is_whole and _names_it(spine, chosen[0]) else None
    return selection_of(chosen, first.text if first and len(first.text) <= MAX_TEASER_CHARACTERS else None)


def _merit(passage: Passage) -> tuple[bool, bool, int]:
    return passage.is_whole, passage.site == "wikipedia", -passage.rank


def _names_it(passage: Passage, sentence: Sentence) -> bool:
    return any(start < _SUBJECT_CHARACTERS for start, _ in passage.name.mentions(sentence.text))
