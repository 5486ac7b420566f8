import click

from tagrec.cli._shared import open_existing, plural, store_option
from tagrec.errors import NotFoundError


@click.command()
@click.argument("ids", nargs=-1, metavar="[ID]...")
@click.option("--user", metavar="NAME", help="Forget every post of this user instead.")
@store_option
def command(ids: tuple[str, ...], user: str | None, store: str | None) -> None:
    """Remove posts and all that they taught. `tagrec export` shows the ids.

    They stay forgotten when their files are read again.

    \b
    Examples:
      tagrec forget 3f2a9c41d07be815
      tagrec forget --user u17
    """
    if bool(ids) == (user is not None):
        raise click.UsageError("Give either the ids of posts, or --user.")
    with open_existing(store) as recommender:
        if user is None:
            forgotten = recommender.forget(ids, strictly=True)
        elif not (forgotten := recommender.forget_user(user)):
            raise NotFoundError(f"No post has the user {user[:80]!r}, so nothing was forgotten.")
    click.echo(f"Forgot {plural(forgotten, 'post')}.")
