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
    from geocap.captioner.datasets.examples import read_examples
    from geocap.captioner.models.ranker import SHIPPED_RANKER
    from geocap.captioner.training.ranker import train_ranker
    from geocap.support.settings import own_model_path
    from geocap.toponyms.index import PlaceIndex

    examples = [example for path in captions for example in read_examples(path) if example.split != "test"]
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
    from geocap.summarizer.analysis.content import SHIPPED_CONTENT_MODEL
    from geocap.summarizer.tasks import read_tasks
    from geocap.summarizer.training.content import train_content_model
    from geocap.support.settings import model_path, own_model_path

    examples = [task for path in tasks for task in read_tasks(path)]
    out = out or own_model_path(SHIPPED_CONTENT_MODEL)
    train_content_model(examples, load_models(model_path(SHIPPED_MODELS))).save(out)
    print_rows([{"tasks": len(examples), "saved": str(out)}], format)


@train.command()
@click.argument("captions", nargs=-1, required=True, type=PATH)
@click.option("--out", type=PATH, required=True, metavar="DIR", help="The model's folder. Run again to resume.")
@click.option("--preset", type=click.Choice(["paper", "shipped"]), default="paper", show_default=True)
@click.option("--images", type=PATH, help="The folder of pictures. Default: georic_images, or the table's own folder.")
@click.option("--encoder", default="torchvision:resnet101", show_default=True, help="Or a ResNet on Hugging Face.")
@click.option("--geography/--no-geography", default=True, help="Without it, the Show, Attend and Tell baseline.")
@click.option("--glove", type=PATH, help="300-dimensional GloVe vectors, as text.")
@click.option("--usage", type=PATH, help="Shipped preset: the folder of GeoRic's usage counts.")
@click.option("--points", type=click.IntRange(min=40), default=4000, help="Shipped preset: synthetic phrases a map.")
@click.option("--epochs", type=click.IntRange(min=1), help="At most. Default: 120 (paper) or 8 (shipped).")
@click.option("--seed", type=click.IntRange(0, 2**31), default=0, show_default=True)
@format_option()
def captioner(
    captions: tuple[Path, ...],
    out: Path,
    preset: str,
    images: Path | None,
    encoder: str,
    geography: bool,
    glove: Path | None,
    usage: Path | None,
    points: int,
    epochs: int | None,
    seed: int,
    format: str,
) -> None:
    """Train a captioning network on GeoRic, Geograph's dump, or tables of lat, lon, caption and file."""
    if preset == "shipped" and not usage:
        raise click.UsageError("the shipped preset needs --usage")

    from dataclasses import replace

    from geocap.captioner.datasets.examples import read_examples
    from geocap.captioner.datasets.usage import read_usage
    from geocap.captioner.models.ranker import SHIPPED_RANKER, Ranker
    from geocap.captioner.models.store import save_model
    from geocap.captioner.training import loop, paper, pointer
    from geocap.support.settings import model_path
    from geocap.toponyms.index import PlaceIndex

    examples = [example for path in captions for example in read_examples(path, images) if example.split != "test"]
    index, ranker, cache = PlaceIndex(), Ranker.load(model_path(SHIPPED_RANKER)), out / "cache"
    usual = pointer.SCHEDULE if preset == "shipped" else loop.Schedule()
    schedule = replace(usual, epochs=epochs or usual.epochs, seed=seed)
    if preset == "shipped" and usage:
        config, weights, loss = pointer.train_pointer(
            examples, index, ranker, read_usage(usage), points, schedule, cache
        )
    else:
        name = encoder if any(example.file for example in examples) else None
        config, weights, loss = paper.train_paper(
            examples, index, ranker, schedule, cache, encoder_name=name, geography=geography, glove=glove
        )
    save_model(out, config, {name: value.numpy() for name, value in weights.items()})
    print_rows([{"captions": len(examples), "validation_loss": round(loss, 4), "saved": str(out)}], format)
