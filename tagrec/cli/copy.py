import click

import tagrec
from tagrec.cli._shared import (
    check_lasting,
    collector_paused,
    only_collection_option,
    open_whole,
    posts_in,
    progress_bar,
)
from tagrec.graph import DEFAULT_COLLECTION


@click.command()
@click.argument("source")
@click.argument("target")
@only_collection_option
@click.option("--as", "new_name", metavar="NAME", help="Give the one collection another name.")
@collector_paused()
def command(source: str, target: str, only: str | None, new_name: str | None) -> None:
    """Copy every collection to a store in which they have no posts yet.

    Each is a file or a Neo4j address. Posts, settings, fitted models and the history of imports,
    merges and applied tags all go along. If the copy is cut short, run it again to finish it.

    \b
    Examples:
      tagrec copy bookmarks.db neo4j://localhost:7687
      tagrec copy papers.db all.db --as papers
    """
    from tagrec.transfer import copy_all

    check_lasting(target)
    with open_whole(source) as original:
        sizes = original.collections.sizes(only)
        if new_name is not None and len(sizes) > 1:
            raise click.UsageError("The source has several collections. Give --collection too.")
        names = {name: name if new_name is None else new_name for name in sizes}
        with (
            tagrec.open(target, collection=DEFAULT_COLLECTION) as duplicate,
            progress_bar("Copying", sum(sizes.values())) as advance,
        ):
            posts = copy_all(original.store, duplicate.store, advance, names)
    click.echo(f"Copied {posts_in(posts, sizes)} to {duplicate.store.address}.")
