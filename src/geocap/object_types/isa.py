"""Is-A patterns: the type of place that a text says its subject is."""

import itertools
import re
from collections.abc import Iterator
from typing import NamedTuple

from geocap.text.english import definitions
from geocap.text.normalization import name_words, without_brackets
from geocap.text.sentences import split_sentences
from geocap.toponyms.taxonomy import TYPES, PlaceType, type_from_word

SENTENCES_SEARCHED = 10

_MAX_SENTENCE_CHARACTERS = 1_000
_COPULA = re.compile(
    r"\b(?:is|was|are|were|forms?|remains)(?: (?:\w+ly|now|also|still|once|today|both))? "
    r"(?:(?:considered|regarded as|known as|designated(?: as)?)(?: to be)? (?=an? |one of))?"
    r"(?:the name (?:of|for|given to) )?(?:an?|the|(?:one|two) of(?: the)?|"
    r"(?=[A-Z]\w+['’]s |(?:two|three|four|\d+) )) ?\b"
)
_LOCATED = re.compile(
    r"\b(?:(?:is|was|are|were) (?:located|situated|built|constructed|erected|founded|established|opened|found|in|"
    r"on|part of|tributary|approximately|named)|lies|stands|stood|flows|rises|runs|opened|located|situated) "
)
_BORN = re.compile(r"\b(?:born|played|died)\b")
_ANAPHOR = re.compile(r"The (\w+) (?:is located|lies|has a population)")
_TOKEN = re.compile(r"\w[\w'’-]*(?:[.,]\d+)*|[,;:/]")
_POSSESSIVE = re.compile(r"['’]s?$")
_WHERE = re.compile(r" (?:in|on|at|near|of|located|situated|within|between|built|off)\b.{0,60}?\b[A-Z]")


class Definition(NamedTuple):
    type: PlaceType | None
    """None when the subject is something other than a place."""
    head: str


def classify(text: str, title: str | None = None) -> PlaceType | None:
    """The type of place that an article is about; None if it is about anything else."""
    name = name_words(re.split(r",| \(", title)[0]) if title else []
    named = None
    for number, sentence in enumerate(itertools.islice(_sentences(text), SENTENCES_SEARCHED)):
        sentence = _without_asides(sentence)
        if number == 0:
            if definition := define(sentence):
                return definition.type
            if located := _LOCATED.search(sentence):
                name = name or name_words(sentence[: located.start()])
                named = type_in_name(sentence[: located.start()])
            if _BORN.search(sentence):
                return None
        elif (verb := _COPULA.search(sentence)) and _refers_back(sentence[: verb.start()], name):
            definition = define(sentence)
            if definition and (definition.type or not named):
                return named or definition.type
        elif not named and (anaphor := _ANAPHOR.match(sentence)):
            named = _singular_type([anaphor[1]])
    return named


def define(sentence: str) -> Definition | None:
    """What "X is a …" makes of X. None if the sentence defines nothing."""
    sentence = _without_asides(sentence)
    verb = _COPULA.search(sentence)
    if not verb:
        return None
    subject, complement = sentence[: verb.start()], sentence[verb.end() :]
    named = type_in_name(subject)
    phrases = list(_noun_phrases(_TOKEN.findall(complement)))
    # "A country and bluegrass singer" is one phrase, not two.
    if len(phrases) > 1 and phrases[0][-1] in definitions.ALSO_MODIFIERS and not _phrase_type(phrases[-1]):
        del phrases[:-1]
    if not phrases:
        return None
    head = phrases[0][-1].lower()
    found = [kind for phrase in phrases if (kind := _phrase_type(phrase)) and (named or _is_plain(phrase, complement))]
    if not found:
        return Definition(named if _is_vague(head) else None, head)
    kind = next((kind for kind in found if kind.name not in definitions.VAGUE_TYPES), found[0])
    # "X Cathedral is a church" and "X Castle is a building" say more in the name. "X Castle is a village" does not.
    if named and not kind.is_a("settlement", "division", "mountain") and not named.is_a("settlement"):
        is_listing = phrases[0][-1] in ("site", "Monument", "Landmark") and named.is_a("building")
        kind = named if named.is_a(kind.name) or kind.name in definitions.VAGUE_TYPES or is_listing else kind
    return Definition(kind, head)


def _is_plain(phrase: list[str], complement: str) -> bool:
    """Whether the phrase means a place without help from the subject's name."""
    if phrase[-1].lower() not in definitions.NEEDS_THE_NAME or (phrase[1:] and type_from_word(" ".join(phrase[-2:]))):
        return True
    return phrase[-1] in definitions.SURE_WITH_A_LOCATION and bool(_WHERE.match(complement.partition(phrase[-1])[2]))


def _is_vague(head: str) -> bool:
    return head in definitions.VAGUE_HEADS or head.removesuffix("s") in definitions.VAGUE_HEADS


def type_in_name(name: str) -> PlaceType | None:
    """The type that a name declares: "Edinburgh Castle", "Lake Geneva", "Church of St Peter"."""
    name = re.split(r",| also | or | formerly | in | at | near ", name)[0]
    tokens = _TOKEN.findall(name.removeprefix("The ").partition(" of ")[0])
    kind = _singular_type(tokens) if len(tokens) > 1 or " of " in name else None
    if not kind and 1 < len(tokens) < 4 and tokens[0] in ("Lake", "Loch", "Mount", "River", "Fort", "Cape", "Château"):
        return type_from_word(tokens[0])
    return kind


def _without_asides(sentence: str) -> str:
    return " ".join(without_brackets(sentence[:_MAX_SENTENCE_CHARACTERS]).split())


def _sentences(text: str) -> Iterator[str]:
    for paragraph in text[: SENTENCES_SEARCHED * _MAX_SENTENCE_CHARACTERS].splitlines():
        yield from (sentence for sentence in split_sentences(paragraph) if sentence.count(" ") > 2)


def _refers_back(subject: str, name: list[str]) -> bool:
    words = [word for word in name_words(subject) if word != "the"]
    return words == ["it"] or (bool(words) and set(words) <= set(name))


def _noun_phrases(tokens: list[str]) -> Iterator[list[str]]:
    """The complement's phrases up to its first preposition or clause: "a village and civil parish" has two."""
    phrase: list[str] = []
    for token, following in itertools.pairwise([*tokens, ";"]):
        if token in ("and", "or", ",", "/"):
            yield from [phrase] if phrase else []
            phrase = []
        elif token == "of" and phrase and _continues_after_of(phrase, following):
            yield from [phrase] if phrase[-1] in ("ruin", "ruins", "site") and following[0].isupper() else []
            phrase = [*phrase, token] if type_from_word(f"{phrase[-1]} of {following}") else []
        elif not phrase and token in ("a", "an", "the"):
            continue
        elif _ends_phrase(token, following, phrase):
            break
        elif _POSSESSIVE.search(token):
            phrase = []
        else:
            phrase.append(token)
    yield from [phrase] if phrase else []


def _continues_after_of(phrase: list[str], following: str) -> bool:
    return phrase[-1].lower() in definitions.COLLECTIVES or type_from_word(f"{phrase[-1]} of {following}") is not None


def _ends_phrase(token: str, following: str, phrase: list[str]) -> bool:
    if token in definitions.PHRASE_ENDS:
        # "A privately owned house" and "a north-south road" have not reached their noun yet.
        is_modifier = not phrase or phrase[-1].endswith("ly") or token in ("north", "south", "east", "west")
        return not (is_modifier and following not in definitions.PHRASE_ENDS and len(token) > 3 and following != ",")
    if not phrase:
        return False
    after_noun = _singular_type(phrase) is not None and phrase[-1].islower()
    if token[0].isdigit():
        return after_noun
    is_verb = token.islower() and token.endswith(("ed", "ing")) and token not in definitions.NOT_VERBS
    if is_verb and (following in definitions.PHRASE_ENDS or following[0].isupper() or following[0].isdigit()):
        return (phrase[-1].islower() and not phrase[-1].endswith(("ly", "ed", "al", "ic", "er"))) or after_noun
    return after_noun and (is_verb or token.endswith("ly")) and not type_from_word(following)


def _phrase_type(phrase: list[str]) -> PlaceType | None:
    kind = _singular_type(phrase)
    if (
        phrase[-1].lower() in definitions.NEUTRAL
        and len(phrase) > 1
        and (not kind or kind.name in definitions.VAGUE_TYPES)
    ):
        kind = _singular_type(phrase[:-1]) or kind
    head, *before = (word.lower().replace("isation", "ization") for word in reversed(phrase[-3:]))
    if set(before) & set(definitions.FALSE_FRIENDS.get(head, "").split()):
        return None
    if not kind and head == "station" and definitions.STATION_WORDS & set(before):
        return TYPES["railway station"]
    return kind


def _singular_type(tokens: list[str]) -> PlaceType | None:
    """The type named by the longest ending of `tokens`, which may be plural."""
    for start in range(max(0, len(tokens) - 4), len(tokens)):
        ending = " ".join(tokens[start:]).lower()
        for form in (
            ending,
            ending.removesuffix("s"),
            ending.removesuffix("es"),
            re.sub("ies$", "y", ending),
        ):
            if "=" not in form and (kind := type_from_word(form)):
                return kind
    return None
