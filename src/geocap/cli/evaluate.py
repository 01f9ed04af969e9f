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
