"""`python -m benchmarks.scale`: how learning, answering and a store's size grow with the posts."""

import sqlite3
import tempfile
import time
from collections.abc import Callable, Sequence
from contextlib import ExitStack, closing
from functools import partial
from itertools import islice, pairwise
from pathlib import Path
from statistics import median
from typing import Any
from unittest.mock import patch

import click
import numpy as np

import tagrec
from benchmarks import generate, scratch_neo4j
from benchmarks.processes import compile_kernels, run_tagrec
from benchmarks.report import number, table
from benchmarks.timing import timed
from tagrec.analysis.kinds import EDGE_TYPES, Kind
from tagrec.graph.neo4j.moments import Place
from tagrec.graph.neo4j.queries import Reads
from tagrec.recommender import Recommender

Column = dict[str, str]

_SIZES = (10_000, 122_000, 1_000_000)
_QUESTIONS, _ROUND = 1_000, 100
_LIMIT = 32  # the edges that a suggestion follows from one node
_NODE_BYTES, _EDGE_BYTES = 20, 8  # in a snapshot, which is also the index


def _learn(size: int, store: str, folder: Path) -> Column:
    learning = run_tagrec("learn", generate.write(folder / "posts.jsonl", size), "--store", store)
    starts = [run_tagrec("suggest", "ba bi bo", "-k5", "--store", store) for _ in range(3)]
    click.echo(f"{size:,} posts: {learning}", err=True)
    return {
        "Learning (s)": number(learning.seconds),
        "Learning, CPU (s)": number(learning.cpu_seconds),
        "Learning, CPU a post (µs)": number(learning.cpu_seconds / size * 1e6),
        "Learning, peak memory (MB)": number(learning.peak_mb),
        "Cold `suggest`, CPU (s)": number(median(start.cpu_seconds for start in starts)),
        "Cold `suggest`, peak memory (MB)": number(starts[0].peak_mb),
    }


def _sizes(recommender: Recommender) -> Column:
    def three_kinds(view: Any) -> tuple[int, int]:
        nodes = np.concatenate([view.counts.nodes_of(kind)[0] for kind in (Kind.TAG, *EDGE_TYPES)])
        return len(nodes), int(view.traverse(nodes, 0).degrees.sum())

    nodes, edges = recommender.store.read(three_kinds)
    with closing(sqlite3.connect(recommender.store.address)) as sql:
        (names,) = sql.execute("SELECT sum(pgsize) FROM dbstat('main', 1) WHERE name = 'spellings'")
    status = recommender.status()
    return {
        **{name.capitalize(): f"{status[name]:,}" for name in ("tags", "words", "edges")},
        "Edges of the thesis's three kinds": f"{edges:,}",
        "Those, their nodes and names (MB)": number(
            (nodes * _NODE_BYTES + edges * _EDGE_BYTES + names[0]) / 1e6
        ),
        "The whole file (MB)": number(Path(recommender.store.address).stat().st_size / 1e6),
    }


def _answering(recommenders: list[Recommender], clock: Callable[[], float]) -> list[float]:
    """Median seconds for a new post. The stores take turns, so they share the machine's moods."""
    questions = generate.questions(_QUESTIONS * len(recommenders))
    times: list[list[float]] = [[] for _ in recommenders]
    for _ in range(_QUESTIONS // _ROUND):
        for recommender, own in zip(recommenders, times, strict=True):
            for question in islice(questions, _ROUND):
                start = clock()
                recommender.suggest(**question, k=5)
                own.append(clock() - start)
    return [*map(median, times)]


def _embedded(sizes: Sequence[int], folder: Path) -> list[Column]:
    stores = [str(folder / f"{size}.db") for size in sizes]
    columns = [_learn(size, store, folder) for size, store in zip(sizes, stores, strict=True)]
    with ExitStack() as stack:
        recommenders = [stack.enter_context(tagrec.open(store)) for store in stores]
        for column, recommender in zip(columns, recommenders, strict=True):
            column |= _sizes(recommender)
        times = _answering(recommenders, time.thread_time)
    for column, seconds in zip(columns, times, strict=True):
        column["One suggestion, CPU (ms)"] = number(1000 * seconds)
        column["One suggestion, over the first"] = f"{number(seconds / times[0])}x"
    return columns


def _hits_by_degree(recommender: Recommender) -> str:
    """PROFILE for titles of one word, from the word with the most tags down to one with few."""
    words = recommender.store.read(lambda view: view.nodes(Kind.WORD))
    ids = np.array([word.id for word in words])
    degrees = recommender.store.read(lambda view: view.traverse(ids, 0).degrees)
    rows, degree = [], degrees.max()
    with scratch_neo4j.connect(recommender.store.address) as driver:

        def hits(sources: Any) -> int:
            given = {"rows": np.unique(sources).tolist(), "nodes": [], **Place("").given}
            return scratch_neo4j.db_hits(driver, "traverse", **given)

        while degree >= _LIMIT:
            place = np.abs(degrees - degree).argmin()
            with patch.object(Reads, "traverse", autospec=True, side_effect=Reads.traverse) as spy:
                recommender.suggest(words[place].name, k=5)
            whole = sum(hits(call.args[1]) for call in spy.call_args_list)
            rows.append([f"{n:,}" for n in (degrees[place], hits(ids[place]), whole)])
            degree //= 8
    return table(["The word's tags", "Hits for the word", "Hits for the suggestion"], rows)


def _on_neo4j(sizes: Sequence[int], uri: str) -> list[Column]:
    """One database grows through the sizes, and each is printed as it is reached."""
    scratch_neo4j.require_empty(uri)
    columns, posts, total = [], generate.posts(sizes[-1]), 0.0
    with tagrec.open(uri) as recommender:
        for stored, size in pairwise([0, *sizes]):
            more = [*islice(posts, size - stored)]
            seconds, _ = timed(partial(recommender.learn, more, fit=False))
            total += seconds
            column = {
                "Edges": f"{recommender.status()['edges']:,}",
                "Learning, in all (s)": number(total),
                "Posts a second, since the last size": number(len(more) / seconds),
                "One suggestion (ms)": number(1000 * _answering([recommender], time.monotonic)[0]),
            }
            click.echo(f"{size:,} posts: {column}", err=True)
            columns.append(column)
        click.echo(f"{_hits_by_degree(recommender)}\n")
    return columns


@click.command(context_settings={"show_default": True})
@click.argument("sizes", nargs=-1, type=click.IntRange(1), metavar="[POSTS]...")
@click.option("--keep", type=click.Path(file_okay=False), help="Leave the stores in a new folder.")
@click.option("--neo4j", metavar="URI", help="Fill this empty Neo4j database, and leave it full.")
def main(sizes: Sequence[int], keep: str | None, neo4j: str | None) -> None:
    """Measure generated collections: by default of 10,000, 122,000 and 1,000,000 posts.

    \b
    Example:
      python -m benchmarks.scale 10000 122000
    """
    sizes = sorted({*sizes} or _SIZES)
    compile_kernels()
    if keep:
        Path(keep).mkdir()
    with tempfile.TemporaryDirectory() as scratch:
        columns = _on_neo4j(sizes, neo4j) if neo4j else _embedded(sizes, Path(keep or scratch))
    rows = ([name, *(column[name] for column in columns)] for name in columns[0])
    click.echo(table(["Posts", *(f"{size:,}" for size in sizes)], rows))


if __name__ == "__main__":
    main()
