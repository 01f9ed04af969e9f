"""Plain text from MediaWiki markup, keeping the figures and names that templates hold."""

import html
import re
from collections.abc import Callable

_HIDDEN = re.compile(
    r"<!--|<(ref|gallery|math|timeline|imagemap|score|table|syntaxhighlight|mapframe)\b[^<>]{0,500}?(/?)>",
    re.I,
)
_TEMPLATE_MARKS = re.compile(r"\{\{|\}\}")
_TABLE_MARKS = re.compile(r"^[ :]{0,9}\{\||^ {0,9}\|\}", re.MULTILINE)
_LINK_MARKS = re.compile(r"\[\[|\]\]")
_EXTERNAL_LINK = re.compile(r"\[(?:https?:)?//[^\s\[\]]{1,2000}(?: ([^\[\]\n]{0,500}))?\]")
_TAG = re.compile(r"</?[a-zA-Z][^<>]{0,500}>|'{2,5}|__[A-Z]{1,30}__")
_NOT_AN_ARTICLE = re.compile(r"(?i):?(file|image|category|media|datei|fichier|archivo|[a-z]{2,3}(-[a-z]+)?):\S")
_FIGURE = re.compile(r"[-−+]?[\d.,/+]+")
_MAX_NESTING = 40
LOST = "\ufffd"
"""Stands where a template that we cannot read held words, so that no summary uses the sentence."""
_UNKNOWN = "\0"
# Between sentences or lines, an unknown template is a box or a footnote. Inside one, it held words.
_UNKNOWN_IN_A_SENTENCE = re.compile(r"(?<=[^\s.!?\0] )\0|(?<=[(\-–])\0|\0(?= [a-z])(?<![^\s]\0)")

_UNITS = {
    "km2": "km²", "sqkm": "km²", "m2": "m²", "m3": "m³", "sqmi": "square miles", "sqft": "square feet",
    "mi": "miles", "ft": "feet", "in": "inches", "yd": "yards", "acre": "acres", "ha": "hectares",
    "nmi": "nautical miles", "cuft": "cubic feet", "C": "°C", "F": "°F", "m3/s": "m³/s",
}  # fmt: skip
_SINGULAR = {"feet": "foot", "inches": "inch", "square feet": "square-foot", "cubic feet": "cubic-foot"}
_RANGE_WORDS = {"-": "–", "–": "–", "to": " to ", "and": " and ", "or": " or ", "by": " by ", "x": " by "}
_SYMBOLS = {
    "ndash": "–",
    "mdash": "—",
    "snd": " – ",
    "spaced ndash": " – ",
    "nbsp": " ",
    "'": "'",
    "'s": "'s",
}
_LAST_ARGUMENT = {"lang", "nowrap", "small", "transl", "transliteration", "linktext", "sic", "nobold"}
_FIRST_ARGUMENT = {"abbr", "ill", "nihongo", "val", "formatnum", "flag", "phone", "iata", "em", "strong"}
_UNIT_TEMPLATES = {"km", "m", "mi", "ft", "ha", "km2"}
_CURRENCIES = {"us$": "US$", "usd": "US$", "gbp": "£", "£": "£", "eur": "€", "€": "€", "a$": "A$", "inr": "₹"}
_ALL_ARGUMENTS = {"unité", "nombre", "nb", "date", "date-", "nobr"}
# Notes, pronunciations and other templates that say nothing in the sentence itself.
_SILENT = re.compile(r"ipa|respell|pron|audio|lang-|cit|sfn|efn|refn?$|harv|r$|cn$|fact$|anchor|coord|use |\w+ needed")
_LISTINGS = {"see", "do", "listing", "marker"}


def plain_text(wikitext: str) -> str:
    """Paragraphs only: no headings, tables, references, pictures or categories."""
    text = _without_hidden(wikitext)
    text = _resolve(text, _LINK_MARKS, "[[", _link)
    text = _resolve(text, _TEMPLATE_MARKS, "{{", _template)
    text = _UNKNOWN_IN_A_SENTENCE.sub(LOST, text).replace(_UNKNOWN, "")
    text = _resolve(text, _TABLE_MARKS, "{|", lambda _: "")
    text = html.unescape(_TAG.sub("", _EXTERNAL_LINK.sub(lambda link: link[1] or "", text)))
    lines = (" ".join(line.lstrip("*#:; ").split()) for line in text.splitlines())
    return "\n".join(line for line in lines if line and line[0] not in "=|!")


def _without_hidden(text: str) -> str:
    kept, at, unclosed = [], 0, set()
    while opening := _HIDDEN.search(text, at):
        kept.append(text[at : opening.start()])
        at = opening.end()
        closing = f"</{opening[1]}>" if opening[1] else "-->"
        if not opening[2] and closing not in unclosed:
            end = text.find(closing, at)
            if end < 0:
                unclosed.add(closing)
            else:
                at = end + len(closing)
    return "".join(kept) + text[at:]


def _resolve(text: str, marks: re.Pattern[str], opener: str, render: Callable[[str], str]) -> str:
    """Replace nested brackets from the inside out, in one pass."""
    stack: list[list[str]] = [[]]
    at = 0
    for mark in marks.finditer(text):
        stack[-1].append(text[at : mark.start()])
        at = mark.end()
        if mark[0].endswith(opener):
            if len(stack) < _MAX_NESTING:
                stack.append([])
        elif len(stack) > 1:
            inner = "".join(stack.pop())
            stack[-1].append(render(inner))
    return "".join(piece for level in stack for piece in level) + text[at:]


def _link(inner: str) -> str:
    target, has_label, label = inner.partition("|")
    is_picture = "thumb" in label or target.lower().endswith((".jpg", ".png", ".svg"))
    if ":" in target and (is_picture or (_NOT_AN_ARTICLE.match(target) and (not has_label or "|" in label))):
        return ""
    return label or target


def _template(inner: str) -> str:
    name, *cells = (cell.strip() for cell in re.sub(r"(?i)^formatnum:", "formatnum|", inner).split("|"))
    name = name.lower()
    arguments = [cell for cell in cells if "=" not in cell]
    options = {key.strip(): value.strip() for key, _, value in (cell.partition("=") for cell in cells)}
    if name in _LISTINGS:
        return ". ".join(filter(None, (options.get("name"), options.get("content"))))
    if name in _SYMBOLS or _SILENT.match(name):
        return _SYMBOLS.get(name, "")
    if not arguments:
        return _UNKNOWN
    if name in _CURRENCIES:
        return _CURRENCIES[name] + arguments[0]
    if name in _ALL_ARGUMENTS:
        return " ".join(filter(None, arguments))
    if name in ("convert", "cvt") or name in _UNIT_TEMPLATES:
        return _quantity(arguments if name in ("convert", "cvt") else [arguments[0], name], options)
    if name in ("circa", "c."):
        return f"c. {arguments[0]}"
    if name == "as of":
        return f"{'as' if options.get('lc') else 'As'} of {arguments[0]}"
    return arguments[-1] if name in _LAST_ARGUMENT else arguments[0] if name in _FIRST_ARGUMENT else _UNKNOWN


def _quantity(arguments: list[str], options: dict[str, str]) -> str:
    """The figure as the editor gave it: 5|to|7|mi|km is "5 to 7 miles"."""
    figure, *rest = arguments
    while len(rest) > 2 and (joint := _RANGE_WORDS.get(rest[0].removesuffix("(-)"))):
        figure, rest = figure + joint + rest[1], rest[2:]
    if not rest:
        return figure
    unit = _UNITS.get(rest[0], rest[0])
    is_adjective = options.get("adj") in ("on", "mid") or options.get("sing") == "on"
    if (is_adjective or figure == "1") and len(unit) > 3:
        unit = _SINGULAR.get(unit, unit.removesuffix("s"))
    quantity = f"{figure}{'-' if is_adjective else ' '}{unit}"
    # Feet and inches come as two pairs.
    has_second_pair = len(rest) > 2 and _FIGURE.fullmatch(rest[1]) and rest[2] in ("in", "ft", "oz")
    return f"{quantity} {rest[1]} {_UNITS.get(rest[2], rest[2])}" if has_second_pair else quantity
