"""The default method: cover the likeliest bigrams with sentences that read well together."""

import itertools
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from geocap.summarizer.analysis.discourse import Needs, Statement
from geocap.summarizer.analysis.filters import is_damaged, is_prose, is_sound
from geocap.summarizer.analysis.material import Material
from geocap.summarizer.analysis.sentences import Extract, extracts_of
from geocap.summarizer.analysis.trimming import shorter_forms
from geocap.summarizer.methods.any_language import in_any_language
from geocap.summarizer.methods.coverage import Coverage, Pair
from geocap.summarizer.methods.ordering import Choice, arrange
from geocap.summarizer.methods.redundancy import Phrasing, is_redundant, recurring_names
from geocap.text.tokens import lemmas

_SHORTLIST = 20
_LONGEST_CHAIN = 3
_LONGEST_OPENING = 45
# Below 1, this favours full sentences over a string of short ones.
_LENGTH_EXPONENT = 0.5
_OPENING_EXPONENT = 0
# Sentences from a lead, and runs of them, read better than ones picked from here and there.
_OUTSIDE_LEAD = 0.9
_CONTINUATION = 1.3
_SAYS_WHERE = re.compile(r"\b(?:in|on|of|at|near|between|off)\b[^.]{0,60}?\b[A-Z]|[A-Z]\w+['’]s ")


class _Draft:
    def __init__(self, values: Mapping[Pair, float], limit: int) -> None:
        self.forms: dict[Statement, Phrasing] = {}
        self.room = limit
        self._coverage = Coverage(values)

    def worth(self, forms: Sequence[Phrasing], exponent: float) -> float:
        """Expected bigram matches gained, for the words spent."""
        gain = self._coverage.gain(pair for form in forms for pair in form.pairs)
        statement = forms[0].statement
        gain *= 1 if statement.is_in_lead else _OUTSIDE_LEAD
        gain *= _CONTINUATION if statement.predecessor in self.forms else 1
        return float(gain / sum(form.length for form in forms) ** exponent)

    def add(self, forms: Sequence[Phrasing]) -> None:
        for form in forms:
            self.forms[form.statement] = form
            self.room -= form.length
            self._coverage.use(form.pairs)

    def choices(self, extra: Sequence[Phrasing] = ()) -> list[Choice]:
        return [Choice(form.statement, form.text) for form in (*self.forms.values(), *extra)]


def summarize(material: Material, limit: int) -> list[Extract]:
    if material.lang != "en":
        return extracts_of(in_any_language(material, limit))
    chosen = [Extract(text, statement.sentence.document) for statement, text in _select(material, limit)]
    return chosen or _blurb(material, limit)


def _blurb(material: Material, limit: int) -> list[Extract]:
    """A page about the place that only addresses its reader ("Explore a rugged island…") is given as it opens."""
    page = material.topic.passages[0]
    prose = itertools.dropwhile(
        lambda sentence: not is_prose(sentence.text), page.sentences[:8] if page.is_whole else ()
    )
    pieces = []
    for sentence in itertools.takewhile(
        lambda sentence: is_prose(sentence.text) and not is_damaged(sentence.text), prose
    ):
        limit -= sentence.length
        if limit < 0:
            break
        pieces.append(Extract(sentence.text, sentence.document))
    return pieces


def _select(material: Material, limit: int) -> list[Choice]:
    if not material.statements:
        return []
    draft = _Draft(material.content.probabilities(material.bigrams), limit)
    background = recurring_names(material.statements)
    whole = {s: Phrasing(s, s.text, material.name.words, background) for s in material.statements}
    opening = _opening(list(whole.values()), draft)
    if opening is None:
        return []
    draft.add([opening])
    shortlist = sorted(whole.values(), key=lambda form: -draft.worth([form], _LENGTH_EXPONENT))[
        : _SHORTLIST + limit // 8
    ]
    options = [variant for form in shortlist for variant in _variants(form)]
    while True:
        chains = [chain for form in options if (chain := _chain(form, whole, draft))]
        options = [chain[-1] for chain in chains]
        for chain in sorted(chains, key=lambda chain: draft.worth(chain, _LENGTH_EXPONENT), reverse=True):
            if not any(is_redundant(link, draft.forms.values()) for link in chain) and arrange(draft.choices(chain)):
                draft.add(chain)
                break
            options.remove(chain[-1])
        else:
            return arrange(draft.choices()) or []


def _variants(form: Phrasing, is_opening: bool = False) -> Iterator[Phrasing]:
    yield form
    for text in shorter_forms(form.text, is_opening):
        if is_sound(text) and (form.statement.is_about_place or form.name_words & {*lemmas(text)}):
            yield replace(form, text=text)


def _opening(forms: list[Phrasing], draft: _Draft) -> Phrasing | None:
    """The sentence that best says what and where the place is, and fits."""
    free = [form for form in forms if form.statement.needs is Needs.NOTHING]
    named = [form for form in free if form.statement.is_named or form.statement.opens_article][:20]
    mentioning = [form for form in free if form.statement.passage.name.is_in(form.text)][:20]

    def merit(form: Phrasing) -> tuple[object, ...]:
        statement = form.statement
        is_first_naming = statement.sentence is statement.passage.first_naming and statement.passage.is_whole
        introduces = is_first_naming or statement.opens_article
        says_where = bool(_SAYS_WHERE.search(form.text))
        defines = (
            statement.defines_type or statement.opens_article or (introduces and bool(statement.passage.definition))
        )
        is_brief = form.length <= _LONGEST_OPENING
        return (
            statement.is_named or statement.opens_article,
            defines or (says_where and ", the " in form.text[:60]),
            introduces,
            says_where,
            is_brief,
            draft.worth([form], _OPENING_EXPONENT),
        )

    # A page or a listing may go without the name, which its title gave. The rest of a stray paragraph may not.
    titled = [form for form in free[:1] if form.statement.passage.is_whole or not form.statement.passage.first_naming]
    for candidates in (named, mentioning, titled):
        fitting = [v for form in candidates for v in _variants(form, is_opening=True) if v.length <= draft.room]
        if fitting:
            return max(fitting, key=merit)
    return None


def _chain(form: Phrasing, whole: Mapping[Statement, Phrasing], draft: _Draft) -> list[Phrasing] | None:
    """`form` after the sentences that it cannot do without; None if they cannot all be had."""
    if form.statement in draft.forms:
        return None
    chain = [form]
    while (statement := chain[0].statement).needs is Needs.ITS_PREDECESSOR:
        if statement.predecessor is None or len(chain) == _LONGEST_CHAIN:
            return None
        if present := draft.forms.get(statement.predecessor):
            # What it points to may be in the part that was cut.
            if present.text != statement.predecessor.text:
                return None
            break
        chain.insert(0, whole[statement.predecessor])
    return chain if sum(link.length for link in chain) <= draft.room else None
