import click

from tagrec.cli._shared import open_existing, plural, store_option


@click.command()
@click.argument("ids", nargs=-1, required=True, metavar="ID...")
@store_option
def command(ids: tuple[str, ...], store: str | None) -> None:
    """Remove posts and all that they taught. `tagrec export` shows the ids.

    They stay forgotten when their files are read again.

    \b
    Example:
      tagrec forget 3f2a9c41d07be815
    """
    with open_existing(store) as recommender:
        click.echo(f"Forgot {plural(recommender.forget(ids, strictly=True), 'post')}.")
