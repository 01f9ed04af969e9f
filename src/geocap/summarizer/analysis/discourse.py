"""What each sentence needs before it, if a reader is to understand it."""

import enum
import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from geocap.object_types.isa import define
from geocap.summarizer.analysis.dates import year_of
from geocap.summarizer.analysis.filters import is_sound
from geocap.summarizer.analysis.grammar import INTRODUCTION, first_verb, is_past_tense
from geocap.summarizer.analysis.mentions import Name
from geocap.summarizer.analysis.sentences import Sentence
from geocap.summarizer.analysis.topic import Passage
from geocap.summarizer.analysis.trimming import without_connective, without_other_names
from geocap.text.english.common import STOP_WORDS
from geocap.toponyms.taxonomy import TYPES, PlaceType, are_alike

_IT = re.compile(r"\b(?:[Ii]t|[Ii]ts)\b")
_EMPTY_IT = re.compile(
    r"\b[Ii]t (?:is|was|has been|can be) (?:\w+ly |not |also )?(?:said|thought|believed|estimated|possible|likely|"
    r"known|decided|easy|hard|clear|unclear|worth|common|agreed|announced|claimed|"
    r"suggested|until)(?: that| to| \d| the)"
)
_PERSON = re.compile(r"\b(?:[Hh]e|[Ss]he|[Hh]is|[Hh]er|him|[Tt]hey|[Tt]heir|them)\b")
_POINTS_BACK = re.compile(
    r"^(?:Both|Another|Others?|Then|Later|Thus|Therefore|Hence|Also|Instead|So|Each|Neither|Further|Similar\w*|"
    r"Likewise|Consequently|Subsequently|Afterwards?|Soon|Shortly|Eventually|Ultimately|Previously|Earlier|Next|"
    r"Otherwise|Together|Conversely|Essentially|Accordingly|Even so|In (?:turn|comparison|"
    r"contrast|response|return|total|particular)|"
    r"By contrast|As a result|As such|For (?:example|instance)|On the other hand|However|Nevertheless|Or|Here|"
    r"Examples|\w+ other|The (?:first|second|last) one|Only|More|(?:Some|Many|Most|All|One|Two|"
    r"Three|Several)(?= (?:are|were|have|had|is|was)\b))\b|"
    r"\b(?:[Tt]his|[Tt]hese|[Tt]hose(?! (?:of|who|that|in)\b)|[Ss]uch(?! as)|^That|the (?:latter|former[,.]|same|two|"
    r"other|rest|remainder|following|next|previous|remaining)|(?:[Ss]ince|[Bb]y|"
    r"[Uu]ntil|[Ff]rom) then|(?:years?|days?|months?|"
    r"decades?|century|centuries) (?:later|earlier)|(?:[Aa]t|[Ff]rom|[Ss]ince|"
    r"[Aa]fter|[Dd]uring|[Oo]f|[Bb]y|[Ii]n) that|"
    r"[Aa]t the time(?! of)|that (?:year|time|day|period)|again|ever since|thus|"
    r"therefore|instead|there(?=[,.]| in\b)|thereafter|here|for (?:example|instance))\b"
)
# In a document on something else, these mean that document's own subject.
_HOST = re.compile(r"\b[Tt]he (?:city|town|village|island|county|country|region)\b(?! of [A-Z])")
_HARMLESS = re.compile(r"(?:to )?this day|of the same name|one of the two")
# "The park entrance" is not the park.
_AFTER_SUBJECT = re.compile(r", | (?:(?:\w+ly|also|now|still|itself|today|then|later|first|once) )?$")
_BRINGS_IN_ANOTHER = re.compile(r", which |\b(?:is home to|has an?|includes|contains|Battle of)\b")
_BARE_DEFINITE = re.compile(r"(?:^|, )[Tt]he ((?:[a-z-]+ ){1,3})$")
_AS_AN_ASIDE = re.compile(
    r"^(?:As|When|From) [^,]*$|\b(?:such as|includ\w+|like|unlike|than|as well as|between|except)\b|"
    r"(?:[A-Z]\w+,? (?:and|or)| near| towards?| past| via| opposite|(?:north|south|east|west) of) (?:the )?$"
)
_BEFORE_OBJECT = re.compile(r"(?:\w+ed|built|made|won|lost) (?:the )?")
# "Himeji, famous for Himeji Castle, is…" is about the town.
_SET_OFF_NAME = re.compile(r"[A-Z]\w+(?: [A-Z]\w+)*, [a-z]")
_LIST_GOES_ON = re.compile(r"(?:, |,? and |,? or )(?:the )?[A-Z]")
# "The population" can only be the place's own.
_ATTRIBUTES = frozenset(
    "population name area site climate economy landscape region grounds interior exterior facade façade nave summit "
    "campus architecture surroundings terrain property complex".split()
)


class Needs(enum.Enum):
    NOTHING = enum.auto()
    THE_PLACE = enum.auto()
    """Its "it" is the place, so the sentence before must be about the place."""
    ITS_PREDECESSOR = enum.auto()


@dataclass(eq=False)
class Statement:
    """A sentence that a summary may use."""

    sentence: Sentence
    text: str
    passage: Passage
    needs: Needs
    is_about_place: bool
    """The place is its subject."""
    is_named: bool
    """The place is its subject, by name."""
    predecessor: "Statement | None"
    era: int | None = None
    """The last year that its passage spoke of, up to and including it."""

    @property
    def is_in_lead(self) -> bool:
        return self.sentence in self.passage.lead

    @cached_property
    def opens_article(self) -> bool:
        """The definition at the top of the place's own article, under whatever name: "The United Mexican States"."""
        heading = self.sentence.document.heading
        is_top = self.sentence.number == 0 and self.passage.is_whole
        return bool(is_top and heading and self.passage.name.is_whole(heading) and define(self.text))

    @cached_property
    def defines_type(self) -> bool:
        definition = define(self.text) if self.is_about_place else None
        return bool(definition and definition.type)


class DiscourseAnalyzer:
    def __init__(self, name: Name, kind: PlaceType | None, heads: set[str], takes_mentions: bool) -> None:
        """`heads` are the nouns by which the documents define the place.

        `takes_mentions` admits sentences that involve the place without being about it.
        """
        self._takes_mentions = takes_mentions
        self._name, self._kind = name, kind
        nouns = heads | {word for word in name.words if word in TYPES}
        for type_name in kind.lineage[:-2] or kind.lineage[:1] if kind else ():
            nouns |= {type_name, *TYPES[type_name].words}
        if kind and kind.is_a("settlement", "municipality"):
            nouns |= {"city", "town", "village", "municipality", "commune", "parish"}
        if kind and kind.is_a("structure"):
            nouns |= {"building", "structure", "complex"}
        nouns |= {"site"}
        noun = "|".join(sorted(map(re.escape, nouns - STOP_WORDS))) or "place"
        # "The park" is this one; "the park of Versailles" and "the Park Hotel" are not.
        self._by_noun = re.compile(rf"\b(?:[Tt]he|[Tt]his) (?:[a-z-]+ )?(?i:{noun})\b(?! of [A-Z]| [A-Z])")

    def statements(self, passage: Passage) -> Iterator[Statement]:
        previous: Statement | None = None
        place_in_focus, era = False, None
        for sentence in passage.sentences:
            text = without_connective(sentence.text)
            if sentence is passage.first_naming:
                text = without_other_names(text)
            place_in_focus |= sentence.opens_paragraph and passage.is_whole
            statement = self._read(sentence, text, passage, previous, place_in_focus)
            if is_past_tense(text):
                era = statement.era = year_of(text) or era
            # After "Its cliff is…", an "it" could be either.
            place_in_focus = statement.is_about_place
            place_in_focus |= self._name.is_whole(text)
            usable = statement.needs is not Needs.ITS_PREDECESSOR or previous is not None
            previous = statement if usable and self._belongs(statement) and is_sound(text) else None
            if previous:
                yield previous

    def _belongs(self, statement: Statement) -> bool:
        """Past the opening of a document about the place, only what is said of the place itself."""
        if statement.is_in_lead or statement.is_named or statement.is_about_place or statement.needs is Needs.THE_PLACE:
            return True
        if statement.passage.is_whole and statement.needs is Needs.ITS_PREDECESSOR:
            return self._name.is_in(statement.text) or bool(self._by_noun.search(statement.text))
        text, clause = statement.text, _main_clause(statement.text)
        subject = clause[: first_verb(clause)]
        if self._takes_mentions and statement.needs is Needs.NOTHING:
            is_aside = _is_one_of_many(text, self._name) or _defines_another(text)
            is_anothers = _is_about_another(clause) and not self._name.is_in(subject)
            return (
                self._name.is_in(text)
                and not is_aside
                and (not is_anothers or self._is_acted_on(statement, clause[len(subject) :]))
            )
        if statement.needs is not Needs.NOTHING or _is_one_of_many(subject, self._name):
            return False
        if self._is_acted_on(statement, clause[len(subject) :]):
            return True
        if _SET_OFF_NAME.match(subject) and not self._name.is_in(subject.partition(",")[0]):
            return False
        return self._name.is_in(subject) or (statement.passage.is_whole and bool(self._by_noun.search(subject)))

    def _is_acted_on(self, statement: Statement, predicate: str) -> bool:
        """ "In 1961 Congress created the seashore" is about the place, though its subject is not."""
        if _is_one_of_many(predicate, self._name) or _defines_another(statement.text):
            return False
        is_object = any(_BEFORE_OBJECT.fullmatch(predicate[:start]) for start, _ in self._name.mentions(predicate))
        return is_object or (statement.passage.is_whole and self._name.is_in(predicate))

    def _read(
        self,
        sentence: Sentence,
        text: str,
        passage: Passage,
        previous: Statement | None,
        place_in_focus: bool,
    ) -> Statement:
        clause = _main_clause(text)
        is_named = self._name.is_subject_of(text)
        noun = self._by_noun.match(clause) if passage.lead or place_in_focus else None
        by_noun = bool(noun and _AFTER_SUBJECT.match(clause[noun.end() : max(noun.end(), first_verb(clause))]))
        dangling_it = not is_named and self._has_dangling_it(text, clause)
        is_about_place = (
            (is_named and not self._name.is_owner_in(text))
            or by_noun
            or (dangling_it and place_in_focus and clause[:3].lower() == "it ")
        )
        if (
            self._points_back(text, clause, is_named, sentence.opens_paragraph)
            or (dangling_it and (not place_in_focus or self._is_something_else(clause)))
            or (not passage.is_whole and _HOST.search(self._by_noun.sub("", text)))
            or _lacks_its_time(text, sentence in passage.lead, is_about_place, previous)
        ):
            needs = Needs.ITS_PREDECESSOR
        elif dangling_it:
            # Unless the sentence before only says what the place is, "it" may be something named there.
            is_sure = sentence.opens_paragraph or previous is None or _keeps_focus(previous)
            needs = Needs.THE_PLACE if is_sure else Needs.ITS_PREDECESSOR
        elif is_named or is_about_place or self._stands_alone(sentence, text, passage):
            needs = Needs.NOTHING
        else:
            needs = Needs.ITS_PREDECESSOR
        return Statement(sentence, text, passage, needs, is_about_place, is_named, previous)

    def _stands_alone(self, sentence: Sentence, text: str, passage: Passage) -> bool:
        if self._name.is_in(text) or (passage.lead and self._by_noun.search(text)):
            return True
        is_top = sentence.number == 0 and passage.is_whole
        return is_top or (sentence in passage.lead and not _is_about_another(_main_clause(text)))

    def _is_something_else(self, clause: str) -> bool:
        """In a town's article, "it" is not the town in "It is part of the town" or "It was the first station"."""
        if not clause.startswith(("It is ", "It was ")):
            return False
        definition = define(clause)
        is_unlike = definition is not None and not are_alike(definition.type, self._kind)
        return is_unlike or any(clause[: noun.start()].endswith("part of ") for noun in self._by_noun.finditer(clause))

    def _has_dangling_it(self, text: str, clause: str) -> bool:
        pronoun = _IT.search(_EMPTY_IT.sub(lambda empty: "_" * len(empty[0]), text))
        if not pronoun:
            return False
        before = text[: pronoun.start()]
        if self._name.is_in(before) or self._by_noun.search(before):
            return False
        if len(before) < len(text) - len(clause):
            # "With its walls, the town…" looks forward, not back.
            return not self._by_noun.match(clause)
        return len(before) <= len(text) - len(clause) + first_verb(clause) or not _has_named_subject(clause)

    def _points_back(self, text: str, clause: str, is_named: bool, opens_paragraph: bool) -> bool:
        if _POINTS_BACK.search(_HARMLESS.sub("", self._by_noun.sub("the place", text))):
            return True
        if person := _PERSON.search(text):
            before = text[1 : person.start()]
            is_plural = person[0].lower().startswith("the")
            rest = " ".join(word for word in before.split() if word.lower() not in self._name.words)
            if person.start() <= len(text) - len(clause) or not re.search(
                r"[a-z]{2}s\b" if is_plural else "[A-Z]", rest
            ):
                return True
        if is_named or opens_paragraph or self._by_noun.match(clause) or _is_attribute(clause):
            return False
        return bool(_BARE_DEFINITE.search(clause[: first_verb(clause)]))


def _lacks_its_time(text: str, is_in_lead: bool, is_about_place: bool, previous: Statement | None) -> bool:
    """An undated event makes sense only as the next step of a story, or as a fact about the place in a lead."""
    if not is_past_tense(text) or year_of(text):
        return False
    return not is_in_lead or not (is_about_place or previous is None or previous.defines_type)


def _keeps_focus(previous: Statement) -> bool:
    return previous.defines_type or previous.needs is Needs.THE_PLACE or not _BRINGS_IN_ANOTHER.search(previous.text)


def _main_clause(text: str) -> str:
    """The sentence without its introduction: "In 1900, it opened" gives "it opened"."""
    if dated := re.match(r"(?:(?:In|Since|From|By|Until) (?:[A-Z][a-z]+ )?\d+s?|Today|Now),? (?=it|the|[A-Z])", text):
        return text[dated.end() :]
    if INTRODUCTION.match(text) and (comma := re.search(r", (?=(?:it|its|the|this|he|she|they|an?|there) )", text)):
        introduction = text[: comma.start()]
        if not re.search(r" (?:is|are|was|were|has) ", introduction) or text.startswith(("Al", "Wh", "Th", "Be", "As")):
            return text[comma.end() :]
    return text


def _has_named_subject(clause: str) -> bool:
    first, second, *_ = [*clause.split(maxsplit=2), "", ""]
    return second[:1].isupper() if first.lower() in STOP_WORDS else first[:1].isupper() and second[:1].isupper()


def _is_about_another(clause: str) -> bool:
    """ "Carmel Hill belongs to…" and "Gaudí was…" need the sentence that brought them in."""
    verb = first_verb(clause)
    is_name = all(word[0].isupper() or word in ("of", "de", "the") for word in clause[:verb].split())
    return is_name and not clause.startswith("There ") and (_has_named_subject(clause) or verb < 20)


def _defines_another(text: str) -> bool:
    definition = define(text)
    return bool(definition and definition.type and _is_about_another(_main_clause(text)))


def _is_attribute(clause: str) -> bool:
    subject = clause[: first_verb(clause)].lower().split()
    return subject[:1] == ["the"] and not _ATTRIBUTES.isdisjoint(subject[1:4])


def _is_one_of_many(text: str, name: Name) -> bool:
    """Whether the place is only an example, an item in a list, or a signpost to somewhere else."""
    return any(
        _AS_AN_ASIDE.search(text[:start]) or _LIST_GOES_ON.match(text, end) for start, end in name.mentions(text)
    )
