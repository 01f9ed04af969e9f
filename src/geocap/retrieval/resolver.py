"""From a name to one place. Two places are never blended: where it is unclear, the candidates are listed."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

from geocap.corpora.dumps import Article
from geocap.corpora.names import WrittenName, split_qualifier
from geocap.object_types.isa import classify
from geocap.retrieval.articles import ArticleFinder
from geocap.retrieval.candidates import AmbiguousNameError, Candidate
from geocap.support.progress import log
from geocap.text.english.names import COUNTRY_ABBREVIATIONS
from geocap.text.normalization import name_key, name_words
from geocap.toponyms.geometry import distance_m
from geocap.toponyms.index import PlaceIndex
from geocap.toponyms.locality import locate
from geocap.toponyms.place import Place
from geocap.toponyms.position import Position
from geocap.toponyms.taxonomy import TYPES, PlaceType, are_alike

_OPENING_CHARACTERS = 600
_MOST_CANDIDATES = 10
_MOST_MAPPED = 500
_DOMINANT_POPULATION = 8
_SAME_SPOT_M = 2_000
_SAME_TOWN_M = 25_000
_SAME_REGION_M = 500_000


@dataclass(frozen=True, eq=False)
class Referent:
    """One place that a name may mean."""

    name: str
    type: PlaceType | None
    position: Position | None
    articles: tuple[Article, ...] = ()
    """Its own pages, from any wiki."""
    mapped: Place | None = None

    @cached_property
    def aliases(self) -> tuple[str, ...]:
        names = [name for article in self.articles for name in (article.title, *article.aliases)]
        names += (self.mapped.name, self.mapped.english_name) if self.mapped else ()
        return tuple(name for name in dict.fromkeys(names) if name != self.name)

    @cached_property
    def opening(self) -> str:
        texts = [self.name, *(article.text[:_OPENING_CHARACTERS] for article in self.articles)]
        return f" {' '.join(name_words(' '.join(texts)))} "


def surrounding_names(index: PlaceIndex, position: Position) -> list[str]:
    """The district, town, county, state and country at a position, as far as they are known."""
    surroundings = index.around(position)
    locality, neighbourhood = locate(surroundings), surroundings.neighbourhood
    town = locality.town or next(
        (neighbourhood.places[i] for i in surroundings.within(5_000, neighbourhood.of_type("settlement"))), None
    )
    places = (locality.district, town, locality.county, locality.state, locality.country)
    return list(dict.fromkeys(place.english_name for place in places if place))


def mapped_at(index: PlaceIndex, name: str, position: Position) -> Place | None:
    """The nearest place of this name around a position."""
    surroundings, written = index.around(position), WrittenName(name)
    key, places = name_key(written.core), surroundings.neighbourhood.places
    named = [
        i
        for i, place in enumerate(places)
        if place.salience and any(own == key or (own[:2] == key[:2] and written.is_whole(own)) for own in place.keys)
    ]
    close = [i for i in named if surroundings.least_distance_m[i] <= _reach(places[i].kind)]
    return places[min(close, key=lambda i: surroundings.least_distance_m[i])] if close else None


class ToponymResolver:
    def __init__(self, index: PlaceIndex, articles: ArticleFinder, lang: str) -> None:
        self._index, self._articles, self._lang = index, articles, lang

    def resolve(
        self,
        name: str,
        position: Position | None = None,
        mapped: Place | None = None,
    ) -> Referent | None:
        """None if nothing of that name is known."""
        qualifier = split_qualifier(name)[1]
        nearby = surrounding_names(self._index, position) if position else []
        mapped = mapped or (mapped_at(self._index, name, position) if position else None)
        if mapped and (linked := self._linked(mapped)):
            return linked
        everything = self._referents(self._articles.named(name, nearby))
        referents = [referent for referent in everything if self._fits_qualifier(referent, qualifier)]
        if position:
            referents = self._at(
                [r for r in referents if not mapped or are_alike(r.type, mapped.kind)], position, nearby
            )
        if referent := self._dominant(name, referents, has_rivals=len(everything) > 1 and not position):
            return Referent(referent.name, referent.type, referent.position or position, referent.articles, mapped)
        if mapped:
            return _from_map(mapped)
        if position:
            return None
        found = self._index.find(split_qualifier(name)[0], limit=None, exact=True)
        found = _one_for_each_spot(found)
        on_map = [referent for place in found if self._fits_qualifier(referent := _from_map(place), qualifier)]
        referent = self._dominant(name, [r for r in on_map if r.mapped and r.mapped.salience] or on_map, len(found) > 1)
        return self.resolve(name, referent.position, referent.mapped) if referent else None

    def _linked(self, mapped: Place) -> Referent | None:
        """The article that the map itself points to, by Wikidata item or by title."""
        title = (mapped.wikipedia or "").partition(":")[2]
        if not (title or mapped.wikidata):
            return None
        names = dict.fromkeys(filter(None, (title, mapped.english_name, mapped.name)))
        for referent in (r for name in names for r in self._referents(self._articles.named(name, ()))):
            language = f"//{(mapped.wikipedia or '').partition(':')[0]}."
            if any(
                (mapped.wikidata and article.wikidata == mapped.wikidata)
                or (title in (article.title, *article.aliases) and language in (article.url or ""))
                for article in referent.articles
            ):
                return Referent(referent.name, mapped.kind, Position(mapped.lat, mapped.lon), referent.articles, mapped)
        return None

    def _referents(self, articles: Iterable[Article]) -> list[Referent]:
        by_title: dict[str, dict[str | None, Article]] = {}
        for article in articles:
            if not article.lists_meanings:
                by_title.setdefault(name_key(article.title), {}).setdefault(article.url, article)
        referents = []
        for own in (tuple(pages.values()) for pages in by_title.values()):
            kind = next(filter(None, map(self._type_of, own)), None)
            position = next(filter(None, map(_position_of, own)), None)
            if kind or position:
                referents.append(Referent(own[0].title, kind, position, own))
        return referents

    def _type_of(self, article: Article) -> PlaceType | None:
        # The Is-A patterns are English, so an article in another language is given the benefit of the doubt.
        return classify(article.text, article.title) if self._lang == "en" else TYPES["place"]

    def _fits_qualifier(self, referent: Referent, qualifier: str) -> bool:
        parts = [
            COUNTRY_ABBREVIATIONS.get(key, key) for part in re.split("[,()]", qualifier) if (key := name_key(part))
        ]
        known = f"{referent.opening}{referent.type.name if referent.type else ''} "
        if any(f" {part} " not in known for part in parts) and referent.position:
            known += f"{name_key(' '.join(surrounding_names(self._index, referent.position)))} "
        return all(f" {part} " in known for part in parts)

    def _at(self, referents: list[Referent], position: Position, nearby: Sequence[str]) -> list[Referent]:
        """The nearest referent that is close enough or, without coordinates, those whose text says it is here."""
        distances = {
            referent: distance_m(position.lat, position.lon, referent.position.lat, referent.position.lon)
            for referent in referents
            if referent.position
        }
        if close := [referent for referent, distance in distances.items() if distance <= _reach(referent.type)]:
            return [min(close, key=distances.__getitem__)]
        unplaced = [referent for referent in referents if not referent.position]
        for rank, place in enumerate(nearby):
            # A shared state or country can tell towns apart, but not churches.
            is_wide = rank >= len(nearby) - 2 and len(nearby) > 2
            here = [
                referent
                for referent in unplaced
                if f" {name_key(place)} " in referent.opening
                and (name_key(place) != name_key(split_qualifier(referent.name)[0]) or rank == len(nearby) - 1)
                and not (is_wide and _reach(referent.type) == _SAME_SPOT_M)
                and not (is_wide and rank == len(nearby) - 1 and split_qualifier(referent.name)[1])
            ]
            if here:
                return here
        return []

    def _dominant(self, name: str, referents: list[Referent], has_rivals: bool) -> Referent | None:
        if not referents:
            return None
        # A wiki gives the bare title, or its redirect, to the meaning that its editors found dominant.
        key = name_key(name)
        primary = [r for r in referents if r.articles and key in map(name_key, (r.name, *r.aliases))]
        primary = [r for r in primary if name_key(r.name) == key] or primary
        bare = [r for r in referents if r.articles and not split_qualifier(r.name)[1]]
        first, *others = ranked = sorted(primary or bare or referents, key=lambda referent: -_population(referent))
        if others and _population(first) <= _DOMINANT_POPULATION * max(1_000, _population(others[0])):
            raise AmbiguousNameError(name, list(map(self._candidate, ranked[:_MOST_CANDIDATES])))
        if (has_rivals and not split_qualifier(name)[1]) or name_key(first.name) != key:
            log.info(f"Taking {name!r} to be {self._candidate(first)}")
        return first

    def _candidate(self, referent: Referent) -> Candidate:
        position = referent.position
        around = surrounding_names(self._index, position) if position else []
        return Candidate(
            referent.name,
            referent.type.name if referent.type else None,
            ", ".join(name for name in around[-3:] if name not in referent.name) or None,
            position.lat if position else None,
            position.lon if position else None,
            referent.articles[0].url if referent.articles else None,
        )


def _one_for_each_spot(places: list[Place]) -> list[Place]:
    """A castle and its grounds share a name, and are one place to a reader."""
    kept: list[Place] = []
    for place in places[:_MOST_MAPPED]:
        if all(distance_m(place.lat, place.lon, other.lat, other.lon) > _SAME_SPOT_M / 2 for other in kept):
            kept.append(place)
    return kept


def _position_of(article: Article) -> Position | None:
    if article.lat is None or article.lon is None or abs(article.lat) > 90 or abs(article.lon) > 180:
        return None
    return Position(article.lat, article.lon)


def _from_map(place: Place) -> Referent:
    return Referent(place.english_name, place.kind, Position(place.lat, place.lon), mapped=place)


def _population(referent: Referent) -> int:
    return referent.mapped.population if referent.mapped else 0


def _reach(kind: PlaceType | None) -> float:
    """How far from its one listed point a visitor to such a place can be."""
    if kind and kind.is_a(
        "country", "state", "region", "county", "river", "sea", "mountain range", "island", "highway"
    ):
        return _SAME_REGION_M
    is_small = kind and kind.is_a("structure", "street", "garden", "cemetery")
    return _SAME_SPOT_M if is_small else _SAME_TOWN_M
