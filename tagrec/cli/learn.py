from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

import click

from tagrec import formats
from tagrec.cli._read_options import read_options
from tagrec.cli._shared import (
    cluster_option,
    collector_paused,
    open_recommender,
    plural,
    printable,
    progress_bar,
    store_option,
)

if TYPE_CHECKING:
    from tagrec.post import Post
    from tagrec.recommender import Recommender

_PROBLEMS_SHOWN = 20


@click.command()
@click.argument("files", nargs=-1, required=True, metavar="FILE...")
@read_options
@cluster_option
@store_option
def command(
    files: tuple[str, ...], options: formats.ReadOptions, cluster: str | None, store: str | None
) -> None:
    """Learn from files of tagged posts.

    FILE may also be a folder, a .gz, a ZIP, or - for standard input.
    Learning a file again replaces its posts and never doubles them. Untagged posts are kept as
    the backlog. If a file cannot be read, nothing changes.

    \b
    Example:
      tagrec learn bookmarks.html
    """
    with open_recommender(store) as recommender:
        learn_files(recommender, files, options, cluster)


@collector_paused()
def learn_files(
    recommender: "Recommender",
    files: Sequence[str],
    options: formats.ReadOptions,
    cluster: str | None = None,
) -> None:
    with progress_bar("Reading", len(files)) as advance:
        readings = []
        for file in files:
            readings.append(formats.read(file, options))
            advance(1)
    with progress_bar("Learning", sum(len(reading.posts) for reading in readings)) as advance:
        posts = _handed_over(readings)
        learnt = recommender.learn(posts, imported=True, cluster=cluster, progress=advance)

    for file, reading in zip(files, readings, strict=True):
        problems = [*reading.warnings, *(f"skipped {skipped}" for skipped in reading.skipped)]
        if len(problems) > _PROBLEMS_SHOWN:
            problems[_PROBLEMS_SHOWN:] = [f"and {len(problems) - _PROBLEMS_SHOWN:,} more"]
        for problem in problems:
            click.echo(printable(f"{file}: {problem}"), err=True)
    click.echo(
        f"Learnt {plural(learnt.posts, 'post')}, {learnt.posts - learnt.untagged:,} of them tagged:"
        f" {learnt.added:,} added, {learnt.replaced:,} replaced, {learnt.unchanged:,} unchanged,"
        f" {learnt.untagged:,} untagged,"
        f" {sum(len(reading.skipped) for reading in readings):,} skipped."
    )


def _handed_over(readings: Sequence[formats.Reading]) -> Iterator["Post"]:
    """The posts, which the readings then let go of, so that each is freed once it is stored."""
    for reading in readings:
        yield from reading.posts
        reading.posts.clear()
