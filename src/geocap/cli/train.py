"""geocap train"""

from pathlib import Path

import click

from geocap.cli.options import PATH, format_option
from geocap.cli.output import print_rows

_out_option = click.option("--out", type=PATH, help="Where to save it. Default: where geocap will then use it.")


@click.group()
def train() -> None:
    """Train geocap's models on your own data."""


@train.command()
@click.argument("captions", nargs=-1, required=True, type=PATH)
@_out_option
@format_option()
def ranker(captions: tuple[Path, ...], out: Path | None, format: str) -> None:
    """Fit the context ranker to tables of lat, lon and caption, against the maps that have been added."""
    from geocap.captioner.examples import read_examples
    from geocap.captioner.ranker import SHIPPED_RANKER
    from geocap.captioner.ranker_training import train_ranker
    from geocap.support.settings import own_model_path
    from geocap.toponyms.index import PlaceIndex

    examples = [example for path in captions for example in read_examples(path)]
    out = out or own_model_path(SHIPPED_RANKER)
    train_ranker(examples, PlaceIndex()).save(out)
    print_rows([{"captions": len(examples), "saved": str(out)}], format)


@train.command()
@click.argument("tasks", nargs=-1, required=True, type=PATH)
@_out_option
@format_option()
def summarizer(tasks: tuple[Path, ...], out: Path | None, format: str) -> None:
    """Learn what to select from tasks with documents and references."""
    from geocap.object_types.models import SHIPPED_MODELS, load_models
    from geocap.summarizer.content import SHIPPED_CONTENT_MODEL
    from geocap.summarizer.tasks import read_tasks
    from geocap.summarizer.training import train_content_model
    from geocap.support.settings import model_path, own_model_path

    examples = [task for path in tasks for task in read_tasks(path)]
    out = out or own_model_path(SHIPPED_CONTENT_MODEL)
    train_content_model(examples, load_models(model_path(SHIPPED_MODELS))).save(out)
    print_rows([{"tasks": len(examples), "saved": str(out)}], format)
