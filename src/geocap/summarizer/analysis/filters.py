"""Sentences that no summary should use: damaged in extraction, not prose, or not about facts."""

import re

from geocap.summarizer.analysis.grammar import has_main_clause

_MIN_WORDS, _MAX_WORDS = 4, 70
_COMPASS = r"(?:north|south|east|west)[a-z-]*"
_ROUGHLY = r"(?:about|approximately|roughly|nearly|almost|around|some)"
_LOST_FIGURE = re.compile(
    r" [,.;:](?: |$)|,,|,\.|[a-z]{4}\.,|"
    r"\b(?:is|was|are|were)\.$|^With of\b|\bthe (?:almost|nearly|roughly) [A-Z]|\b(?:"
    rf"(?:only|some|about) {_COMPASS} of\b|"
    rf"{_ROUGHLY} (?:{_COMPASS} (?:of|from)|to the {_COMPASS}|from|away|above|below|long|wide|high|tall|deep|"
    r"(?:up|down)stream|inland|offshore|off|apart|in|of(?<!some of)|and|by|per|across|at|on|or|to)\b(?!-)|"
    r"(?:is|was|are|were|being|stands|measures|measuring|only|over|than|to|at|of|and|just|,) "
    r"(?:in (?:length|height|width|diameter|area|size|depth|elevation|circumference)|above (?:mean )?sea level|"
    r"(?:long|wide|high|tall|deep|thick)(?=[,.]| and\b| with\b| at\b| by\b| from\b))|"
    r"(?:of|covers|covering|spanning|measures|measuring|encompasses|occupies|comprises|reaches|reaching|"
    r"than|between|with|up to|totals) (?:and|of|or|with|in|at|to|per|from|is|was)(?= )|"
    r"(?:receives|gets|averages|holds) of\b|(?:at|of|is|to) per\b|at (?:is|was) |(?:is|stands|"
    r"rises) above the ground\b|\d[^.]{0,40} and for the\b|"
    r"(?:located|situated|lies|is|lying) (?:from|away|by road)\b|"
    r"(?<!['’])(?:an?|the) (?:(?:long|high|tall|wide)(?=-)-? |(?:of|and|in|is|was|with) )|"
    r"(?:an?|the|of|at|than|and|approximately)(?=[,.](?: |$))|(?:for|rises|rising) (?:through|along|above sea)\b|"
    r"(?:At|With|Covering|Spanning|Measuring|As of),|At (?:long|high|tall|in|above)\b|The (?:is|was|are)\b)"
)
_DEBRIS = re.compile(
    r"[()\[\]{}|<>=*#@_\\^~☏�•→↑]|https?:|www\.|\.(?:com|org|jpg|png)\b|nbsp|&[a-z]+;|\.\.\.|…|\d{3}[ -]\d{3,4}[ -]\d|"
    r"\b(?:thumb|px|ISBN|Retrieved|Coordinates|Main article|See also|"
    r"citation needed)\b|[a-z]{3}\.[A-Z]|\d° ?[\dNS]|[a-z]\.\d|"
    r"\"\"| ['’],|^(?:\w+ ){0,4}[A-Z][a-z]+(?<!^In)(?<!^At) The [A-Z]|[a-z] - [A-Z]|\b(?:CLOSED|OPEN|NOT|"
    r"FREE)\b|[a-z] (?:The|It|In|By|This) (?:[a-z]|\d{4})"
)
_NOT_DESCRIPTION = re.compile(
    r"\b(?:[Ww]e|[Oo]ur(?! Lady| Saviou?r)|us|[Mm]y|I(?= (?:am|was|have|had|think|"
    r"[a-z]+ed)\b|['’])|[Yy]ou|[Yy]our|[Pp]lease|[Cc]lick|"
    r"[Tt]his (?:article|page|site uses|website|guide|section|list)|see (?:below|above|"
    r"page)|(?:listed|shown|detailed|described) below|"
    r"the following(?! (?:\w+ )?(?:year|day|decade|centur))|as follows|may refer|redirects here|be confused|"
    r"median (?:income|age)|racial makeup|were married couples|householder|poverty line|For every 100)\b|"
    r"^(?:Take|Go|Visit|See|Try|Get|Walk|Drive|Follow|Continue|Turn|Head|Look|Check|Be|Do|Don['’]t|Note|Make|Keep|Bring|"
    r"Come|Enjoy|Explore|Discover|Experience|Learn|Find|Join|Plan|Book|Buy|Call|Ask|Stop|Start|Imagine|Welcome|Let|Read|"
    r"Watch|Use|Expect|Avoid|Stay|Sign|Step|Climb|For other|For more(?! than))\b(?! [A-Z][a-z]+ (?:is|was))"
)
_SELLING = re.compile(
    r"(?i)\b(?:cookies|subscribe|newsletter|javascript|rights reserved|book (?:now|online|in advance)|per night|"
    r"tickets? (?:costs?|from|prices?|are|is)|free cancellation|skip[- ]the[- ]line|check-in|privacy policy|"
    r"last updated|this (?:week|month)|will reopen|(?:is|are) (?:\w+ly |now )?(?:closed|open all year))\b|"
    r"[€£$] ?\d{1,3}(?:[.,]\d\d)?(?![\d,.]*(?: ?[mb]illion|m\b|bn\b|\d))|\d ?€|\d ?[ap]m\b"
)
_ENDING = re.compile(r"[.。][\"”’']?$")
_CUT_AT_ABBREVIATION = re.compile(r"\b(?:Mt|Dr|Mr|Mrs|c|ca|No|e\.g|i\.e|vs)\.$")


def is_prose(text: str) -> bool:
    """What can be judged in any language: a finished sentence, with no markup, prices or site notices in it."""
    if not _ENDING.search(text) or _DEBRIS.search(text) or text[0].islower() or not text.lstrip("\"“'‘")[0].isalnum():
        return False
    if _SELLING.search(text):
        return False
    balanced = text.count('"') % 2 == 0 and text.count("“") == text.count("”")
    return balanced and (text.endswith("。") or _MIN_WORDS <= text.count(" ") + 1 <= _MAX_WORDS)


def is_damaged(text: str) -> bool:
    """Whether extraction lost a figure from it, or cut it short."""
    return bool(_LOST_FIGURE.search(text) or _CUT_AT_ABBREVIATION.search(text))


def is_sound(text: str) -> bool:
    """Whole English prose that describes something."""
    return is_prose(text) and has_main_clause(text) and not is_damaged(text) and not _NOT_DESCRIPTION.search(text)
