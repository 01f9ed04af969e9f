"""Training the shipped kind of model: synthetic phrases first, then people's own choices of name."""

import math
import random
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np

from geocap.captioner.datasets.examples import Example
from geocap.captioner.datasets.linking import link_names, relation_before, tokenize
from geocap.captioner.datasets.usage import Usage
from geocap.captioner.models.network import END, Config
from geocap.captioner.models.pointer.beam import MAX_NAMES, WORDS
from geocap.captioner.models.pointer.candidates import MOST_CANDIDATES, SUBJECT_GROUPS, Candidates, Tier
from geocap.captioner.models.pointer.features import FEATURES, describe_candidates
from geocap.captioner.models.ranker import Ranker
from geocap.captioner.training.loop import Schedule, Weights, fit, initial_weights
from geocap.captioner.training.samples import Arrays, Sample, Token, cached, fingerprint, joined, pack
from geocap.captioner.training.synthetic import PhraseSampler, Step
from geocap.support.errors import InputError
from geocap.support.executor import shards
from geocap.support.progress import log, progress
from geocap.toponyms.gazetteer import world
from geocap.toponyms.index import PlaceIndex
from geocap.toponyms.position import Position
from geocap.toponyms.relations import Viewpoint

CONFIG = Config(
    preset="shipped",
    words=WORDS,
    features=tuple(FEATURES),
    subjects=SUBJECT_GROUPS,
    embedding_size=48,
    hidden_size=48,
    attention_size=32,
)
SCHEDULE = Schedule(epochs=8, patience=3, batch_size=128, learning_rate=6e-3, decay=0.8, dropout=0.0)

_LENGTH = 2 * MAX_NAMES + 1
_SHARD = 500
_DEV_SHARE = 10
_POINTS_PER_PLACE = 4
_REAL_REPEATS = 3
_SHOWN_TYPES = ("place of worship", "castle", "palace", "bridge", "lake", "park", "monument", "square")


def train_pointer(
    examples: Sequence[Example],
    index: PlaceIndex,
    ranker: Ranker,
    usage: Usage,
    points: int,
    schedule: Schedule,
    cache: Path,
) -> tuple[Config, Weights, float]:
    """`points` synthetic phrases are sampled over each added map, and as many over the world gazetteer."""
    maps = fingerprint(index.sources(), vars(ranker), schedule.seed, usage.distances_km)
    synthetic = cached(
        cache / f"synthetic-{fingerprint(maps, points)}",
        partial(_synthetic, index, ranker, usage, points, schedule.seed),
    )
    real = joined(
        cached(cache / f"real-{fingerprint(maps, shard)}", partial(_real, shard, index, ranker, usage, schedule.seed))
        for shard in progress(
            list(shards(sorted(examples, key=lambda e: _sweep(e.position)), _SHARD)), "Linking names", "shards"
        )
    )
    if len(real.get("tokens", ())) < _DEV_SHARE:
        raise InputError("too few captions name a place on the map; add their region with 'geocap places add'")
    log.info(f"{len(synthetic['tokens'])} synthetic phrases, {len(real['tokens'])} real ones")
    (made_train, made_dev), (real_train, real_dev) = _split(synthetic), _split(real)
    run = fingerprint(maps, points, examples, replace(schedule, epochs=0))
    weights = initial_weights(CONFIG, schedule.seed)
    weights, _ = fit(CONFIG, weights, made_train, made_dev, schedule, cache / f"pretraining-{run}")
    # The real captions' maps have no streets or outlines, so synthetic phrases stay in the mix.
    mixed = joined([made_train, *[real_train] * _REAL_REPEATS])
    gentler = replace(schedule, learning_rate=schedule.learning_rate / 3)
    return CONFIG, *fit(CONFIG, weights, mixed, real_dev, gentler, cache / f"training-{run}")


def _sweep(position: Position) -> tuple[int, float]:
    """An order in which neighbours follow one another, and so share the places that were loaded."""
    return round(position.lat / 0.1), position.lon


def _split(arrays: Arrays) -> tuple[Arrays, Arrays]:
    is_dev = np.arange(len(arrays["tokens"])) % _DEV_SHARE == 0
    return {k: v[~is_dev] for k, v in arrays.items()}, {k: v[is_dev] for k, v in arrays.items()}


def _candidates(index: PlaceIndex, ranker: Ranker, position: Position, shown: tuple[str, ...] = ()) -> Candidates:
    surroundings = index.around(position)
    return Candidates(Viewpoint(surroundings, shown), ranker.context(surroundings))


def _sample(candidates: Candidates, subject: int, tokens: list[Token]) -> Sample:
    inputs = describe_candidates([candidates], CONFIG.features, [subject])
    return Sample(inputs.measures[0], inputs.types[0], candidates.tiers, subject, tokens)


def _synthetic(index: PlaceIndex, ranker: Ranker, usage: Usage, points: int, seed: int) -> Arrays:
    generator, sampler, samples = random.Random(seed), PhraseSampler(usage, seed), []
    positions = sorted(_positions(index, points, generator), key=_sweep)
    for position in progress(positions, "Sampling phrases", "points"):
        subject = generator.randrange(len(SUBJECT_GROUPS)) if generator.random() < 0.7 else 0
        shown = (generator.choice(_SHOWN_TYPES),) if subject else ()
        candidates = _candidates(index, ranker, position, shown)
        if steps := sampler.phrase(candidates, subject):
            # On a map of points, the real captions know better which names to choose.
            weight = 0 if candidates.on_point_map else 1
            tokens = [t for n, word in steps for t in (Token(True, n, weight), Token(False, WORDS.index(word)))]
            samples.append(_sample(candidates, subject, [*tokens, Token(False, WORDS.index(END))]))
    return pack(samples, MOST_CANDIDATES, _LENGTH)


def _positions(index: PlaceIndex, points: int, generator: random.Random) -> Iterator[Position]:
    """Photos cluster round places, from right beside them to kilometres off."""
    towns = [world().place(generator.randrange(len(world()))) for _ in range(points // _POINTS_PER_PLACE)]
    mapped = index.sample(points // _POINTS_PER_PLACE, generator)
    for places, nearest_m, furthest_m in ((mapped, 8, 2_500), (towns, 100, 30_000)):
        for place in places:
            for _ in range(_POINTS_PER_PLACE):
                degrees = nearest_m * (furthest_m / nearest_m) ** generator.random() / 111_195
                angle = generator.uniform(0, math.tau)
                lon = place.lon + degrees * math.sin(angle) / math.cos(math.radians(place.lat))
                yield Position(max(-89, min(89, place.lat + degrees * math.cos(angle))), (lon + 180) % 360 - 180)


def _real(examples: list[Example], index: PlaceIndex, ranker: Ranker, usage: Usage, seed: int) -> Arrays:
    sampler, samples = PhraseSampler(usage, seed), []
    for example in examples:
        candidates = _candidates(index, ranker, example.position)
        words, places = tokenize(example.caption), [seen.place for seen in candidates.sightings]
        # The whole context takes part in linking, so that "Kennet Canal" is not taken for the village of Kennet.
        others = [place for place in candidates.view.surroundings.neighbourhood.places if place not in places]
        for mention in {m.place: m for m in link_names(words, places + others)}.values():
            if mention.place < len(places) and candidates.relations(mention.place):
                said = relation_before(words, mention.start)
                samples += _real_sample(candidates, mention.place, said, sampler.phrase(candidates, 0))
    return pack(samples, MOST_CANDIDATES, _LENGTH) if samples else {}


def _real_sample(candidates: Candidates, number: int, said: str | None, frame: list[Step]) -> list[Sample]:
    """A description is not a location phrase, so it teaches which names to choose, not how to string them.

    Each name competes with all the others for the first place. A town is also set at the end of a sampled phrase,
    whose other parts carry no loss.
    """
    tiers = candidates.tiers
    relation = [Token(False, WORDS.index(said), 1, 0)] if said and said in candidates.relations(number) else []
    samples = [_sample(candidates, 0, [Token(True, number, 1, 0), *relation])] if tiers[number] < Tier.REGION else []
    before = [step for step in frame if tiers[step[0]] < Tier.TOWN][: MAX_NAMES - 1]
    if tiers[number] is Tier.TOWN and before:
        tokens = [t for n, word in before for t in (Token(True, n, 0, 0), Token(False, WORDS.index(word), 0, 0))]
        samples.append(_sample(candidates, 0, [*tokens, Token(True, number, 1, 0, Tier.TOWN), *relation]))
    return samples
