import click

from tagrec.cli._shared import (
    collector_paused,
    open_existing,
    plural,
    printable,
    progress_bar,
    store_option,
)
from tagrec.errors import DamagedStoreError, StoreError


@click.command()
@click.option("--repair", is_flag=True, help="If anything is wrong, rebuild from the posts.")
@store_option
def command(repair: bool, store: str | None) -> None:
    """Compare the graph with a recount of the posts.

    The exit status is 1 if they differ, or if the file is damaged. It may run while the store is
    in use.

    \b
    Example:
      tagrec check --repair
    """
    try:
        _check(store, repair)
    except DamagedStoreError as error:
        if not repair:
            raise
        _salvage(error.address)
        _check(store, repair=False)


@collector_paused()
def _check(store: str | None, repair: bool) -> None:
    from tagrec.maintenance import check

    with open_existing(store) as recommender:

        def wrong() -> str:
            with progress_bar("Checking", recommender.state.posts) as advance:
                faults = check.faults(recommender.store, advance)
            return ", ".join(plural(number, sort) for sort, number in faults.items())

        found = wrong()
        if found and repair:
            click.echo(f"Rebuilding the graph, which differs from the posts in {found}.")
            with progress_bar("Counting", recommender.state.posts) as advance:
                check.rebuild(recommender.store, advance)
            found = wrong()
        if found:
            advice = "Restore a backup" if repair else "Run `tagrec check --repair`"
            raise StoreError(f"The graph differs from the posts in {found}. {advice}.")
        if repair:
            check.wipe(recommender.store)
        posts = plural(recommender.state.posts, "post")
        click.echo(f"{recommender.store.address} is sound: its graph equals a recount of {posts}.")


def _salvage(address: str) -> None:
    from tagrec.maintenance.salvage import salvage

    with progress_bar("Reading what is left"):
        posts, expected, original, settings = salvage(address)
    if expected is None:
        loss = "Some may be lost"
    else:
        loss = "None was lost" if posts == expected else f"Lost {plural(expected - posts, 'post')}"
    click.echo(f"Saved {plural(posts, 'post')} from the damaged file. {loss}.")
    if settings:
        click.echo(printable(f"These settings were damaged, and are reset: {', '.join(settings)}."))
    if posts != expected:
        click.echo("To get them back, learn their files again or restore a backup.")
    click.echo(f"The damaged file is kept as {original}. Delete it when you no longer need it.")
