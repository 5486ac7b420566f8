from collections.abc import Iterator, Sequence
from dataclasses import asdict
from typing import TYPE_CHECKING, Any

import click

from tagrec import formats
from tagrec.cli._idle_options import refuse
from tagrec.cli._import_report import bring_back_option, show_details
from tagrec.cli._read_options import READ_OPTIONS, read_options
from tagrec.cli._shared import (
    cluster_option,
    collector_paused,
    echo_json,
    json_option,
    open_existing,
    open_recommender,
    plural,
    printable,
    progress_bar,
    store_option,
)

if TYPE_CHECKING:
    from tagrec.collection.sources import Source
    from tagrec.recommender import Recommender


@click.command()
@click.argument("files", nargs=-1, metavar="FILE...")
@click.option("--undo", is_flag=True, help="Take back the last import, but for edits made since.")
@bring_back_option
@read_options
@cluster_option
@json_option
@store_option
def command(
    files: tuple[str, ...],
    undo: bool,
    options: formats.ReadOptions,
    store: str | None,
    **choices: Any,
) -> None:
    """Learn from files of tagged posts.

    FILE may also be a folder, a .gz, a ZIP, or - for standard input. Learning a file again brings
    in what changed there, keeps what you changed in tagrec, and doubles nothing. Untagged posts
    are kept as the backlog. If a file cannot be read, nothing changes.

    \b
    Examples:
      tagrec learn bookmarks.html
      tagrec learn --undo
    """
    if undo == bool(files):
        raise click.UsageError("Give either files to learn, or --undo.")
    if undo:
        refuse([*READ_OPTIONS, "bring_back", "cluster"], "does not go with --undo")
        with open_existing(store) as recommender:
            _undo(recommender, choices["as_json"])
    else:
        with open_recommender(store) as recommender:
            learn_files(recommender, files, options, **choices)


@collector_paused()
def learn_files(
    recommender: "Recommender",
    files: Sequence[str],
    options: formats.ReadOptions,
    as_json: bool = False,
    **choices: Any,
) -> None:
    with progress_bar("Reading", len(files)) as advance:
        readings = []
        for file in files:
            readings.append((file, formats.read(file, options)))
            advance(1)
    with progress_bar("Learning", sum(len(reading.posts) for _, reading in readings)) as advance:
        learnt = recommender.imports.learn_readings(
            _handed_over(readings), progress=advance, **choices
        )
    if as_json:
        echo_json(learnt.to_json())
        return
    show_details(learnt)
    if (vocabulary := recommender.vocabulary.show()).closed and vocabulary.outside:
        click.echo(
            f"The vocabulary lacks {plural(len(vocabulary.outside), 'tag')} of your posts, which"
            " will not be suggested. See `tagrec vocabulary show`.",
            err=True,
        )
    if learnt.missing:
        click.echo(
            f"Kept {plural(learnt.missing, 'post')} that the source no longer has."
            " `tagrec sync PATH` follows deletions too.",
            err=True,
        )
    click.echo(
        f"Learnt {plural(learnt.posts, 'post')}, {learnt.posts - learnt.untagged:,} of them tagged:"
        f" {learnt.added:,} added, {learnt.replaced:,} replaced, {learnt.unchanged:,} unchanged,"
        f" {learnt.untagged:,} untagged,"
        f" {sum(len(reading.skipped) for _, reading in learnt.readings):,} skipped."
    )


def _handed_over(
    readings: list[tuple[str, formats.Reading]],
) -> Iterator[tuple["Source", formats.Reading]]:
    """Each is let go of, so that its posts are freed once they are stored."""
    from tagrec.collection.imports.delivery import source_of

    while readings:
        file, reading = readings.pop(0)
        yield source_of(file), reading


def _undo(recommender: "Recommender", as_json: bool) -> None:
    with progress_bar("Undoing") as advance:
        undone = recommender.imports.undo(progress=advance)
    if as_json:
        echo_json(asdict(undone))
        return
    kept = f", and kept {undone.kept:,} that you have edited since" if undone.kept else ""
    click.echo(
        printable(
            f"Took back the import of {', '.join(undone.sources)}:"
            f" removed {plural(undone.removed, 'post')}, restored {undone.restored:,}{kept}."
        )
    )
