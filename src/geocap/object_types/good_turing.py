"""Formula 3: Good-Turing probabilities, with the counts of counts smoothed as Gale and Sampson do."""

import warnings
from collections import Counter
from collections.abc import Mapping
from typing import NamedTuple


class Estimate(NamedTuple):
    probability: dict[int, float]
    """Of one n-gram that was seen r times, by r."""
    unseen_mass: float


def simple_good_turing(counts_of_counts: Mapping[int, int]) -> Estimate:
    from nltk.probability import FreqDist, SimpleGoodTuringProbDist

    class GaleEstimator(SimpleGoodTuringProbDist):  # type: ignore[misc]
        def _variance(self, r: int, nr: int, nr_1: int) -> float:
            # Gale leaves the raw counts once they are within 1.65 deviations of the line; NLTK uses 1.96.
            return float(super()._variance(r, nr, nr_1) * (1.65 / 1.96) ** 2)

    tally, total = Counter(counts_of_counts), sum(r * n_r for r, n_r in counts_of_counts.items())

    class Tally(FreqDist):  # type: ignore[misc]
        """One n-gram of each count stands for all, which spares a dictionary of millions."""

        def r_Nr(self, bins: int | None = None) -> Counter[int]:
            return tally

        def N(self) -> int:
            return total

        def B(self) -> int:
            return tally.total()

    counts = Tally({r: r for r in counts_of_counts})
    # NLTK warns, and gives no probabilities, where too few distinct counts leave it no line to fit.
    with warnings.catch_warnings(record=True, action="always") as complaints:
        estimator = GaleEstimator(counts) if len(counts_of_counts) > 1 else None
    if estimator is None or complaints:
        return Estimate({r: r / (total + 1) for r in counts_of_counts}, 1 / (total + 1))
    return Estimate({r: estimator.prob(r) for r in counts_of_counts}, counts_of_counts.get(1, 0) / total)
