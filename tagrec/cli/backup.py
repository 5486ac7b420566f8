import click

from tagrec.cli._shared import collector_paused, open_existing, plural, progress_bar, store_option


@click.command()
@click.argument("file")
@store_option
@collector_paused()
def command(file: str, store: str | None) -> None:
    """Save the collection in a new file, even while it is in use.

    The file is itself a store. To restore it, give it as --store, or run `tagrec copy FILE STORE`.

    \b
    Example:
      tagrec backup tags-2024-05-31.db
    """
    from tagrec.maintenance.backup import back_up

    with (
        open_existing(store) as recommender,
        progress_bar("Saving", recommender.state.posts) as advance,
    ):
        posts = back_up(recommender.store, file, advance)
    click.echo(f"Saved {plural(posts, 'post')} in {file}.")
