"""geocap types"""

from collections.abc import Iterable
from pathlib import Path

import click

from geocap.cli.options import PATH, format_option, sharding_options
from geocap.cli.output import print_batch, print_rows, write_json_lines
from geocap.support.progress import log


@click.group()
def types() -> None:
    """Build and inspect the models of what is said about each type of place."""


@types.command()
@click.argument("dumps", nargs=-1, required=True, type=PATH)
@click.option("--out", type=PATH, help="Where to save the models. Default: where geocap will then use them.")
@click.option("--corpora", type=PATH, help="The folder for the per-type corpora. Default: under GEOCAP_HOME.")
@sharding_options
@format_option()
def build(
    dumps: tuple[Path, ...],
    out: Path | None,
    corpora: Path | None,
    workers: int | None,
    cluster: str | None,
    format: str,
) -> None:
    """Sort Wikipedia dumps (XML, CirrusSearch, JSON Lines, Parquet) by type, and build the type models."""
    from geocap.object_types.building import build_types
    from geocap.support.executor import Workers

    with Workers(workers, cluster) as pool:
        sizes, out, corpora = build_types(dumps, out=out, corpora=corpora, workers=pool)
    print_rows([{"type": name, "articles": count} for name, count in sizes.most_common()], format)
    log.info(f"Models saved to {out}, corpora to {corpora}. Delete the models to go back to the shipped ones")


@types.command()
@click.argument("word", metavar="[TYPE]", required=False)
@click.option("--limit", type=click.IntRange(min=1), default=20, show_default=True, help="N-grams of each order.")
@format_option()
def show(word: str | None, limit: int, format: str) -> None:
    """Print what a type's model finds salient or, with no TYPE, the size of every corpus."""
    from geocap.object_types.models import SHIPPED_MODELS, load_models
    from geocap.support.settings import model_path
    from geocap.toponyms.taxonomy import require_type

    models = load_models(model_path(SHIPPED_MODELS))
    if word is None:
        print_rows([{"type": name, "articles": count} for name, count in models.corpus_sizes.items()], format)
        return
    kind = require_type(word)
    model = models.model(kind)
    stand_in = "" if model.type == kind.name else f"{kind.name} has too few articles, so it uses "
    log.info(f"{stand_in}{model.type}: {model.articles} articles")
    rows = [
        {
            "type": model.type,
            "ngram": ngram,
            "signature": round(score, 4),
            "probability": round(probability, 6),
        }
        for order in (1, 2)
        for ngram, score, probability in models.salient(model, order, limit)
    ]
    print_rows(rows, format, ("ngram", "signature", "probability"))


@types.command()
@click.option("--from", "texts", type=PATH, required=True, help="JSON Lines with text and, optionally, title.")
@format_option()
def classify(texts: Path, format: str) -> None:
    """Label each text with the type of place that it is about."""
    from geocap.object_types.labelling import Label, label_texts

    def write_text(labels: Iterable[Label]) -> None:
        for label in labels:
            click.echo(f"{label.title or label.id}\t{'error' if label.error else label.type or 'not a place'}")

    print_batch(label_texts(texts), write_json_lines if format == "jsonl" else write_text)
