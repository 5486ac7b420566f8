from typing import TYPE_CHECKING

import click

from tagrec.cli._shared import (
    collector_paused,
    only_collection_option,
    open_whole,
    plural,
    posts_in,
    printable,
    progress_bar,
    whole_store_option,
)
from tagrec.errors import DamagedStoreError, StoreError

if TYPE_CHECKING:
    from tagrec.recommender import Recommender


@click.command()
@click.option("--repair", is_flag=True, help="If anything is wrong, rebuild from the posts.")
@only_collection_option
@whole_store_option
def command(repair: bool, only: str | None, store: str | None) -> None:
    """Compare each collection's graph with a recount of its posts.

    The exit status is 1 if they differ, or if the file is damaged. It may run while the store is
    in use.

    \b
    Example:
      tagrec check --repair
    """
    try:
        _check(store, only, repair)
    except DamagedStoreError as error:
        if not repair:
            raise
        _salvage(error.address)
        _check(store, only, repair=False)


@collector_paused()
def _check(store: str | None, only: str | None, repair: bool) -> None:
    from tagrec.maintenance import check

    with open_whole(store) as recommender:
        check.verify(recommender.store)
        sizes, faults = recommender.collections.sizes(only), []
        for name in sizes:
            graph = f"The graph of {name}" if len(sizes) > 1 else "The graph"
            with recommender.collections.open(name) as collection:
                if (found := _wrong(collection)) and repair:
                    click.echo(f"{graph} differs from the posts in {found}. Rebuilding it.")
                    with progress_bar("Counting", sizes[name]) as advance:
                        check.rebuild(collection.store, advance)
                    found = _wrong(collection)
            faults += [f"{graph} differs from the posts in {found}."] if found else []
        if faults:
            advice = "Restore a backup." if repair else "Run `tagrec check --repair`."
            raise StoreError(" ".join([*faults, advice]))
        if repair:
            check.wipe(recommender.store)
        posts = posts_in(sum(recommender.collections.sizes(only).values()), sizes)
        click.echo(f"{recommender.store.address} is sound: its graph equals a recount of {posts}.")


def _wrong(recommender: "Recommender") -> str:
    from tagrec.maintenance.check import miscounts

    with progress_bar("Checking", recommender.state.posts) as advance:
        faults = miscounts(recommender.store, advance)
    return ", ".join(plural(number, sort) for sort, number in faults.items())


def _salvage(address: str) -> None:
    from tagrec.maintenance.salvage import salvage

    with progress_bar("Reading what is left"):
        posts, expected, original, settings, renamed = salvage(address)
    if expected is None:
        loss = "Some may be lost"
    else:
        loss = "None was lost" if posts == expected else f"Lost {plural(expected - posts, 'post')}"
    click.echo(f"Saved {plural(posts, 'post')} from the damaged file. {loss}.")
    if settings:
        click.echo(printable(f"These settings were damaged, and are reset: {', '.join(settings)}."))
    if renamed:
        click.echo(f"These collections lost their names, and are now: {', '.join(renamed)}.")
    if posts != expected:
        click.echo("To get them back, learn their files again or restore a backup.")
    click.echo(f"The damaged file is kept as {original}. Delete it when you no longer need it.")
