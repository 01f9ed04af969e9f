"""Captioning with the paper's model, which writes the whole sentence itself."""

import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from geocap.captioner.datasets.linking import relation_before
from geocap.captioner.models.network import END, START, UNKNOWN, UNKNOWN_TYPE, Array, Inputs, Network, State
from geocap.captioner.models.ranker import CONTEXT_SIZE, Context
from geocap.captioner.realization import Claim, sentence_case
from geocap.toponyms.relations import DIRECTIONS, STATE_DISTANCE_BEYOND_M, Viewpoint
from geocap.toponyms.surroundings import Sighting

MAX_TOKENS = 40
UNKNOWN_SLOT = CONTEXT_SIZE

_BEAM = 5
# A county's area would drown every other term of equations 1 and 2.
_MAX_SIZE_KM2 = 20


def describe_objects(sightings: Sequence[Sighting]) -> tuple[NDArray[np.float32], NDArray[np.int64]]:
    """Distance (km), azimuth (half turns) and size (km²), and type, for every slot. Type -1 marks an empty one."""
    measures, types = np.zeros((CONTEXT_SIZE + 1, 3), np.float32), np.full(CONTEXT_SIZE + 1, -1)
    for slot, (place, distance_m, bearing) in enumerate(sightings):
        size = (place.area_m2 or 2 * place.radius_m**2 * (not place.parts)) / 1e6
        measures[slot] = distance_m / 1000, (bearing + 180) % 360 / 180 - 1, min(size, _MAX_SIZE_KM2)
        types[slot] = place.kind.number
    types[UNKNOWN_SLOT] = UNKNOWN_TYPE
    return measures, types


class _Hypothesis(NamedTuple):
    score: float
    words: tuple[str, ...]
    claims: tuple[Claim, ...]
    last: tuple[bool, int]
    row: int = 0


def write_free_text(
    network: Network, view: Viewpoint, context: Context, regions: Array, *, constrained: bool = True
) -> tuple[str, list[Claim]]:
    """Beam search over words and names. The unknown word and the unknown entity are never written."""
    vocabulary, sightings = network.config.words, view.surroundings.sightings(context.indices)
    measures, types = describe_objects(sightings)
    inputs = Inputs(
        measures[None], types.clip(0)[None], types[None] >= 0, None, None if regions is None else regions[None]
    )
    scene, state = network.start(inputs)
    beam, finished = [_Hypothesis(0.0, (), (), (False, vocabulary.index(START)))], []
    banned, end = [vocabulary.index(word) for word in (START, UNKNOWN)], vocabulary.index(END)
    for _ in range(MAX_TOKENS):
        own = scene.take(np.zeros(len(beam), int))
        is_name, number = map(np.array, zip(*(hypothesis.last for hypothesis in beam), strict=True))
        state = network.step(own, state, network.embed(own, is_name, number))
        scores = network.word_log_probabilities(state.hidden)
        if network.config.geography:
            mask = network.mask_log_probabilities(state.hidden)
            names = network.name_log_probabilities(own, state.hidden)[:, : len(sightings)]
            scores = np.hstack([scores + mask[:, :1], names + mask[:, 1:]])
        scores[:, banned] = -np.inf
        options: list[_Hypothesis] = []
        for row, hypothesis in enumerate(beam):
            if hypothesis.words:
                finished.append(hypothesis._replace(score=hypothesis.score + scores[row, end]))
            for token in np.argsort(-scores[row])[: 4 * _BEAM].tolist():
                scored = hypothesis._replace(score=hypothesis.score + scores[row, token], row=row)
                if (slot := token - len(vocabulary)) >= 0:
                    options += _with_name(scored, view, sightings[slot], slot, constrained)
                elif token != end and token not in banned:
                    options.append(scored._replace(words=(*scored.words, vocabulary[token]), last=(False, token)))
        beam = sorted(options, key=lambda hypothesis: -hypothesis.score)[:_BEAM]
        if not beam or (finished and max(done.score for done in finished) > beam[0].score):
            break
        state = State.take(state, np.array([hypothesis.row for hypothesis in beam]))
    best = max(finished or beam, key=lambda hypothesis: hypothesis.score)
    return sentence_case(re.sub(r" (?=[,.;:!?)])|(?<=\() | (?=- )|(?<= -) ", "", " ".join(best.words))), list(
        best.claims
    )


def _with_name(
    hypothesis: _Hypothesis, view: Viewpoint, seen: Sighting, slot: int, constrained: bool
) -> list[_Hypothesis]:
    """A name with no spatial word before it still claims to be near."""
    relation = relation_before(hypothesis.words, len(hypothesis.words)) or "near"
    if any(seen.place.keys & claim.seen.place.keys for claim in hypothesis.claims):
        return []
    needs_distance = relation in DIRECTIONS and seen.distance_m > STATE_DISTANCE_BEYOND_M
    if constrained and (needs_distance or relation not in view.true_relations(seen)):
        return []
    words, claims = (*hypothesis.words, seen.place.english_name), (*hypothesis.claims, Claim(relation, seen))
    return [hypothesis._replace(words=words, claims=claims, last=(True, slot))]
