"""The posts that `evaluate` and `study` measure."""

import signal
import sys
from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any

import click

from tagrec import formats
from tagrec.cli._idle_options import refuse
from tagrec.cli._shared import open_existing, plural, printable
from tagrec.post import Post


def tagged(
    files: Sequence[str], options: formats.ReadOptions, store: str | None, demo: bool
) -> tuple[list[Post], Mapping[str, Any]]:
    """The tagged posts of the files, or else those of the store with its settings."""
    _clean_up_if_terminated()
    if files and demo:
        raise click.UsageError("Give either files or --demo.")
    if files or demo:
        refuse(["store", "collection"], "does not go with files or --demo")
    if demo:
        from tagrec.demo import demo_posts

        return [post for post in demo_posts() if post.tags], {}
    if files:
        return [post for post in read(files, options) if post.tags], {}
    from tagrec.evaluation.trial import settings_of

    with open_existing(store) as recommender:
        return [*recommender.posts(tagged=True)], settings_of(recommender)


def read(files: Sequence[str], options: formats.ReadOptions) -> list[Post]:
    """As in `learn`, a later post replaces an earlier one with its id."""
    from tagrec.collection.identity import with_ids

    posts = []
    for file in files:
        reading = formats.read(file, options)
        posts += reading.posts
        problems = [*reading.warnings]
        if skipped := reading.skipped:
            problems.append(f"skipped {plural(len(skipped), 'row')}, first {skipped[0]}")
        for problem in problems:
            click.echo(printable(f"{file}: {problem}"), err=True)
    return [*{post.id: post for post in with_ids(posts)}.values()]


def _clean_up_if_terminated() -> None:
    """Python's default is to die at once, which would leave a copy of the posts behind."""
    for number in signal.Signals:
        if number.name in ("SIGTERM", "SIGHUP") and signal.getsignal(number) is signal.SIG_DFL:
            signal.signal(number, lambda received, frame: sys.exit(128 + received))
            click.get_current_context().call_on_close(
                partial(signal.signal, number, signal.SIG_DFL)
            )
