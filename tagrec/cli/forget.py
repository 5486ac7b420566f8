import click

from tagrec.cli._shared import open_existing, plural, store_option
from tagrec.errors import NotFoundError


@click.command()
@click.argument("ids", nargs=-1, required=True, metavar="ID...")
@store_option
def command(ids: tuple[str, ...], store: str | None) -> None:
    """Remove posts and all that they taught. `tagrec export` shows the ids.

    \b
    Example:
      tagrec forget 3f2a9c41d07be815
    """
    with open_existing(store) as recommender:
        stored = recommender.store.read(lambda view: view.records(ids))
        if unknown := [post_id for post_id in ids if post_id not in stored]:
            raise NotFoundError(
                f"There is no post {unknown[0]!r}, so nothing was forgotten."
                " `tagrec export` shows the ids."
            )
        click.echo(f"Forgot {plural(recommender.forget(ids), 'post')}.")
