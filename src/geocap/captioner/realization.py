"""Turning a subject and its references into English."""

import re
import zlib
from collections.abc import Sequence
from typing import NamedTuple

from geocap.captioner.subject.vocabulary import Subject
from geocap.toponyms.place import Place
from geocap.toponyms.relations import DIRECTIONS, STATE_DISTANCE_BEYOND_M
from geocap.toponyms.surroundings import Sighting
from geocap.toponyms.taxonomy import type_from_word

_HAS_ARTICLE = re.compile(r"(?i)(the|le|la|les|el|il|lo|los|las|der|die|das|ye|y|yr|an?) |l['’]")
_ROAD_NUMBER = re.compile(r"[A-Z]{1,2}[- ]?\d+(\(M\))?")
_NAMED_FOR_SOMEONE = re.compile(r"(St\.?|Saint) |\w+['’]s\b")
_TAKES_ARTICLE = re.compile(
    r"(Museum|Gallery|Hotel|Inn|Arms|Theatre|Theater|Opera|Library|Memorial|Monument|Institute|Centre|Center|"
    r"Canal|Sea|Ocean|Channel|Islands|Isles|Mountains|Hills|Alps|Desert|Peninsula|Valley|Estate|Bypass|Trail|"
    r"Casino|Fountain|Club|Hut|Republic|Emirates|Territory|Territories)$|"
    r"(River|Isle|Democratic|Republic|Zoological|Botanical|Japanese Garden|Gulf|Strait|Royal|"
    r"National|United|Old Town|Summer Palace|Winter Palace|Imperial|Musée|Hôtel|Hotel)\b|"
    r"(Church|Chapel|Cathedral|Basilica|Temple|Palace|Castle|Tower|Museum|University|Bay|Firth|Sound|Forest|"
    r"Vale|Port|Mouth|House|Bank|Garden|Gardens|Statue|City|Borough|District|County|Province|Municipality) of "
)
_COUNTRIES_WITH_ARTICLE = {
    "Netherlands",
    "Philippines",
    "Bahamas",
    "Maldives",
    "Gambia",
    "Seychelles",
    "Comoros",
}
_RIVERS_WITHOUT_ARTICLE = re.compile(r"(Brook|Burn|Beck|Water|Creek|Gill|Dyke|Drain)$|(Afon|Allt|Nant) ")
_EVERYDAY_NAME = re.compile(r"(?i)(village|town|church|parish|memorial|community|methodist|baptist) \w+")
_STATION = re.compile(r"(?i)sta[tz]i|esta[cç]|halt|gare|bahnhof|asema|terminal|terminus|dworzec|nádraží")
_SAINT = re.compile(r"(St\.?|Saint|All Saints|Holy|Our Lady)\b")
_CHURCH = re.compile(r"(?i)church|chapel|cathedral|basilica|abbey|minster|priory|kir[ck]|kapelle|centre|hall")
_JUST_M = 1_000
_CLOSE_M = 300
_INTERIOR = "the interior of"


class Claim(NamedTuple):
    """One reference that a caption makes."""

    relation: str
    seen: Sighting


def is_generic(name: str) -> bool:
    """A description rather than a name: "War Memorial", "Village Hall", or a mere label such as "B" or "12"."""
    if re.fullmatch(r"[A-Za-z]|\d+", name):
        return True
    return type_from_word(name) is not None or bool(_EVERYDAY_NAME.fullmatch(name) and name.endswith(("all", "rch")))


def with_article(place: Place, lang: str = "en") -> str:
    name = place.name_in(lang)
    # Stations and churches are often mapped under the bare name of their town or saint.
    if place.kind.is_a("railway station") and not _STATION.search(name):
        return f"{name} station"
    if place.kind.is_a("church") and _SAINT.match(name) and not _CHURCH.search(name):
        return f"{name} church" if name.endswith(("'s", "’s")) else f"the church of {name}"
    return f"the {name}" if _takes_article(name, place) else name


def _takes_article(name: str, place: Place) -> bool:
    kind = place.kind
    if _HAS_ARTICLE.match(name) or _NAMED_FOR_SOMEONE.match(name):
        return False
    if kind.is_a("settlement", "district", "municipality", "locality"):
        return name.startswith(("City of ", "Old Town"))
    if kind.is_a("way"):
        return bool(_ROAD_NUMBER.fullmatch(name)) or name.endswith(("Bypass", "Trail", "Path", "Railway", "Line"))
    if kind.name in ("river", "waterway"):
        return not _RIVERS_WITHOUT_ARTICLE.search(name)
    if kind.is_a("pub") or name in _COUNTRIES_WITH_ARTICLE or is_generic(name):
        return not name.endswith(("'s", "’s"))
    return any(found[1] or found.start() == 0 for found in _TAKES_ARTICLE.finditer(name))


def realize(subject: Subject | None, claims: Sequence[Claim], lang: str = "en", *, varied: bool = True) -> str:
    text = subject.phrase if subject else ""
    previous: Claim | None = None
    for claim in claims:
        place = claim.seen.place
        if claim.relation == "shows":
            text = (
                f"{_INTERIOR} {with_article(place, lang)}" if text.startswith(_INTERIOR) else with_article(place, lang)
            )
        elif previous and claim.relation == "in" and _is_address(place) and _reads_as_address(previous, place):
            text += f", {place.name_in(lang)}"
        elif previous and previous.relation == claim.relation == "near":
            text += f" and {with_article(place, lang)}"
        else:
            pause = "," if previous and _needs_pause(previous, claim) else ""
            text += f"{pause} {_preposition(claim, varied)} {with_article(place, lang)}"
        previous = claim
    return sentence_case(text.strip())


def _needs_pause(previous: Claim, claim: Claim) -> bool:
    if claim.relation in DIRECTIONS:
        return True
    return previous.relation != "shows" and (_is_address(claim.seen.place) or previous.relation == "near")


def sentence_case(text: str) -> str:
    return text[:1].upper() + text[1:]


def _is_address(place: Place) -> bool:
    return place.kind.is_a("settlement", "division")


def _reads_as_address(previous: Claim, container: Place) -> bool:
    """ "Near Kehl, France" would put Kehl in France; there the caption must say "in"."""
    place = previous.seen.place
    if previous.relation in ("in", "on", "along"):
        return True
    if previous.relation == "shows":
        return False
    if not _is_address(place) and not container.is_area and container.kind.is_a("settlement"):
        return previous.seen.distance_m < _CLOSE_M
    if container.is_area:
        return bool(container.shape.intersects(place.shape))
    if container.type == "country":
        return place.country_code in (None, container.country_code)
    return container.type != "state" or place.state_name in (None, container.name)


def _preposition(claim: Claim, varied: bool) -> str:
    relation, (place, distance_m, _) = claim
    if relation in DIRECTIONS and distance_m > STATE_DISTANCE_BEYOND_M:
        return f"{distance_m / 1000:.0f} km {relation}"
    if relation == "in" and place.kind.is_a("island", "moor", "beach", "mountain", "glacier", "bridge", "lake"):
        return "on"
    forms = [relation]
    if relation in DIRECTIONS:
        forms += [relation, f"just {relation}" if distance_m < _JUST_M else f"to the {relation}"]
    elif relation == "near" and distance_m < _CLOSE_M and not _is_address(place):
        forms += [relation, "close to"]
    elif relation == "at" and distance_m > 0 and not place.kind.is_a("mountain", "pass", "railway station"):
        forms += ["by", "beside"]
    # The place picks the form, so that every frame of one bridge is worded alike.
    return forms[zlib.crc32(place.source_id.encode()) % len(forms)] if varied and not place.is_own else relation
