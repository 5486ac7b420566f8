"""`python -m benchmarks.mirror`: how long `tagrec sync` takes on a vault, at first and again."""

import statistics
import tempfile
import time
from itertools import cycle, islice
from pathlib import Path

import click
import orjson

from benchmarks import corpora
from benchmarks.processes import run_tagrec
from benchmarks.report import number, table

_REPEATS = 3
_NOTES_A_FOLDER = 100


def _write_vault(vault: Path, posts: list[corpora.Post], notes: int) -> None:
    for place, post in enumerate(islice(cycle(posts), notes)):
        note = vault / f"{place // _NOTES_A_FOLDER}/{place}.md"
        note.parent.mkdir(parents=True, exist_ok=True)
        front = orjson.dumps({"title": post.get("title", ""), "tags": post["tags"]}).decode()
        note.write_text(f"---\n{front}\n---\n{post.get('text', '')}\n", encoding="utf-8")


@click.command(context_settings={"show_default": True})
@click.argument("folder", metavar="CORPORA_FOLDER", type=click.Path(exists=True, path_type=Path))
@click.argument("corpus")
@click.option("--notes", type=click.IntRange(_NOTES_A_FOLDER), default=10_000)
def main(folder: Path, corpus: str, notes: int) -> None:
    """Write a corpus's training posts as notes, and time whole commands on them.

    \b
    Example:
      python -m benchmarks.mirror corpora se-cooking
    """
    times: dict[str, list[float]] = {}
    with tempfile.TemporaryDirectory() as scratch:
        _write_vault(vault := Path(scratch, "vault"), corpora.load(folder, corpus, "train"), notes)

        def sync(label: str, store: str) -> None:
            time.sleep(0.1)  # A file that has only just changed is read again next time.
            seconds = run_tagrec("sync", vault, "--store", Path(scratch, store)).seconds
            times.setdefault(label, []).append(seconds)

        sync("", "compiling.db")
        for turn in range(_REPEATS):
            sync("First reading", f"{turn}.db")
            sync("Nothing changed", f"{turn}.db")
            (vault / "0/0.md").write_text(f"Edit number {turn} #edited")
            sync("One note edited", f"{turn}.db")
    medians = {label: statistics.median(seconds) for label, seconds in times.items() if label}
    first = medians["First reading"]
    rows = [
        [label, number(seconds), f"{seconds / first:.1%}"] for label, seconds in medians.items()
    ]
    click.echo(table([f"Syncing {notes:,} notes", "Seconds", "Of the first reading"], rows))


if __name__ == "__main__":
    main()
