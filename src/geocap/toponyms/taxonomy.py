"""The types of place, read from one table that serves maps and text alike."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from geocap.support.errors import InputError
from geocap.support.lazy import lazy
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
    "boundary highway power shop office craft club landuse mountain_pass building"
).split()
_REFINING_KEYS = "religion building water castle_type memorial theatre:genre government".split()
TYPE_KEYS = frozenset(_DECIDING_KEYS + _REFINING_KEYS)


def type_from_tags(tags: Mapping[str, str]) -> PlaceType:
    """The type of an OpenStreetMap object; "place" if its tags say nothing that the table knows."""
    matches = [kind for key in _DECIDING_KEYS if key in tags and (kind := _tag_type(key, tags[key]))]
    if not matches:
        return TYPES["place"]
    kind = matches[0]
    if kind.name == "landmark":
        kind = next((other for other in matches[1:] if other.salience), kind)
    for key in _REFINING_KEYS:
        finer = _tag_type(key, tags[key]) if key in tags else None
        if finer and (finer.is_a(kind.name) or (key == "castle_type" and kind.name == "castle")):
            kind = finer
    return kind


def _tag_type(key: str, value: str) -> PlaceType | None:
    return _BY_TAG.get(f"{key}={value}") or _BY_TAG.get(f"{key}=*")


def type_from_geonames(code: str) -> PlaceType:
    """The type for a class and code such as "S.CSTL"."""
    return _BY_CODE.get(code, TYPES["place"])


@lru_cache(maxsize=2**16)
def type_from_word(word: str) -> PlaceType | None:
    """The type for "church", "Parish Church" or "natural=wood"."""
    key, is_tag, value = word.strip().lower().partition("=")
    return _tag_type(key, value) if is_tag else _BY_WORD.get(name_key(word))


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
