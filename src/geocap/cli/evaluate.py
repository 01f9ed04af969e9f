"""geocap evaluate"""

from pathlib import Path

import click

from geocap.cli.options import PATH, format_option, words_option
from geocap.cli.output import print_rows, print_sections
from geocap.summarizer.results import METHODS


@click.group()
def evaluate() -> None:
    """Score geocap, its baselines or another system."""


@evaluate.command()
@click.argument("tasks_file", metavar="TASKS", type=PATH)
@click.option(
    "--method", "methods", multiple=True, type=click.Choice([*METHODS, "all"]), help="Default: default, lead."
)
@click.option("--system", "systems", multiple=True, type=PATH, help="Another system's JSON Lines of id and summary.")
@words_option
@click.option("--stem/--no-stem", default=True, show_default=True, help="Compare Porter stems.")
@format_option()
def summaries(
    tasks_file: Path, methods: tuple[str, ...], systems: tuple[Path, ...], words: int, stem: bool, format: str
) -> None:
    """ROUGE by group with confidence intervals, and pairwise Wilcoxon tests on shared tasks."""
    from geocap.evaluation.summaries import (
        evaluate_summaries,
        method_outputs,
        read_scorable_tasks,
        system_outputs,
    )
    from geocap.summarizer.pipeline import Summarizer

    tasks = read_scorable_tasks(tasks_file)
    methods = METHODS if "all" in methods else methods or (() if systems else ("default", "lead"))
    outputs = {str(path): system_outputs(tasks, path) for path in systems}
    for method in methods:
        outputs[method] = method_outputs(tasks, Summarizer(method=method, words=words, offline=True), method)
    report = evaluate_summaries(tasks, outputs, words=words, stem=stem)
    print_sections({"score": report.scores, "comparison": report.comparisons}, report.signature, format)


@evaluate.command()
@click.argument("texts", type=PATH)
@format_option()
def types(texts: Path, format: str) -> None:
    """Accuracy by type. Rows have text, and type or a DBpedia label."""
    from geocap.evaluation.types import evaluate_types

    print_rows([vars(score) for score in evaluate_types(texts)], format)


@evaluate.command()
@click.argument("table", type=PATH)
@click.option("--model", "models", multiple=True, type=PATH, metavar="DIR", help="Default: the shipped model.")
@click.option("--baseline", "baselines", multiple=True, type=click.Choice(["nearest-town", "ranker", "rules"]))
@click.option("--images", type=PATH, help="The folder of pictures, for models that look at them.")
@click.option("--usage", type=PATH, help="GeoRic's usage counts. Default: how the table's own captions use each word.")
@click.option("--unconstrained", is_flag=True, help="Let the models make false references, as the paper's could.")
@click.option("--meteor", is_flag=True, help="Add METEOR, which needs Java and pycocoevalcap.")
@click.option("--plot", type=PATH, metavar="FILE.png", help="Plot distance and azimuth against people's use.")
@format_option()
def captions(
    table: Path,
    models: tuple[Path, ...],
    baselines: tuple[str, ...],
    images: Path | None,
    usage: Path | None,
    unconstrained: bool,
    meteor: bool,
    plot: Path | None,
    format: str,
) -> None:
    """Caption metrics, name hit and the use of spatial words. With a split column, only test rows count."""
    from geocap.captioner.datasets.examples import read_examples
    from geocap.captioner.datasets.usage import read_usage
    from geocap.captioner.models.generator import CaptionGenerator
    from geocap.captioner.models.ranker import SHIPPED_RANKER, Ranker
    from geocap.captioner.models.store import SHIPPED_MODEL
    from geocap.evaluation.captions import System, baseline, evaluate_captions
    from geocap.evaluation.spatial import plot_usage
    from geocap.support.settings import model_path
    from geocap.toponyms.index import PlaceIndex

    examples = read_examples(table, images)
    folders = {str(folder): folder for folder in models} or {"shipped": SHIPPED_MODEL}
    systems: dict[str, System] = {
        n: CaptionGenerator(path, constrained=not unconstrained).write for n, path in folders.items()
    }
    report = evaluate_captions(
        [example for example in examples if example.split == "test"] or examples,
        systems | {name: baseline(name) for name in baselines},
        PlaceIndex(),
        Ranker.load(model_path(SHIPPED_RANKER)),
        usage=read_usage(usage) if usage else None,
        with_meteor=meteor,
    )
    signature = f"{report.signature}|constraint:{'off' if unconstrained else 'on'}"
    sections = {"score": report.scores, "expression": report.expressions, "comparison": report.comparisons}
    print_sections(sections, signature, format)
    if plot:
        plot_usage(report.usages, plot)
