import click

from tagrec.cli._shared import (
    collector_paused,
    open_existing,
    open_recommender,
    plural,
    progress_bar,
)


@click.command()
@click.argument("source")
@click.argument("target")
@collector_paused()
def command(source: str, target: str) -> None:
    """Copy a whole collection to an empty store.

    Each is a file or a Neo4j address. Posts, settings, fitted models and the history of imports,
    merges and applied tags all go along. If the copy is cut short, run it again to finish it.

    \b
    Example:
      tagrec copy bookmarks.db neo4j://localhost:7687
    """
    from tagrec.transfer import copy

    with (
        open_existing(source) as original,
        open_recommender(target) as duplicate,
        progress_bar("Copying", original.state.posts) as advance,
    ):
        posts = copy(original.store, duplicate.store, advance)
    click.echo(f"Copied {plural(posts, 'post')} to {duplicate.store.address}.")
