"""The types of place, read from one table that serves maps and text alike."""

import itertools
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from geocap.support.errors import InputError
from geocap.support.lazy import lazy
from geocap.support.strings import ascii_words
from geocap.text.english.sights import PREPOSITIONS
from geocap.text.normalization import name_key


@dataclass(frozen=True, eq=False)
class PlaceType:
    name: str
    number: int
    lineage: tuple[str, ...]
    """This type, its parent, and so on up to "place"."""
    salience: int
    tags: tuple[str, ...]
    geonames_codes: tuple[str, ...]
    words: tuple[str, ...]

    def is_a(self, *names: str) -> bool:
        return not self._ancestry.isdisjoint(names)

    @lazy
    def can_be_a_sight(self) -> bool:
        """A town's or a firm's article and translations are not about something to look at."""
        return self.name != "place" and not self.is_a("area", "settlement", "stop", "marker", "company", "bank")

    @lazy
    def _ancestry(self) -> frozenset[str]:
        return frozenset(self.lineage)


def _read_table() -> Iterator[PlaceType]:
    lines = (Path(__file__).parent / "data" / "types.txt").read_text(encoding="utf-8").splitlines()
    ancestors: list[PlaceType] = []
    for number, line in enumerate(line for line in lines if not line.startswith("#")):
        del ancestors[(len(line) - len(line.lstrip())) // 2 :]
        name, salience, tags, codes, words = (cell.strip() for cell in (line + "||||").split("|")[:5])
        ancestors.append(
            PlaceType(
                name,
                number,
                (name, *(ancestor.name for ancestor in reversed(ancestors))),
                int(salience) if salience else ancestors[-1].salience,
                tuple(tags.split()),
                tuple(codes.split()),
                tuple(words.split(", ")) if words else (),
            )
        )
        yield ancestors[-1]


TYPES = {kind.name: kind for kind in _read_table()}
_BY_TAG = {tag: kind for kind in TYPES.values() for tag in kind.tags}
_BY_CODE = {code: kind for kind in TYPES.values() for code in kind.geonames_codes}
_BY_WORD = {name_key(word): kind for kind in TYPES.values() for word in kind.words} | {
    name_key(name): kind for name, kind in TYPES.items()
}

# What an object is used for comes before what it was built as: a pub in an old chapel is a pub.
_DECIDING_KEYS = (
    "place natural waterway aeroway railway historic amenity leisure attraction man_made tourism "
    "boundary highway power shop office craft club landuse mountain_pass barrier military geological building"
).split()
_REFINING_KEYS = (
    "religion building water castle_type memorial theatre:genre government artwork_type defensive_works".split()
)
# A refining tag may give a type that does not lie below these.
_REPLACEABLE = {("castle_type", "castle"), ("water", "lake"), ("artwork_type", "statue")}
TYPE_KEYS = frozenset(_DECIDING_KEYS + _REFINING_KEYS)
# These say that an object is worth seeing, but not what it is.
VAGUE_TYPES = ("landmark", "site", "historic building")
# What an object is built as or stands on does not make its user a sight: a cafe in a church, a shop on a retail park.
_BACKGROUND_KEYS = ("building", "landuse")
_SIGHT_SALIENCE = 2
_LONGEST_TYPE_WORDS = 3


def type_from_tags(tags: Mapping[str, str]) -> PlaceType:
    """The type of an OpenStreetMap object; "place" if its tags say nothing that the table knows."""
    matches = [(key, kind) for key in _DECIDING_KEYS if key in tags for kind in _tag_types(key, tags[key])]
    if not matches:
        return TYPES["place"]
    kind = _decide(matches) if len(matches) > 1 else matches[0][1]
    for key in _REFINING_KEYS:
        for finer in _tag_types(key, tags[key]) if key in tags else ():
            if finer.is_a(kind.name) or (key, kind.name) in _REPLACEABLE:
                kind = finer
    return kind


def _decide(matches: list[tuple[str, PlaceType]]) -> PlaceType:
    kinds = [kind for _, kind in matches]
    names = [kind.name for kind in kinds]
    first = kinds[0]
    if first.is_a("division"):
        return first
    # A fountain's basin is also tagged as water, and a museum as what it used to be.
    if "fountain" in names and first.is_a("water"):
        return TYPES["fountain"]
    if "museum" in names and first.salience < TYPES["museum"].salience:
        return TYPES["museum"]
    is_vague = first.name in VAGUE_TYPES
    sights = [
        kind
        for key, kind in matches
        if kind.salience >= _SIGHT_SALIENCE and (kind is first or is_vague or key not in _BACKGROUND_KEYS)
    ]
    if specific := [kind for kind in sights if kind.name not in VAGUE_TYPES]:
        return specific[0]
    if "landmark" in names:
        return TYPES["landmark"]
    # Being old does not make someone's house a sight.
    if home := next((kind for kind in kinds if kind.is_a("property")), None):
        return home if is_vague else first
    if sights and any(kind.is_a("building") for kind in kinds):
        return TYPES["historic building"]
    return sights[0] if sights else first


@lru_cache(maxsize=2**14)
def _tag_types(key: str, value: str) -> tuple[PlaceType, ...]:
    """One for each of the values in "a;b" that the table knows."""
    named = [_BY_TAG.get(f"{key}={part.strip()}") for part in value.split(";")]
    return tuple(filter(None, named if any(named) else [_BY_TAG.get(f"{key}=*")]))


def type_from_phrase(phrase: str) -> PlaceType | None:
    """By its head: the last type word before any preposition, as in "Old Church of Ely", "canyon carved by ice"."""
    words = list(itertools.takewhile(lambda word: word not in PREPOSITIONS, ascii_words(phrase.partition(",")[0])))
    for end in range(len(words), 0, -1):
        for start in range(max(0, end - _LONGEST_TYPE_WORDS), end):
            if kind := _BY_WORD.get(name_key(" ".join(words[start:end]))):
                return kind
    return None


def type_from_geonames(code: str) -> PlaceType:
    """The type for a class and code such as "S.CSTL"."""
    return _BY_CODE.get(code, TYPES["place"])


@lru_cache(maxsize=2**16)
def type_from_word(word: str) -> PlaceType | None:
    """The type for "church", "Parish Church" or "natural=wood"."""
    key, is_tag, value = word.strip().lower().partition("=")
    return next(iter(_tag_types(key, value)), None) if is_tag else _BY_WORD.get(name_key(word))


def are_alike(kind: PlaceType | None, other: PlaceType | None) -> bool:
    """Sources call one place a town and a parish, or a park and a landmark, but never a town and a church."""
    if not kind or not other:
        return True
    built = ("building", "venue", "organization", "railway station", "way")
    return not any(a.is_a(*built) and b.is_a("settlement", "country") for a, b in ((kind, other), (other, kind)))


def require_type(word: str) -> PlaceType:
    kind = type_from_word(word)
    if kind is None:
        import difflib

        close = difflib.get_close_matches(word.lower(), TYPES, n=1)
        raise InputError(f"{word!r} is not a type of place; try {close[0] if close else 'church'!r}")
    return kind
