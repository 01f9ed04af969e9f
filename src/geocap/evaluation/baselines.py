"""Simple captioners to measure the network against."""

from collections.abc import Callable

from geocap.captioner.candidates import repeats
from geocap.captioner.wording import Claim
from geocap.captioner.writing import Brief
from geocap.evaluation.rule_writer import claims_by_rule
from geocap.toponyms.index import CONTEXT_RADIUS_M
from geocap.toponyms.relations import RELATIONS


def _nearest_town(brief: Brief) -> list[Claim]:
    """What a reverse geocoder says, true or not."""
    surroundings = brief.view.surroundings
    towns = surroundings.within(CONTEXT_RADIUS_M, surroundings.neighbourhood.of_type("settlement"))
    return [Claim("in", seen) for seen in surroundings.sightings(towns[:1])]


def _top_ranked(brief: Brief) -> list[Claim]:
    """The paper's logistic ranker: its two best names that stand in some true relation."""
    claims: list[Claim] = []
    for seen in brief.view.surroundings.sightings(brief.context.indices):
        relations = brief.view.true_relations(seen)
        if relations and not any(repeats(seen.place, claim.seen.place) for claim in claims):
            claims.append(Claim(min(relations, key=RELATIONS.index), seen))
        if len(claims) == 2:
            break
    return claims


BASELINES: dict[str, Callable[[Brief], list[Claim]]] = {
    "nearest-town": _nearest_town,
    "ranker": _top_ranked,
    "rules": lambda brief: claims_by_rule(brief.view, brief.context),
}
