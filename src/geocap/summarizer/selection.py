"""The default method: cover the likeliest bigrams with sentences that read well together."""

import itertools
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from geocap.corpora.words import STOP_WORDS, lemmas, terms, word_count
from geocap.summarizer.content import ContentModel
from geocap.summarizer.coverage import Coverage, Pair
from geocap.summarizer.discourse import Needs, Statement
from geocap.summarizer.faults import is_sound
from geocap.summarizer.material import Material
from geocap.summarizer.ordering import Choice, arrange
from geocap.summarizer.trimming import shorter_forms

_SHORTLIST = 20
_LONGEST_CHAIN = 3
_LONGEST_OPENING = 45
# Below 1, this favours full sentences over a string of short ones.
_LENGTH_EXPONENT = 0.5
_OPENING_EXPONENT = 0
# Sentences from a lead, and runs of them, read better than ones picked from here and there.
_OUTSIDE_LEAD = 0.9
_CONTINUATION = 1.3
_MAX_SHARED_WITH_ONE = 0.6
_MAX_SHARED_WITH_ALL = 0.7
_SAYS_WHERE = re.compile(r"\b(?:in|on|of|at|near|between|off)\b[^.]{0,60}?\b[A-Z]|[A-Z]\w+['’]s ")
_FILLER = frozenset("part city town country place locate situate name know call large former home".split())
_REST_OF_NAME = re.compile(r"(?<= )[A-Z][a-z]+ (?=[A-Z])")
_LOCATES = re.compile(r"\b(?:is|are) (?:located|situated|found|built|in|on) |\b(?:lies|stands|sits) ")
_HEADCOUNT = re.compile(r"(?=.*\d)(?=.*\b(?:population|inhabitants|residents|people)\b)")


@dataclass(eq=False)
class _Form:
    """One way to word a statement."""

    statement: Statement
    text: str
    name_words: frozenset[str]

    @cached_property
    def pairs(self) -> list[Pair]:
        return list(itertools.pairwise(terms(self.text)))

    @cached_property
    def length(self) -> int:
        return word_count(self.text)

    @cached_property
    def content(self) -> frozenset[str]:
        """What it says. A name of several words counts once."""
        return frozenset(lemmas(_REST_OF_NAME.sub("", self.text))) - STOP_WORDS - self.name_words

    @cached_property
    def counts_people(self) -> bool:
        return bool(_HEADCOUNT.match(self.text))

    @cached_property
    def locates(self) -> bool:
        return self.statement.is_about_place and bool(_LOCATES.search(self.text))


class _Draft:
    def __init__(self, values: Mapping[Pair, float], limit: int) -> None:
        self.forms: dict[Statement, _Form] = {}
        self.room = limit
        self._coverage = Coverage(values)
        self._content: set[str] = set()

    def worth(self, forms: Sequence[_Form], exponent: float) -> float:
        """Expected bigram matches gained, for the words spent."""
        gain = self._coverage.gain(pair for form in forms for pair in form.pairs)
        statement = forms[0].statement
        gain *= 1 if statement.is_in_lead else _OUTSIDE_LEAD
        gain *= _CONTINUATION if statement.predecessor in self.forms else 1
        return float(gain / sum(form.length for form in forms) ** exponent)

    def add(self, forms: Sequence[_Form]) -> None:
        for form in forms:
            self.forms[form.statement] = form
            self.room -= form.length
            self._content |= form.content
            self._coverage.use(form.pairs)

    def repeats(self, form: _Form) -> bool:
        if len(form.content & self._content) >= _MAX_SHARED_WITH_ALL * len(form.content):
            return True
        return any(_same_fact(form, other) for other in self.forms.values())

    def choices(self, extra: Sequence[_Form] = ()) -> list[Choice]:
        return [Choice(form.statement, form.text) for form in (*self.forms.values(), *extra)]


def select(material: Material, model: ContentModel, limit: int) -> list[Choice]:
    if not material.statements:
        return []
    draft = _Draft(model.probabilities(material.bigrams), limit)
    whole = {s: _Form(s, s.text, material.name.words) for s in material.statements}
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
            if not any(map(draft.repeats, chain)) and arrange(draft.choices(chain)):
                draft.add(chain)
                break
            options.remove(chain[-1])
        else:
            return arrange(draft.choices()) or []


def _variants(form: _Form, is_opening: bool = False) -> Iterator[_Form]:
    yield form
    for text in shorter_forms(form.text, is_opening):
        if is_sound(text) and (form.statement.is_about_place or form.name_words & {*lemmas(text)}):
            yield _Form(form.statement, text, form.name_words)


def _opening(forms: list[_Form], draft: _Draft) -> _Form | None:
    """The sentence that best says what and where the place is, and fits."""
    free = [form for form in forms if form.statement.needs is Needs.NOTHING]
    named = [form for form in free if form.statement.is_named][:20]
    mentioning = [form for form in free if form.statement.passage.name.is_in(form.text)][:20]

    def merit(form: _Form) -> tuple[object, ...]:
        statement = form.statement
        introduces = statement.sentence is statement.passage.first_naming and statement.passage.is_whole
        says_where = bool(_SAYS_WHERE.search(form.text))
        defines = statement.defines_type or (introduces and statement.passage.definition is not None)
        is_brief = form.length <= _LONGEST_OPENING
        return (
            statement.is_named,
            defines or (says_where and ", the " in form.text[:60]),
            introduces,
            says_where,
            is_brief,
            draft.worth([form], _OPENING_EXPONENT),
        )

    for candidates in (named, mentioning, free[:1]):
        fitting = [
            v for form in candidates for v in _variants(form, is_opening=True) if v.length <= draft.room
        ]
        if fitting:
            return max(fitting, key=merit)
    return None


def _chain(form: _Form, whole: Mapping[Statement, _Form], draft: _Draft) -> list[_Form] | None:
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


def _same_fact(form: _Form, other: _Form) -> bool:
    one, another = form.statement.sentence, other.statement.sentence
    # An author seldom repeats a fact within a paragraph, though its words recur.
    if one.document is another.document and one.paragraph == another.paragraph:
        return False
    if form.counts_people and other.counts_people:
        return True
    shared = form.content & other.content
    if not shared:
        return False
    # "Part of Fennoscandia" after "in the region of Fennoscandia": one rare word can be the whole fact.
    if min(form.content, other.content, key=len) - _FILLER <= shared:
        return True
    if (form.locates and other.locates and len(shared) > 1) or (_introduces(form) and _introduces(other)):
        return True
    same_year = any(len(word) == 4 and word.isdigit() for word in shared)
    allowed = _MAX_SHARED_WITH_ONE / (3 if same_year else 1)
    return len(shared) > 1 and len(shared) >= allowed * min(len(form.content), len(other.content))


def _introduces(form: _Form) -> bool:
    return form.statement.sentence is form.statement.passage.first_naming and form.statement.defines_type
