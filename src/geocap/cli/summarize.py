"""geocap summarize"""

import shutil
import sys
import textwrap
from collections.abc import Iterable
from pathlib import Path

import click

from geocap.cli.options import PATH, format_option, given_position, position_options, sharding_options, words_option
from geocap.cli.output import print_batch, write_json_lines
from geocap.summarizer.methods.registry import METHODS
from geocap.summarizer.results import Summary, failed_summary
from geocap.support.errors import InputError
from geocap.support.progress import log, progress


@click.command()
@click.argument("name", required=False)
@click.argument("more_docs", nargs=-1, type=PATH, metavar="")
@click.option(
    "--docs",
    multiple=True,
    type=PATH,
    help="A text, Markdown or HTML file, or a folder. Only these are used.",
)
@click.option("--from", "tasks", type=PATH, help="JSON Lines with name and, optionally, id, lat, lon and documents.")
@position_options
@click.option("--type", "kind", metavar="T", help="The type of place, such as church. Default: from map or documents.")
@words_option
@click.option("--method", type=click.Choice(METHODS, case_sensitive=False), default="default", show_default=True)
@click.option("--lang", default="en", show_default=True, help="The language of the documents, and of the wikis to ask.")
@click.option("--offline", is_flag=True, help="Use only the local library and maps.")
@sharding_options
@format_option()
def summarize(
    name: str | None,
    more_docs: tuple[Path, ...],
    docs: tuple[Path, ...],
    tasks: Path | None,
    lat: str | None,
    lon: str | None,
    kind: str | None,
    words: int,
    method: str,
    lang: str,
    offline: bool,
    workers: int | None,
    cluster: str | None,
    format: str,
) -> None:
    """Summarize a place from Wikipedia, Wikivoyage, the web, the local library or your own documents."""
    given_position(lat, lon)
    if bool(name) == bool(tasks) or (tasks and (docs or lat or kind)):
        raise click.UsageError("give either a NAME with its options, or --from")
    # A shell expands "--docs *.txt" into several arguments.
    if more_docs and not docs:
        raise click.UsageError("put quotes round a name of several words")

    from geocap.summarizer.pipeline import Summarizer
    from geocap.summarizer.tasks import read_tasks
    from geocap.support.executor import Workers

    summarizer = Summarizer(method=method, words=words, lang=lang.lower(), offline=offline)
    results: Iterable[Summary]
    if tasks:
        pool = click.get_current_context().with_resource(Workers(workers, cluster))
        results = progress(summarizer.summarize_many(read_tasks(tasks), pool), "Summarizing", "places")
    else:
        try:
            results = [summarizer.summarize(name or "", docs + more_docs or None, lat=lat, lon=lon, type=kind)]
        except InputError as error:
            results = [failed_summary(None, name, error)]
    print_batch(results, write_json_lines if format == "jsonl" else _write_labelled if tasks else _write_text)


def _write_text(summaries: Iterable[Summary]) -> None:
    """The summary alone goes to stdout, so that it can be piped and counted."""
    for summary in summaries:
        if summary.summary:
            width = min(100, shutil.get_terminal_size().columns)
            click.echo(textwrap.fill(summary.summary, width) if sys.stdout.isatty() else summary.summary)
            if summary.from_map:
                log.info("No documents describe this place, so this comes from map facts alone")
            for credit in summary.attribution:
                log.info(credit)


def _write_labelled(summaries: Iterable[Summary]) -> None:
    for summary in summaries:
        click.echo(f"{summary.id}\t{summary.summary or f'error: {summary.error}'}")
