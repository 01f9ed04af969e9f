"""Whether spatial expressions are used as people use them (Nikiforova et al., section 5.2 and table 7)."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

from geocap.captioner.datasets.usage import EXPRESSIONS, Usage
from geocap.captioner.realization import Claim
from geocap.support.extras import needs_extra

# The published counts put everything further into their last bin.
_MAX_DISTANCE_KM = 2.05


@dataclass(frozen=True)
class ExpressionScore:
    system: str
    expression: str
    parameter: str
    n: int
    value: float
    """The Wasserstein distance from people's use, in km or degrees; for types, the Jensen-Shannon distance."""
    random: float
    """The same, with each name replaced by a random one from its photo's context."""


def usage_of(claims: Iterable[Claim]) -> Usage:
    usage = Usage({}, {}, {})
    for relation, (place, distance_m, bearing) in claims:
        # People's "along" covers what geocap may also call "on".
        expression = "along" if relation == "on" else relation
        if expression in EXPRESSIONS and not place.kind.is_a("division"):
            if expression.endswith(" of"):
                usage.azimuths_deg.setdefault(expression, []).append((bearing + 180) % 360 - 180)
            else:
                usage.distances_km.setdefault(expression, []).append(min(distance_m / 1000, _MAX_DISTANCE_KM))
                usage.types.setdefault(expression, []).append(place.type)
    return usage


def score_expressions(system: str, own: Usage, shuffled: Usage, human: Usage) -> Iterator[ExpressionScore]:
    with needs_extra("evaluate", "scoring spatial words"):
        from scipy.stats import wasserstein_distance

    for expression in EXPRESSIONS:
        for parameter in ("distances_km", "azimuths_deg", "types"):
            values = [getattr(usage, parameter).get(expression) for usage in (human, own, shuffled)]
            if all(values) and (parameter != "types" or expression in ("along", "across")):
                measure = _jensen_shannon if parameter == "types" else wasserstein_distance
                ours, chance = (round(float(measure(values[0], other)), 3) for other in values[1:])
                yield ExpressionScore(system, expression, parameter, len(values[1]), ours, chance)


def _jensen_shannon(first: list[str], second: list[str]) -> float:
    with needs_extra("evaluate", "scoring spatial words"):
        from scipy.spatial.distance import jensenshannon

    names = sorted({*first, *second})
    counts = ([Counter(own)[name] for name in names] for own in (first, second))
    return float(jensenshannon(*counts, base=2))


def plot_usage(usages: Mapping[str, Usage], path: Path) -> None:
    """Each expression's cumulative distribution, one line for people and one for each system."""
    with needs_extra("plots", "plotting"):
        from matplotlib.figure import Figure
    figure = Figure(figsize=(13, 6), layout="constrained")
    lines = {}
    for axes, expression in zip(figure.subplots(2, 4).flat, EXPRESSIONS, strict=True):
        is_compass = expression.endswith(" of")
        for number, (name, usage) in enumerate(usages.items()):
            if values := (usage.azimuths_deg if is_compass else usage.distances_km).get(expression):
                lines[name] = axes.ecdf(values, color=f"C{number}")
        axes.set(title=expression, xlabel="azimuth from the place (°)" if is_compass else "distance (km)")
        axes.set_xlim((-180, 180) if is_compass else (0, _MAX_DISTANCE_KM))
    figure.supylabel("cumulative share of uses")
    figure.legend(lines.values(), lines.keys(), loc="outside upper center", ncols=len(lines))
    figure.savefig(path)
