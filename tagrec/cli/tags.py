import click

from tagrec.cli._shared import open_existing, plural, printable, progress_bar, store_option
from tagrec.post import fold


@click.group()
def command() -> None:
    """Find near-duplicate tags, merge or rename them, and undo that.

    \b
    Example:
      tagrec tags duplicates
      tagrec tags merge web-design --into webdesign
    """


@command.command()
@store_option
def duplicates(store: str | None) -> None:
    """List the tags that look like another tag.

    \b
    Example:
      tagrec tags duplicates
    """
    from tagrec.collection.near_duplicates import near_duplicates

    with open_existing(store) as recommender:
        pairs = near_duplicates(recommender.store)
    for tag, into, reason, _ in pairs:
        click.echo(printable(f"{tag.name} ({tag.posts}) -> {into.name} ({into.posts}): {reason}"))
    if not pairs:
        click.echo("No tag looks like another.", err=True)


@command.command()
@click.argument("tags", nargs=-1, required=True, metavar="TAG...")
@click.option("--into", required=True, metavar="TAG", help="A tag that you have, or a new name.")
@store_option
def merge(tags: tuple[str, ...], into: str, store: str | None) -> None:
    """Merge tags, or rename one, on every post.

    \b
    Example:
      tagrec tags merge web-design web_design --into webdesign
    """
    with open_existing(store) as recommender, progress_bar("Merging"):
        done = recommender.merges.merge(tags, into)
    merged = {*map(fold, [into, *done.tags])}
    for tag in tags:
        if fold(tag) not in merged:
            click.echo(printable(f"No post has the tag {tag!r}."), err=True)
    click.echo(f"Changed {plural(done.posts, 'post')}. To go back: tagrec tags undo {done.id}")


@command.command()
@store_option
def history(store: str | None) -> None:
    """List the merges that can be undone, the latest first.

    \b
    Example:
      tagrec tags history
    """
    with open_existing(store) as recommender:
        past = recommender.merges.history()
    for done in past:
        change = f"{', '.join(done.tags)} -> {done.into} ({plural(done.posts, 'post')})"
        click.echo(printable(f"{done.id}  {done.time[:10]}  {change}"))
    if not past:
        click.echo("There is no merge to undo.", err=True)


@command.command()
@click.argument("merge_id", metavar="ID")
@store_option
def undo(merge_id: str, store: str | None) -> None:
    """Undo a merge from `tagrec tags history`.

    \b
    Example:
      tagrec tags undo 3fa2c91b
    """
    with open_existing(store) as recommender, progress_bar("Undoing"):
        click.echo(f"Restored {plural(recommender.merges.undo(merge_id), 'post')}.")
