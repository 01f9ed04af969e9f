"""One scale of fame, for lists of sights and for maps."""

import math

import numpy as np

# The scale is that of a list of 141,000 sights drawn from Wikipedia: the fame at each of these ranks.
_FAME_BY_RANK = {1: 1.0, 10: 0.93, 100: 0.81, 1_000: 0.65, 10_000: 0.52, 70_000: 0.43, 140_000: 0.35}

WELL_KNOWN, WORLD_FAMOUS = 0.52, 0.65
"""About the world's first 10,000 sights, and its first 1,000."""

HAS_AN_ARTICLE = 0.35
"""The least fame of a place that an encyclopedia has heard of."""

# Fitted by benchmarks/fame.py to the objects that are both on that list and in a map.
WEIGHTS = {"intercept": 0.439, "log names": 0.032, "log size": 0.025}
# Set by judgement: few objects without an article are on the list, and those few are not typical of the rest.
_UNLINKED = 0.25
_ITEM_ONLY = 0.05
# Beyond this, size says nothing more of fame.
_LARGEST_RADIUS_M = 5_000


def fame_at_rank(rank: float) -> float:
    return round(float(np.interp(math.log(rank), np.log(list(_FAME_BY_RANK)), list(_FAME_BY_RANK.values()))), 3)


def signs_of_fame(name_count: int, radius_m: float) -> dict[str, float]:
    return {
        "intercept": 1,
        "log names": math.log1p(name_count),
        "log size": math.log1p(min(radius_m, _LARGEST_RADIUS_M) / 100),
    }


def estimate_fame(has_article: bool, has_item: bool, name_count: int, radius_m: float) -> float:
    """From a map's links to Wikipedia and Wikidata, its number of translated names, and size."""
    fame = sum(WEIGHTS[sign] * value for sign, value in signs_of_fame(name_count, radius_m).items())
    return fame - (0 if has_article else _ITEM_ONLY if has_item else _UNLINKED)
