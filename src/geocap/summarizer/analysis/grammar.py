"""Just enough English grammar to tell a sentence from a fragment, without a tagger."""

import re
from functools import lru_cache

_AUXILIARIES = "is was are were has have had can could will would may might must does did"
_IRREGULAR_PAST = (
    "became began brought came chose drew fell gave grew kept led made met ran rose saw sold spent stood struck "
    "took underwent went won wrote lost left built held sent fought bought found"
)
_VERBS = (
    "attract bear become begin belong boast bring carry celebrate claim come commemorate comprise connect consist "
    "constitute contain continue cover compete compose date derive describe dominate "
    "draw employ enclose encompass enjoy enrol "
    "enroll exist extend follow give go hold illustrate include incorporate lie make mean occupy offer operate "
    "overlook own possess preserve produce protect provide reach receive refer reflect remain represent retain "
    "rise run see seem serve sit stand straddle surround take tell welcome "
    "accommodate adjoin allow appear arrive create depart depend depict differ encircle exceed "
    "flourish grow handle identify inhabit keep live maintain manage meet narrate nest originate overlap prevail "
    "qualify rely resemble reside reveal showcase speak specialise specialize suggest survive symbolise symbolize "
    "teach testify thrive traverse vary weigh"
)
# Their bare form is nearly always a noun, so only "houses" counts, and only before an object.
_ALSO_NOUNS = (
    "house host feature form link span measure border cross flow drain mark display rank seat show stretch face "
    "play lead pass open start end support cover experience list share divide "
    "separate honor honour tower wind cater compete"
)


def _third_person(verb: str) -> str:
    if re.search("[^aeiou]y$", verb):
        return f"{verb[:-1]}ies"
    return verb + ("es" if verb.endswith(("s", "o", "ch", "sh")) else "s")


_SURE = "|".join(f"{_AUXILIARIES} {' '.join(map(_third_person, _VERBS.split()))}".split())
_OBJECT = r"(?= (?:an?|the|its|one|two|three|many|several|some|over|more|about|part|through|from|into|\d|[A-Z]))"
_NOT_AFTER = r"(?<!\bto )(?<!\bthe )(?<!\bThe )(?<!\ba )(?<!\bof )(?<!\bits )"
_FINITE = (
    rf"{_NOT_AFTER}\b(?:(?:{_SURE}|{'|'.join(_VERBS.split())})\b(?!-)|"
    r"(?:(?<=\bIt )|(?<=\bIt also )|(?<=\bIt now ))[a-z]{2,20}s\b|"
    rf"(?:{'|'.join(map(_third_person, _ALSO_NOUNS.split()))}){_OBJECT}|"
    r"(?:flow|extend|stretch|range)e?s? (?=from|for|through|into)|measures? (?=up to|\d)|"
    rf"(?:{'|'.join(_IRREGULAR_PAST.split())}|[a-z]{{2,20}}ed)\b(?!-| by\b){{past}})"
)
_ANY_VERB = re.compile(_FINITE.replace("{past}", ""))
# "Located in" and "founded in" may be participles, so a cut is safe only after a past tense with an object.
_SURE_VERB = re.compile(
    _FINITE.replace("{past}", r"(?= (?:an?|the|its)\b)").replace(r"\b(?:(?:", r"(?<!, )\b(?:(?:", 1)
)
_AUXILIARY = re.compile(r"(?<!which )(?<!that )(?<!who )\b(?:is|are|was|were|has|have|had)\b")
_CLAUSE_OPENER = re.compile(r"\b(?:which|that|who|whose|where|when|while|because|if|although|though)\b")
_RELATIVE_CLAUSE = re.compile(r", (?:which|who|whose|where) [^,]*(?:,|$)")
INTRODUCTION = re.compile(
    r"(?:[A-Z][a-z]+(?:ed|ing|ly)|In|On|At|By|For|From|With|As|After|Before|During|Since|Until|Today|Now|Although|"
    r"Though|While|When|If|Because|Despite|Due|According|Between|Over|Around|Among|Under|Along|Like|Unlike|Once|"
    r"Built|Known|Set|Begun|Home|Together|Throughout|Within|Near|Just|Farther|Further|North|South|East|West|"
    r"One|Perhaps|First|Long|Thanks|Through|Upon|Apart|Often|Also|Nowadays|Later|Then|Part|An?)\b"
)
_SUBORDINATE = re.compile(r"(?:Although|Though|While|When|If|Because|Whereas|As (?!of|an?\b)|Since (?!\d))")
_PARTICIPLE = re.compile(
    r"(?:[A-Z][a-z]+ed|Built|Known|Set|Begun|Held|Run) (?:in|on|at|by|as|for|to|from|near|after)\b"
)


@lru_cache(maxsize=256)
def first_verb(text: str) -> int:
    """Where the first finite verb starts, or the length of the text."""
    verb = _ANY_VERB.search(text)
    return verb.start() if verb else len(text)


@lru_cache(maxsize=256)
def is_past_tense(text: str) -> bool:
    """Whether the sentence's first auxiliary or, with none, its first verb is in the past."""
    verb = _AUXILIARY.search(text) or _ANY_VERB.search(text)
    return bool(verb and (verb[0].endswith("ed") or verb[0] in f"was were had did {_IRREGULAR_PAST}".split()))


def has_main_clause(text: str, strict: bool = False) -> bool:
    if _SUBORDINATE.match(text) or _PARTICIPLE.match(text):
        text = text.partition(", ")[2]
    text = _RELATIVE_CLAUSE.sub("", text)
    verb = _SURE_VERB.search(re.sub(r", (?=is|was|are|has)", " ", text)) if strict else _ANY_VERB.search(text)
    return bool(verb and verb.start() and not (strict and _CLAUSE_OPENER.search(text, 0, verb.start())))
