"""Telling when a sentence says again what a summary already says."""

import itertools
import re
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass

from geocap.summarizer.analysis.discourse import Statement
from geocap.summarizer.methods.coverage import Pair
from geocap.support.lazy import lazy
from geocap.text.english.common import STOP_WORDS
from geocap.text.tokens import lemmas, terms, word_count

_MAX_SHARED_WITH_ONE = 0.55
_MAX_SHARED_WITH_ALL = 0.7
_MOST_SHARED_WORDS = 4
_BACKGROUND_MENTIONS = 6
_FILLER = frozenset("part city town country place locate situate name know call large former home".split())
_COMMON_IN_PHRASES = frozenset("large century km million north south east west national populous important".split())
_PROPER_NAME = re.compile(r"(?<= )[A-Z][\w-]+(?: [A-Z][\w-]+)*")
_REST_OF_NAME = re.compile(r"(?<= )[A-Z][a-z]+ (?=[A-Z])")
_LOCATES = re.compile(r"\b(?:is|are) (?:located|situated|found|built|in|on) |\b(?:lies|stands|sits) ")
# Sources word these facts in many ways, and a summary needs each once.
_STOCK_FACTS = {
    "head count": re.compile(
        r"\bpopulation\b[^.]{0,45}\d[,.]?\d\d\d(?<!\b(?:1\d|20)\d\d)|\bpopulation\b[^.]{0,45}\w million|"
        r"\d(?: million)? (?:\w+ )?(?:inhabitants|residents|people)\b"
    ),
    "capital": re.compile(
        r"\bis (?:\w+ )?(?:the|\w+['’]s) (?:\w+ ){0,3}capital\b|\bcapital (?:city )?of [^.]*\bis\b|"
        r"\bis [^.]{0,80}\band (?:the )?capital (?:city )?of\b"
    ),
    "former capital": re.compile(r"\b(?:was|became|serv(?:ed|ing) as) (?:\w+ ){1,3}capital\b"),
    "rank": re.compile(
        r"\bis [^.]{0,40}\b(?:largest|biggest|most popul\w+) (?:city|town|municipality|island) (?:in|of)\b"
    ),
    "heritage": re.compile(r"World Heritage"),
    "borders": re.compile(r"\b(?:bordered|bordering|borders|neighbou?rs|surrounded by)\b"),
    "area": re.compile(r"\b(?:area of|covers|covering|encompasses)\b[^.]{0,25}\d"),
    "founding": re.compile(r"\bwas (?:\w+ )?(?:founded|established|opened|inaugurated)\b"),
}


@dataclass(eq=False)
class Phrasing:
    """One way to word a statement."""

    statement: Statement
    text: str
    name_words: frozenset[str]
    background: frozenset[str]
    """Names, such as the country's, that recur too often to mark a fact."""

    @lazy
    def pairs(self) -> list[Pair]:
        return list(itertools.pairwise(terms(self.text)))

    @lazy
    def length(self) -> int:
        return word_count(self.text)

    @lazy
    def content(self) -> frozenset[str]:
        """What it says. A name of several words counts once."""
        return frozenset(lemmas(_REST_OF_NAME.sub("", self.text))) - STOP_WORDS - self.name_words

    @lazy
    def all_names(self) -> frozenset[str]:
        found = _PROPER_NAME.findall(self.text)
        return frozenset(name for name in found if not self.name_words.issuperset(lemmas(name)))

    @lazy
    def names(self) -> frozenset[str]:
        return self.all_names - self.background

    @lazy
    def phrases(self) -> set[Pair]:
        """Adjacent words that both carry meaning, such as "westernmost city", outside names."""
        plain = lemmas(_PROPER_NAME.sub("of", self.text))
        skipped = (STOP_WORDS - {"most", "much"}) | self.name_words | _COMMON_IN_PHRASES
        return {pair for pair in itertools.pairwise(plain) if skipped.isdisjoint(pair) and not pair[0][0].isdigit()}

    @lazy
    def stock_facts(self) -> set[str]:
        return {fact for fact, pattern in _STOCK_FACTS.items() if pattern.search(self.text)}

    @lazy
    def locates(self) -> bool:
        return self.statement.is_about_place and bool(_LOCATES.search(self.text))

    @property
    def introduces(self) -> bool:
        statement, passage = self.statement, self.statement.passage
        defines = statement.defines_type or (passage.is_whole and passage.definition is not None)
        return statement.opens_article or (statement.sentence is passage.first_naming and defines)


def recurring_names(statements: Sequence[Statement]) -> frozenset[str]:
    counts = Counter(name for statement in statements for name in _PROPER_NAME.findall(statement.text))
    return frozenset(name for name, count in counts.items() if count >= _BACKGROUND_MENTIONS)


def is_redundant(phrasing: Phrasing, said: Collection[Phrasing]) -> bool:
    known = phrasing.content & frozenset().union(*(other.content for other in said))
    return len(known) >= _MAX_SHARED_WITH_ALL * len(phrasing.content) or any(_same_fact(phrasing, w) for w in said)


def _same_fact(phrasing: Phrasing, other: Phrasing) -> bool:
    one, another = phrasing.statement.sentence, other.statement.sentence
    # An author seldom is_redundant a fact within a paragraph, though its words recur.
    if one.document is another.document and one.paragraph == another.paragraph:
        return False
    if phrasing.stock_facts & other.stock_facts or (phrasing.introduces and other.introduces):
        return True
    if phrasing.phrases & other.phrases:
        return True
    names = phrasing.names & other.names
    shared = phrasing.content & other.content
    is_its_only_name = names in (phrasing.names, other.names) and one.document is not another.document
    is_long_name = one.document is not another.document and any(name.count(" ") > 1 for name in names)
    if is_long_name or len(shared - _FILLER) >= _MOST_SHARED_WORDS:
        return True
    is_second_address = other.locates and one.document is not another.document
    if phrasing.locates and (is_second_address or (phrasing.all_names and phrasing.all_names <= other.all_names)):
        return True
    # A name alone is not a fact: something must also be said of it in both.
    if (len(names) > 1 or (names and is_its_only_name)) and len(shared) > len(names):
        return True
    shorter = min(phrasing.content, other.content, key=len)
    # "Part of Fennoscandia" after "in the region of Fennoscandia": one word can be the whole fact.
    if shared and shorter - _FILLER <= shared and (shorter is phrasing.content or len(shorter - _FILLER) > 1):
        return True
    same_year = any(len(word) == 4 and word.isdigit() for word in shared)
    allowed = 0 if phrasing.locates and other.locates else _MAX_SHARED_WITH_ONE / (3 if same_year else 1)
    return len(shared - _FILLER) > 1 and len(shared) >= allowed * len(shorter)
