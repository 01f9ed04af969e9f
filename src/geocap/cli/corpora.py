"""geocap corpora"""

import click

from geocap.cli.options import format_option, workers_option
from geocap.cli.output import add_each, print_rows
from geocap.support.progress import log


@click.group()
def corpora() -> None:
    """Manage the local library that summarize searches."""


@corpora.command()
@click.argument("dumps", nargs=-1, required=True)
@click.option("--name", help="What to list it as, replacing whatever has that name. Default: the file's name.")
@workers_option
@format_option()
def add(dumps: tuple[str, ...], name: str | None, workers: int | None, format: str) -> None:
    """Index Wikipedia or Wikivoyage dumps (XML, CirrusSearch, JSON Lines, Parquet). Adding one again replaces it."""
    if name and len(dumps) > 1:
        raise click.UsageError("--name fits one file only")

    from geocap.corpora.library import Library
    from geocap.support.executor import Workers

    with Workers(workers) as pool:
        add_each(dumps, lambda dump: Library().add(dump, name=name, workers=pool), format, ("name", "articles"))


@corpora.command("list")
@format_option()
def list_corpora(format: str) -> None:
    """Show the dumps that have been added."""
    from geocap.corpora.library import Library

    added = Library().corpora()
    if not added:
        log.info("The library is empty; fill it with 'geocap corpora add DUMP'")
    print_rows([vars(corpus) for corpus in added], format)


@corpora.command()
@click.argument("name")
@format_option()
def remove(name: str, format: str) -> None:
    """Remove a dump from the library."""
    from geocap.corpora.library import Library

    Library().remove(name)
    print_rows([{"removed": name}], format)
