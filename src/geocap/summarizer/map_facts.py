"""A short description from the map alone, for a place that no document covers."""

from collections.abc import Sequence

from geocap.text.tokens import word_count
from geocap.toponyms.place import Place

_MIN_AREA_M2 = 10_000


def describe_from_map(place: Place, nearby: Sequence[str], limit: int) -> list[str]:
    """`nearby` runs from the district to the country. The town may be only the nearest, so just a town says "in"."""
    where = [name for name in nearby if name not in place.all_names]
    kind = "place" if place.type in ("building", "structure", "organization") else place.type
    article = "an" if kind[0] in "aeio" else "a"
    local, wide = where[:-2], where[-2:]
    setting = f" in or near {', '.join(local[-1:] + wide)}" if local and not place.kind.is_a("settlement") else ""
    setting = setting or (f" in {', '.join(wide)}" if wide else "")
    facts = [f"According to the map, {place.english_name} is {article} {kind}{setting}."]
    if place.name != place.english_name:
        facts.append(f"Its local name is {place.name}.")
    if place.population:
        facts.append(f"Its recorded population is {place.population:,}.")
    if place.area_m2 >= _MIN_AREA_M2:
        hectares = place.area_m2 / 10_000
        facts.append(f"It covers about {f'{hectares / 100:,.0f} km²' if hectares >= 1000 else f'{hectares:.0f} ha'}.")
    while word_count(" ".join(facts)) > limit:
        facts.pop()
    return facts
