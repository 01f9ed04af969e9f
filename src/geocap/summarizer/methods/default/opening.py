"""The first sentence, which says what and where the place is."""

from dataclasses import replace
from typing import NamedTuple

from geocap.object_types.isa import define
from geocap.summarizer.analysis.cleaning import shorter_definitions, without_other_names
from geocap.summarizer.analysis.filters import is_prose
from geocap.summarizer.analysis.judge import Judgements, load_judge
from geocap.summarizer.methods.default.appraisal import MAX_BROKEN, Appraisal

_DEFINES = 0.5

_MOST_TRIED = 4
_STANDS_ALONE = 0.5
_IS_SUBJECT = _SURELY_ON_IT = 0.2
# What the spine's own opening is worth beside a better one from elsewhere.
_OWN_BONUS = 0.25
# A definition further down introduces something else, or repeats the first.
_EARLY = 6


class Opening(NamedTuple):
    number: int
    forms: list[str]
    """Its sound wordings, longest first."""
    defines: bool


def openings(appraisal: Appraisal, spine: int) -> list[Opening]:
    """The best first. Where no sentence defines the place, one that names it and stands alone will serve."""
    chance, name = appraisal.chance, appraisal.material.name

    def merit(number: int) -> float:
        is_own = appraisal.passage_numbers[number] == spine
        is_early = appraisal.rank[number] < _EARLY or not appraisal.passage(number).is_whole
        fit = chance["opens"][number] + (1 - chance["stray"][number]) * chance["good"][number] / 4
        return (fit + _OWN_BONUS * is_own) * (1 if is_early else 0.5) - appraisal.rank[number] / 100

    def may_open(number: int) -> bool:
        is_top = appraisal.passage(number).is_whole and appraisal.rank[number] == 0
        if " is also " in appraisal.sentences[number].text and not is_top:
            return False
        is_subject = name.is_subject_of(appraisal.sentences[number].standalone) or (
            appraisal.is_named(number)
            and (chance["subject"][number] >= _IS_SUBJECT or chance["stray"][number] < _SURELY_ON_IT)
        )
        stands = appraisal.is_usable[number] and chance["leans"][number] < _STANDS_ALONE
        return (
            chance["opens"][number] >= _DEFINES
            or (is_top and is_prose(appraisal.sentences[number].text))
            or (is_subject and stands)
        )

    best = sorted(filter(may_open, range(len(appraisal.sentences))), key=merit, reverse=True)[:_MOST_TRIED]
    found = [Opening(number, _forms(appraisal, number), _defines(appraisal, number)) for number in best]
    return [opening for opening in found if opening.forms]


def _defines(appraisal: Appraisal, number: int) -> bool:
    """An article may define its place under another name, but "The castle has a keep" defines nothing."""
    is_definition = appraisal.is_named(number) or define(appraisal.sentences[number].text) is not None
    return is_definition and appraisal.chance["opens"][number] >= _DEFINES


def _forms(appraisal: Appraisal, number: int) -> list[str]:
    sentence = appraisal.sentences[number]
    whole = without_other_names(sentence.standalone)
    forms = [form for form in (whole, *shorter_definitions(whole)) if is_prose(form)]
    if appraisal.is_usable[number] or not forms:
        return forms
    # A lost figure is usually in the tail, so a shorter form may be whole.
    alone = [replace(appraisal.passage(number), sentences=[replace(sentence, original=form)]) for form in forms]
    broken = Judgements(load_judge(), alone, appraisal.material.type).chance["broken"]
    return [form for form, chance in zip(forms, broken, strict=True) if chance < MAX_BROKEN]
