import click

from tagrec.cli._shared import (
    collector_paused,
    only_collection_option,
    open_whole,
    posts_in,
    progress_bar,
    whole_store_option,
)


@click.command()
@click.argument("file")
@only_collection_option
@whole_store_option
@collector_paused()
def command(file: str, only: str | None, store: str | None) -> None:
    """Save the store, with all its collections, in a new file, even while it is in use.

    The file is itself a store. To restore it, give it as --store, or run `tagrec copy FILE STORE`.

    \b
    Example:
      tagrec backup tags-2024-05-31.db
    """
    from tagrec.maintenance.backup import back_up

    with open_whole(store) as recommender:
        sizes = recommender.collections.sizes(only)
        with progress_bar("Saving", sum(sizes.values())) as advance:
            posts = back_up(recommender.store, file, advance, [only] if only else None)
    click.echo(f"Saved {posts_in(posts, sizes)} in {file}.")
