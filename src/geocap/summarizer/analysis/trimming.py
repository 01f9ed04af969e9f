"""Shortening a sentence by deleting words. Nothing is ever added or reordered."""

import re

from geocap.summarizer.analysis.grammar import has_main_clause
from geocap.text.normalization import without_brackets
from geocap.text.sentences import CITATION

_CITATIONS = re.compile(rf" ?{CITATION}(?::\d+)?")
_PRONUNCIATION = re.compile(r" /[^/\d]{0,40}[ˈˌːəɪʊɒɛɔæʃʒθðŋ][^/\d]{0,40}/")
_BULLET = re.compile(r"^[*•–-] ")
_STRAY_COMMA = re.compile(r"^((?:[A-Z][\w'’.-]* ){0,5}[A-Z][\w'’.-]*) ?[,;] (?=is |was |are )")
_SPACED_COMMA = re.compile(r"^((?:[A-Z][\w'’.-]* ){0,5}[A-Z][\w'’.-]*) [,;] (?=also |or |\w+ly )")
_CONNECTIVE = re.compile(
    r"(?:(?:However|Moreover|Furthermore|In addition|Additionally|Also|Nevertheless|Nonetheless|In fact|Indeed|"
    r"Meanwhile|Finally|Of course|Besides|Still|In any case|Overall),|But|And|Yet) (?=[A-Za-z])"
)
_INNER_CONNECTIVE = re.compile(r", (?:however|moreover|nevertheless|though),(?= )")
# What follows these adds to the sentence. "But" and "although" are absent: they qualify it.
_ADDITION = re.compile(
    r"; |, (?=(?:which|where|making|including|with|located|situated|lying|and (?:is|was|has|it|its|the|in)|"
    r"as well as|about|approximately|having|giving|covering|featuring|followed|especially|particularly)\b)|"
    r" and (?=(?:is|was|has|it)\b)"
)
_QUALIFICATION = re.compile(r"\b(?:but|although|though|however|except|unless)\b")
_OTHER_NAMES = re.compile(
    r",? (?:also|officially|formally|formerly|commonly|sometimes|often|originally|locally|otherwise|popularly|"
    r"better|known|or|in full)\b[^;]{3,200}?,(?= (?:is|was|are) (?:an?|the|one)\b)"
)
_PARTICIPLE_CLAUSE = re.compile(r" (?=(?:located|situated|lying|that|which) )")
_MIN_WORDS_KEPT = 6


def tidy(sentence: str) -> str:
    """Drop citation marks, pronunciations and whatever stands in brackets."""
    if "(" in sentence or "[" in sentence:
        sentence = without_brackets(_CITATIONS.sub("", sentence))
    # What some extractors leave of a wiki's warning, glued to the word before.
    sentence = re.sub(r"(?<=\S)dead link\b", "", sentence) if "dead link" in sentence else sentence
    if "/" in sentence:
        sentence = _PRONUNCIATION.sub("", sentence)
    sentence = _STRAY_COMMA.sub(r"\1 ", _SPACED_COMMA.sub(r"\1, ", _BULLET.sub("", sentence))).strip()
    return sentence[:-1] if sentence.endswith("..") and not sentence.endswith("...") else sentence


def without_connective(sentence: str) -> str:
    """ "However, the tower stood" becomes "The tower stood"."""
    sentence = _INNER_CONNECTIVE.sub("", sentence)
    if connective := _CONNECTIVE.match(sentence):
        return sentence[connective.end()].upper() + sentence[connective.end() + 1 :]
    return sentence


def without_other_names(definition: str) -> str:
    """ "X, formally titled Y, is a church" becomes "X is a church"."""
    aside = _OTHER_NAMES.search(definition)
    if aside and aside[0].startswith(",") and not has_main_clause(definition[: aside.start()]):
        return definition[: aside.start()] + definition[aside.end() :]
    return definition


def shorter_forms(sentence: str, is_definition: bool = False) -> list[str]:
    """The sentence ended early, wherever what remains is whole and no less true."""
    cuts = list(_ADDITION.finditer(sentence))
    if is_definition:
        cuts += (cut for cut in _PARTICIPLE_CLAUSE.finditer(sentence) if " in " in sentence[: cut.start()])
    forms = []
    for cut in cuts[:6]:
        kept, dropped = sentence[: cut.start()].rstrip(",;"), sentence[cut.end() :]
        balanced = kept.count('"') % 2 == 0 and kept.count("“") == kept.count("”") and ":" not in kept
        whole = kept.count(" ") + 1 >= _MIN_WORDS_KEPT and has_main_clause(kept, strict=True)
        if balanced and whole and "not only" not in kept and not _QUALIFICATION.search(dropped):
            forms.append(f"{kept.removesuffix('.')}.")
    return forms
