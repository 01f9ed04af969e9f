"""Beam search for the shipped model, over a batch of photos, admitting only true references.

The model points at a place and then, having seen its embedding, chooses the relation. So a compass word is
chosen in sight of the azimuth, which the paper's word-first order does not allow.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from geocap.captioner.models.network import END, START, Array, Network, Scene, State
from geocap.captioner.models.pointer.candidates import Candidates, Tier, repeats_name
from geocap.captioner.models.pointer.features import describe_candidates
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


class _Extension(NamedTuple):
    """One more name for the hypothesis in this row of the beam."""

    score: float
    row: int
    candidate: int


def choose_claims(
    network: Network, batch: Sequence[Candidates], subjects: Sequence[int], *, constrained: bool = True
) -> list[list[Claim]]:
    """The references of each caption. `constrained` is off only to measure what the network itself has learned."""
    search = _Search(network, batch, subjects, constrained)
    while extensions := search.propose_names():
        search.extend(extensions)
    return [_in_reading_order(candidates, search.best[photo].steps) for photo, candidates in enumerate(batch)]


class _Search:
    """One beam holds the hypotheses of every photo, so that each step is one pass through the network."""

    def __init__(self, network: Network, batch: Sequence[Candidates], subjects: Sequence[int], constrained: bool):
        self._network, self._batch, self._constrained = network, batch, constrained
        self._scene, state = network.start(describe_candidates(batch, network.config.features, subjects))
        self._state = _advance(network, self._scene, state, False, [_WORD_NUMBERS[START]] * len(batch))
        self._rewards = _rewards(batch, network.name_log_probabilities(self._scene, self._state.hidden))
        self._margins = (_HOPELESS + self._rewards.max(1)).tolist()
        self._beam = [_Hypothesis(photo, 0.0, ()) for photo in range(len(batch))]
        self.best: dict[int, _Hypothesis] = {}
        """Each photo's best finished hypothesis so far."""

    def propose_names(self) -> list[_Extension]:
        """Each photo's best few extensions. Hypotheses that may end here are finished as well."""
        network, hidden = self._network, self._state.hidden
        photos = np.array([hypothesis.photo for hypothesis in self._beam])
        of_word, of_name = network.mask_log_probabilities(hidden).T
        end_scores = (of_word + network.word_log_probabilities(hidden)[:, _WORD_NUMBERS[END]]).tolist()
        names = of_name[:, None] + network.name_log_probabilities(self._scene.take(photos), hidden)
        names += self._rewards[photos]
        orders, name_scores = np.argsort(-names).tolist(), names.tolist()
        by_photo: list[list[_Extension]] = [[] for _ in self._batch]
        for row, hypothesis in enumerate(self._beam):
            scores = name_scores[row]
            following = self._promising(hypothesis, orders[row], scores)
            by_photo[hypothesis.photo] += (_Extension(hypothesis.score + scores[n], row, n) for n in following)
            if not following or _may_end(self._batch[hypothesis.photo], hypothesis.steps):
                self._finish(hypothesis._replace(score=hypothesis.score + end_scores[row]))
        return [extension for own in by_photo for extension in sorted(own, reverse=True)[:_BEAM]]

    def extend(self, extensions: list[_Extension]) -> None:
        """Says each name, and then the relation that the network prefers for it."""
        network, parents = self._network, [self._beam[extension.row] for extension in extensions]
        scene = self._scene.take(np.array([parent.photo for parent in parents]))
        state = self._state.take(np.array([extension.row for extension in extensions]))
        state = _advance(network, scene, state, True, [extension.candidate for extension in extensions])
        word_scores = network.word_log_probabilities(state.hidden).tolist()
        self._beam = [
            _with_relation(parent._replace(score=score), self._batch[parent.photo], number, words, self._constrained)
            for parent, (score, _, number), words in zip(parents, extensions, word_scores, strict=True)
        ]
        relations = [_WORD_NUMBERS[hypothesis.steps[-1][1]] for hypothesis in self._beam]
        self._state = _advance(network, scene, state, False, relations)

    def _promising(self, hypothesis: _Hypothesis, order: list[int], scores: list[float]) -> list[int]:
        following: list[int] = []
        for number in _next_places(self._batch[hypothesis.photo], hypothesis.steps, order, self._constrained):
            if following and scores[number] < scores[following[0]] - self._margins[hypothesis.photo]:
                break
            following.append(number)
        return following

    def _finish(self, hypothesis: _Hypothesis) -> None:
        if hypothesis.photo not in self.best or hypothesis.score > self.best[hypothesis.photo].score:
            self.best[hypothesis.photo] = hypothesis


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
