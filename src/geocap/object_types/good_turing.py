"""Formula 3: Good-Turing probabilities, with the counts of counts smoothed as Gale and Sampson do."""

import math
from collections.abc import Mapping
from statistics import linear_regression
from typing import NamedTuple

# Gale leaves the raw counts once they are within this many standard deviations of the line.
_DEVIATIONS = 1.65


class Estimate(NamedTuple):
    probability: dict[int, float]
    """Of one n-gram that was seen r times, by r."""
    unseen_mass: float


def simple_good_turing(counts_of_counts: Mapping[int, int]) -> Estimate:
    """`counts_of_counts` says how many n-grams were seen r times, by r."""
    total = sum(r * n_r for r, n_r in counts_of_counts.items())
    slope = _slope(counts_of_counts) if len(counts_of_counts) > 1 else 0
    # On a line as flat as this, smoothing would raise counts instead of discounting them.
    if slope >= -1:
        return Estimate({r: r / (total + 1) for r in counts_of_counts}, 1 / (total + 1))
    adjusted = _adjusted_counts(counts_of_counts, slope)
    unseen_mass = counts_of_counts.get(1, 0) / total
    scale = (1 - unseen_mass) / sum(adjusted[r] * n_r for r, n_r in counts_of_counts.items())
    return Estimate({r: adjusted[r] * scale for r in counts_of_counts}, unseen_mass)


def _slope(counts_of_counts: Mapping[int, int]) -> float:
    """Of log N(r) against log r, with each N(r) spread over the gap to its neighbours."""
    seen = sorted(counts_of_counts)
    below = [0, *seen[:-1]]
    above = [*seen[1:], 2 * seen[-1] - below[-1]]
    spread = [2 * counts_of_counts[r] / (high - low) for r, low, high in zip(seen, below, above, strict=True)]
    return linear_regression(list(map(math.log, seen)), list(map(math.log, spread))).slope


def _adjusted_counts(counts_of_counts: Mapping[int, int], slope: float) -> dict[int, float]:
    """r*: Turing's own estimate while it differs clearly from the line's, and the line's from there on."""
    adjusted, trusts_raw = {}, True
    for r in sorted(counts_of_counts):
        n_r, n_next = counts_of_counts[r], counts_of_counts.get(r + 1, 0)
        raw, smooth = (r + 1) * n_next / n_r, (r + 1) * (1 + 1 / r) ** slope
        deviation = (r + 1) / n_r * math.sqrt(n_next * (1 + n_next / n_r))
        trusts_raw = trusts_raw and n_next > 0 and abs(raw - smooth) > _DEVIATIONS * deviation
        adjusted[r] = raw if trusts_raw else smooth
    return adjusted
