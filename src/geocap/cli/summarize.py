import click


@click.command()
def summarize():
    pass
