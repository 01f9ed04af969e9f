"""Beam search for the shipped model, over a batch of photos, admitting only true references.

The model points at a place and then, having seen its embedding, chooses the relation. So a compass word is
chosen in sight of the azimuth, which the paper's word-first order does not allow.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from geocap.captioner.models.network import END, START, Array, Inputs, Network, Scene, State
from geocap.captioner.models.pointer.candidates import MEASURES, Candidates, Tier, repeats_name
from geocap.captioner.realization import Claim
from geocap.toponyms.place import Place
from geocap.toponyms.relations import DIRECTIONS, RELATIONS

WORDS = (START, END, *RELATIONS)
MAX_NAMES = 3

_BEAM = 3
# A name this far below the best, in log probability, is not followed up.
_HOPELESS = 2.0
_NEAR_LINE_M = 200
# On a map of points, the first step's probabilities are how often people name each place. Chosen on dev.
_MENTION_WEIGHT = 150
_USUAL_MENTION = 0.05
# Without a reward for each local name, the likeliest caption would always be the shortest.
_NAME_REWARD = 0.7
_CHOSEN_RELATIONS = frozenset(RELATIONS) - {"shows"}
_WORD_NUMBERS = {word: number for number, word in enumerate(WORDS)}


class _Hypothesis(NamedTuple):
    photo: int
    score: float
    steps: tuple[tuple[int, str], ...]
    """Candidate numbers with their relations."""


def batch_inputs(batch: Sequence[Candidates], subjects: Sequence[int]) -> Inputs:
    width = max(1, *(len(candidates.sightings) for candidates in batch))
    measures = np.zeros((len(batch), width, MEASURES), np.float32)
    types, present = np.zeros((len(batch), width), np.int64), np.zeros((len(batch), width), bool)
    for row, candidates in enumerate(batch):
        count = len(candidates.sightings)
        measures[row, :count], present[row, :count] = candidates.measures(), True
        types[row, :count] = [seen.place.kind.number for seen in candidates.sightings]
    return Inputs(measures, types, present, np.array(subjects))


def choose_claims(
    network: Network, batch: Sequence[Candidates], subjects: Sequence[int], *, constrained: bool = True
) -> list[list[Claim]]:
    """The references of each caption. `constrained` is off only to measure what the network itself has learned."""
    scene, state = network.start(batch_inputs(batch, subjects))
    beam = [_Hypothesis(photo, 0.0, ()) for photo in range(len(batch))]
    state = _advance(network, scene, state, False, [_WORD_NUMBERS[START]] * len(batch))
    rewards = _rewards(batch, network.name_log_probabilities(scene, state.hidden))
    margins = (_HOPELESS + rewards.max(1)).tolist()
    best: dict[int, _Hypothesis] = {}
    while beam:
        photos = np.array([hypothesis.photo for hypothesis in beam])
        own = scene.take(photos)
        mask = network.mask_log_probabilities(state.hidden)
        ends = (mask[:, 0] + network.word_log_probabilities(state.hidden)[:, _WORD_NUMBERS[END]]).tolist()
        names = mask[:, 1:] + network.name_log_probabilities(own, state.hidden) + rewards[photos]
        options: list[list[tuple[float, int, int]]] = [[] for _ in batch]
        for row, (hypothesis, order, scores) in enumerate(
            zip(beam, np.argsort(-names).tolist(), names.tolist(), strict=True)
        ):
            photo, candidates = hypothesis.photo, batch[hypothesis.photo]
            following: list[int] = []
            for number in _next_places(candidates, hypothesis.steps, order, constrained):
                if following and scores[number] < scores[following[0]] - margins[photo]:
                    break
                following.append(number)
            for number in following:
                options[photo].append((hypothesis.score + scores[number], row, number))
            if not following or _may_end(candidates, hypothesis.steps):
                finished = hypothesis._replace(score=hypothesis.score + ends[row])
                best[photo] = max(best.get(photo, finished), finished, key=lambda h: h.score)
        kept = [option for own_options in options for option in sorted(own_options, reverse=True)[:_BEAM]]
        if not kept:
            break
        rows = np.array([row for _, row, _ in kept])
        own = own.take(rows)
        state = _advance(network, own, state.take(rows), True, [number for _, _, number in kept])
        words = network.word_log_probabilities(state.hidden).tolist()
        beam = [
            _with_relation(beam[row]._replace(score=score), batch[beam[row].photo], number, scores, constrained)
            for (score, row, number), scores in zip(kept, words, strict=True)
        ]
        state = _advance(network, own, state, False, [_WORD_NUMBERS[hypothesis.steps[-1][1]] for hypothesis in beam])
    return [_in_reading_order(candidates, best[photo].steps) for photo, candidates in enumerate(batch)]


def _rewards(batch: Sequence[Candidates], first_names: Array) -> Array:
    rewards = np.zeros_like(first_names)
    for own, candidates, mentions in zip(rewards, batch, first_names, strict=True):
        local = [number for number, tier in enumerate(candidates.tiers) if tier is not Tier.REGION]
        by_people = _MENTION_WEIGHT * (np.exp(mentions[local]) - _USUAL_MENTION)
        own[local] = by_people if candidates.on_point_map else _NAME_REWARD
    return rewards


def _advance(network: Network, scene: Scene, state: State, is_name: bool, numbers: list[int]) -> State:
    return network.step(scene, state, network.embed(scene, np.full(len(numbers), is_name), np.array(numbers)))


def _may_end(candidates: Candidates, steps: tuple[tuple[int, str], ...]) -> bool:
    """A street or a district alone does not say where in the world it is."""
    return bool(steps) and candidates.tiers[steps[-1][0]] >= Tier.TOWN and not _owed_town(candidates, steps)


def _owed_town(candidates: Candidates, steps: tuple[tuple[int, str], ...]) -> Place | None:
    """The town that holds the camera is never passed over."""
    town = candidates.view.locality.town
    return town if town and not any(repeats_name(town, candidates.sightings[n].place) for n, _ in steps) else None


def _in_reading_order(candidates: Candidates, steps: tuple[tuple[int, str], ...]) -> list[Claim]:
    """Of two towns, the one that the camera is in comes first, then the one it is near."""

    def position(step: tuple[int, str]) -> tuple[int, int]:
        tier = candidates.tiers[step[0]]
        return tier, min(RELATIONS.index(step[1]), RELATIONS.index("near") + 1) if tier is Tier.TOWN else 0

    lead = bool(candidates.lead)
    return [Claim(word, candidates.sightings[n]) for n, word in (*steps[:lead], *sorted(steps[lead:], key=position))]


def _next_places(
    candidates: Candidates, steps: tuple[tuple[int, str], ...], order: list[int], constrained: bool
) -> Iterator[int]:
    """The likeliest few candidates that may come next."""
    if not steps and candidates.lead:
        yield 0
        return
    tiers, sightings, found = candidates.tiers, candidates.sightings, 0
    last = tiers[steps[-1][0]] if steps else Tier.SPOT
    lowest = max(last, Tier.TOWN) if len(steps) == MAX_NAMES - 1 else last
    if len(steps) == MAX_NAMES or last is Tier.REGION:
        return
    owed = _owed_town(candidates, steps)
    is_last = len(steps) == MAX_NAMES - 1 or last >= Tier.TOWN
    for number in order:
        if number >= len(tiers) or tiers[number] < lowest:
            continue
        place = sightings[number].place
        if any(repeats_name(place, sightings[earlier].place) for earlier, _ in steps):
            continue
        passes_over = owed and place is not owed and (is_last or tiers[number] is Tier.REGION)
        if constrained and (passes_over or not _open_relations(candidates, steps, number)):
            continue
        yield number
        if (found := found + 1) == _BEAM:
            return


def _open_relations(candidates: Candidates, steps: tuple[tuple[int, str], ...], number: int) -> set[str]:
    """The true relations that also make good English here."""
    tier, relations = candidates.tiers[number], candidates.relations(number)
    if tier is Tier.DISTRICT:
        return relations & {"in"}
    said = {relation for _, relation in steps}
    seen = candidates.sightings[number]
    if seen.place.kind.is_a("way", "waterway") and seen.place.parts and (steps or seen.distance_m > _NEAR_LINE_M):
        relations = relations - {"near", "at"}
    if tier is Tier.TOWN:
        is_pointed = any(relation in DIRECTIONS for relation in said)
        return relations - {"at"} - ({"near"} & said) - ({*DIRECTIONS} if is_pointed else set())
    if tier is Tier.REGION:
        return relations
    may_repeat = {"near"} if candidates.on_point_map else set()
    # A compass word from a wood or a church says too little, and each preposition is used once.
    used = said | ({"on", "along"} if said & {"on", "along"} else set())
    return {relation for relation in relations - used if relation not in DIRECTIONS} | (relations & may_repeat)


def _with_relation(
    hypothesis: _Hypothesis, candidates: Candidates, number: int, scores: list[float], constrained: bool
) -> _Hypothesis:
    if not hypothesis.steps and candidates.lead:
        return hypothesis._replace(steps=((number, candidates.lead.relation),))
    allowed = _open_relations(candidates, hypothesis.steps, number) if constrained else _CHOSEN_RELATIONS
    relation = max(sorted(allowed), key=lambda word: scores[_WORD_NUMBERS[word]])
    return _Hypothesis(
        hypothesis.photo, hypothesis.score + scores[_WORD_NUMBERS[relation]], (*hypothesis.steps, (number, relation))
    )
