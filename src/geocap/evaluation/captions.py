"""Scoring captioners against captions that people wrote (Nikiforova et al., section 5)."""

import random
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from importlib.metadata import version
from pathlib import Path
from statistics import fmean

from geocap.captioner.datasets.examples import Example, read_examples
from geocap.captioner.datasets.linking import link_names, relation_before, tokenize
from geocap.captioner.datasets.usage import Usage, read_usage
from geocap.captioner.models.generator import CaptionGenerator, Generated, Situation
from geocap.captioner.models.ranker import SHIPPED_RANKER, Ranker
from geocap.captioner.models.store import SHIPPED_MODEL
from geocap.captioner.realization import Claim, realize
from geocap.evaluation import caption_metrics
from geocap.evaluation.baselines import BASELINES
from geocap.evaluation.spatial import ExpressionScore, plot_usage, score_expressions, usage_of
from geocap.evaluation.statistics import SEED, Comparison, compare_pairs
from geocap.support.errors import InputError
from geocap.support.executor import shards
from geocap.support.files import PathLike
from geocap.support.progress import progress
from geocap.support.settings import model_path
from geocap.text.normalization import name_key, name_words
from geocap.toponyms.index import PlaceIndex
from geocap.toponyms.relations import DIRECTIONS, Viewpoint

System = Callable[[Sequence[Situation]], list[Generated]]

NAMES_COUNTED = 2

_BATCH_SIZE = 64


@dataclass(frozen=True)
class CaptionScore:
    system: str
    metric: str
    n: int
    value: float | None


@dataclass(frozen=True)
class CaptionReport:
    scores: tuple[CaptionScore, ...]
    expressions: tuple[ExpressionScore, ...]
    comparisons: tuple[Comparison, ...]
    usages: Mapping[str, Usage]
    signature: str


@dataclass
class _Record:
    """One system's output, with what can be judged only while the map is at hand."""

    written: list[Generated] = field(default_factory=list)
    truths: list[tuple[str, bool]] = field(default_factory=list)
    shuffled: list[Claim] = field(default_factory=list)


def baseline(name: str) -> System:
    return lambda situations: [Generated(realize(b.subject, claims := BASELINES[name](b)), claims) for b in situations]


def evaluate_captions(
    table: PathLike,
    *,
    models: Sequence[PathLike] = (),
    baselines: Sequence[str] = (),
    images: PathLike | None = None,
    usage: PathLike | None = None,
    unconstrained: bool = False,
    meteor: bool = False,
    plot: PathLike | None = None,
    home: PathLike | None = None,
) -> CaptionReport:
    """Score `models` (by default the shipped one) and `baselines` on a table's test rows or, with none, on all.

    `usage` is the folder of GeoRic's counts, `unconstrained` allows false references, and `plot` names a picture
    to draw each spatial expression's use in.
    """
    if unknown := set(baselines) - set(BASELINES):
        raise InputError(f"{unknown.pop()!r} is not a baseline; choose from {', '.join(BASELINES)}")
    examples = read_examples(Path(table), Path(images) if images else None)
    folders = {str(folder): Path(folder) for folder in models} or {"shipped": SHIPPED_MODEL}
    systems: dict[str, System] = {
        name: CaptionGenerator(folder, constrained=not unconstrained).write for name, folder in folders.items()
    }
    report = score_captions(
        [example for example in examples if example.split == "test"] or examples,
        systems | {name: baseline(name) for name in baselines},
        PlaceIndex(home),
        Ranker.load(model_path(SHIPPED_RANKER, home)),
        usage=read_usage(Path(usage)) if usage else None,
        with_meteor=meteor,
    )
    if plot:
        plot_usage(report.usages, Path(plot))
    return replace(report, signature=f"{report.signature}|constraint:{'off' if unconstrained else 'on'}")


def score_captions(
    examples: Sequence[Example],
    systems: Mapping[str, System],
    index: PlaceIndex,
    ranker: Ranker,
    *,
    usage: Usage | None = None,
    with_meteor: bool = False,
) -> CaptionReport:
    """People's use of each expression comes from `usage` or, without it, from the examples' own captions."""
    records, human_claims, generator = {name: _Record() for name in systems}, [], random.Random(SEED)
    for batch in shards(progress(examples, "Captioning", "photos"), _BATCH_SIZE):
        around = [index.around(example.position) for example in batch]
        situations = [
            Situation(Viewpoint(s), ranker.context(s), file=e.file) for s, e in zip(around, batch, strict=True)
        ]
        for name, system in systems.items():
            for situation, written in zip(situations, system(situations), strict=True):
                records[name].written.append(written)
                records[name].truths += [(r, r in situation.view.true_relations(seen)) for r, seen in written.claims]
                records[name].shuffled += with_random_names(written.claims, situation, generator)
        if usage is None:
            human_claims += [
                c for e, situation in zip(batch, situations, strict=True) for c in _claims_in(e.caption, situation)
            ]
    usages = {"people": usage or usage_of(human_claims)}
    scores: list[CaptionScore] = []
    expressions: list[ExpressionScore] = []
    by_item: dict[str, dict[str, dict[int, float]]] = {}
    for name, record in records.items():
        usages[name] = usage_of(claim for written in record.written for claim in written.claims)
        expressions += score_expressions(name, usages[name], usage_of(record.shuffled), usages["people"])
        for metric, overall, each in _metrics(record, examples, with_meteor):
            scores.append(CaptionScore(name, metric, len(each), round(overall, 4) if each else None))
            if metric in ("bleu4", "rougeL", "meteor", "cider", "name hit"):
                by_item.setdefault(metric, {})[name] = dict(enumerate(each))
    comparisons = [comparison for metric, own in by_item.items() for comparison in compare_pairs(metric, own)]
    signature = (
        f"captions|tok:lower-nopunct|names:first{NAMES_COUNTED}|usage:{'given' if usage else 'own-captions'}|"
        f"maps:{','.join(source.name for source in index.sources()) or 'none'}|random-seed:{SEED}|"
        f"test:wilcoxon-bonferroni|version:{version('geocap')}"
    )
    return CaptionReport(tuple(scores), tuple(expressions), tuple(comparisons), usages, signature)


def with_random_names(claims: Sequence[Claim], situation: Situation, generator: random.Random) -> list[Claim]:
    indices = situation.context.indices
    picks = [generator.randrange(len(indices)) for _ in claims] if len(indices) else []
    return list(map(Claim, (claim.relation for claim in claims), situation.view.surroundings.sightings(indices[picks])))


def _claims_in(caption: str, situation: Situation) -> Iterator[Claim]:
    words, sightings = tokenize(caption), situation.view.surroundings.sightings(situation.context.indices)
    for mention in link_names(words, [seen.place for seen in sightings]):
        if relation := relation_before(words, mention.start):
            yield Claim(relation, sightings[mention.place])


def _metrics(
    record: _Record, examples: Sequence[Example], with_meteor: bool
) -> Iterator[tuple[str, float, list[float]]]:
    """Each metric's name, its overall value, and the values that it is made of."""
    own = [caption_metrics.tokenize(written.text) for written in record.written]
    wanted = [caption_metrics.tokenize(example.caption) for example in examples]
    singly = [caption_metrics.bleu([a], [b]) for a, b in zip(own, wanted, strict=True)]
    for order, overall in enumerate(caption_metrics.bleu(own, wanted)):
        yield f"bleu{order + 1}", overall, [scores[order] for scores in singly]
    if with_meteor:
        yield "meteor", *caption_metrics.meteor(own, wanted)
    hits = [
        [_is_named(claim, example.caption) for claim in written.claims]
        for written, example in zip(record.written, examples, strict=True)
    ]
    means: dict[str, list[float]] = {
        "rougeL": list(map(caption_metrics.rouge_l, own, wanted)),
        "cider": caption_metrics.cider(own, wanted),
        "name hit": [any(names[:NAMES_COUNTED]) for names in hits],
        "names a caption": [len(names) for names in hits],
        "precision a name": [hit for names in hits for hit in names],
        "true references": [is_true for _, is_true in record.truths],
        "true compass words": [is_true for relation, is_true in record.truths if relation in DIRECTIONS],
    }
    for metric, values in means.items():
        yield metric, fmean(values or [0]), list(map(float, values))


def _is_named(claim: Claim, caption: str) -> bool:
    return f" {name_key(claim.seen.place.english_name)} " in f" {' '.join(name_words(caption))} "
