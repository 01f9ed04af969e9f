"""Roughly when the events of a sentence took place."""

import re
from functools import lru_cache

_YEAR = re.compile(
    r"\b(?:(?P<before>\d[\d,]{0,6}) BCE?\b|(?P<century>\d\d?)(?:st|nd|rd|th)[ -]centur\w+(?P<bc> BC)?|"
    r"(?<![\d,.])(?P<year>1\d{3}|20\d\d|(?:(?<=[Ii]n )|(?<=AD )|"
    r"(?<=[Bb]y ))\d{3})s?\b(?![,.]\d| (?:m|ft|feet|met\w+|km)\b))"
)
_ERAS = {
    "years ago": -20_000, "prehistoric": -10_000, "Stone Age": -8_000, "Neolithic": -4_000, "Bronze Age": -2_000,
    "Iron Age": -600, "antiquity": -300, "Romans": 50, "Roman times": 100, "Middle Ages": 1100,
    "medieval times": 1100, "Industrial Revolution": 1780, "Victorian": 1860, "World War II": 1942,
    "Second World War": 1942, "World War I": 1916, "First World War": 1916,
}  # fmt: skip
_ERA = re.compile("|".join(_ERAS))


@lru_cache(maxsize=256)
def year_of(text: str) -> int | None:
    """The first year or century that the text gives, negative before Christ; failing that, its era."""
    if not (dated := _YEAR.search(text)):
        era = _ERA.search(text)
        return _ERAS[era[0]] if era else None
    if dated["century"]:
        return (int(dated["century"]) * 100 - 50) * (-1 if dated["bc"] else 1)
    return int(dated["year"]) if dated["year"] else -int(dated["before"].replace(",", ""))
