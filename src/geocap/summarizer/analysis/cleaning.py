"""Taking out of a sentence what a reader does not miss. Nothing is added, and no qualifier goes."""

import re
from collections.abc import Iterator

from geocap.text.english.discourse import ADDITIONS, CONNECTIVES, OTHER_NAME_OPENERS, QUALIFIERS, QUALIFYING_PHRASES
from geocap.text.normalization import without_brackets
from geocap.text.sentences import CITATION
from geocap.text.tokens import words

_CITATIONS = re.compile(rf" ?{CITATION}(?::\d+)?|(?<=\S)dead link\b")
_PRONUNCIATION = re.compile(r" /[^/\d]{0,40}[ˈˌːəɪʊɒɛɔæʃʒθðŋ][^/\d]{0,40}/")
_BULLET = re.compile(r"^[*•–-] ")
# What a lost pronunciation leaves after the name: "Elm , is a village", "Elm ; also Ulm, is".
_GAP_BEFORE_VERB = re.compile(r"^([^,;]{1,60}?) ?[,;] (?=(?:is|was|are) )")
_GAP_BEFORE_COMMA = re.compile(r"^((?:[A-Z]\S* ){1,6})[,;] (?=[a-z])")
_CONNECTIVE = re.compile(rf"(?:{'|'.join(CONNECTIVES)}) (?=[A-Za-z])")
_INNER_CONNECTIVE = re.compile(r", (?:however|moreover|nevertheless|though),(?= )")
_OTHER_NAMES = re.compile(rf", (?:{'|'.join(OTHER_NAME_OPENERS)})\b[^;]{{3,250}}?,?(?= (?:is|was|are) )")
_COPULA = re.compile(r" (?:is|was|are|were) ")
_ADDITION = re.compile(
    rf"; |, (?=(?:{'|'.join(ADDITIONS)}) )| (?=(?:located|situated|lying|with an?|covering|and (?:is|was|has)) )"
)
_NARROWS = re.compile(r",? with [A-Z]| (?!and )")
_WHERE = re.compile(r" (?:in|on|of|off|near|at|between) [^,]*[A-Z]")
_SUPERLATIVE = re.compile(r"\b(?:\w+est(?<!west)(?<!forest)|most|only|first|last)\b")


def tidy(sentence: str) -> str:
    """Without citation marks, pronunciations and the brackets that only gloss."""
    sentence = without_brackets(_CITATIONS.sub("", sentence), keep=_is_qualifying_aside)
    sentence = re.sub("&?nbsp;", " ", sentence)
    if "/" in sentence:
        sentence = _PRONUNCIATION.sub("", sentence)
    sentence = _GAP_BEFORE_VERB.sub(r"\1 ", _BULLET.sub("", sentence))
    sentence = _GAP_BEFORE_COMMA.sub(lambda found: f"{found[1].rstrip()}, ", sentence).strip()
    return sentence[:-1] if sentence.endswith("..") and not sentence.endswith("...") else sentence


def qualifies(text: str) -> bool:
    return not QUALIFIERS.isdisjoint(words(text)) or any(phrase in text for phrase in QUALIFYING_PHRASES)


def _is_qualifying_aside(aside: str) -> bool:
    # A colon or a quotation mark shows a translation.
    is_conversion = aside.startswith(("approx", "almost")) and any(map(str.isdigit, aside))
    return aside[:1].islower() and qualifies(aside) and not is_conversion and not any(mark in aside for mark in ':"“')


def without_connective(sentence: str) -> str:
    """ "However, the tower stood" becomes "The tower stood"."""
    sentence = _INNER_CONNECTIVE.sub("", sentence)
    if connective := _CONNECTIVE.match(sentence):
        return sentence[connective.end()].upper() + sentence[connective.end() + 1 :]
    return sentence


def without_other_names(definition: str) -> str:
    """ "X, formally titled Y, is a church" becomes "X is a church"."""
    aside = _OTHER_NAMES.search(definition)
    if not aside or _COPULA.search(definition, 0, aside.start()) or re.search(r"known (?:for|to)", aside[0]):
        return definition
    return definition[: aside.start()] + definition[aside.end() :]


def shorter_definitions(definition: str) -> Iterator[str]:
    """ "X is a Y in Z, …" ended early, longest first, wherever what remains says where and is no less true."""
    if not (copula := _COPULA.search(definition)):
        return
    for cut in reversed(list(_ADDITION.finditer(definition, copula.end()))):
        kept, dropped = definition[: cut.start()].rstrip(",;"), definition[cut.end() :]
        said = kept[copula.end() - 1 :]
        # "The largest town, with Elm" and "between A, B, and C" would change their meaning.
        limits_a_rank = _SUPERLATIVE.search(said) and _NARROWS.match(definition, cut.start())
        ends_a_list = cut[0] == ", " and dropped.startswith("and ") and not dropped.startswith(("and is ", "and it"))
        if _WHERE.search(said) and not (limits_a_rank or ends_a_list or qualifies(dropped) or '"' in kept):
            yield f"{kept.removesuffix('.')}."
