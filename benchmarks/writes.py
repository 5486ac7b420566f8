"""`python -m benchmarks.writes`: the cost of learning or forgetting one post, by store size."""

import random
import sqlite3
import tempfile
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path

import click

import tagrec
from benchmarks import corpora, scratch_neo4j
from benchmarks.corpora import Post
from benchmarks.report import number, table
from benchmarks.timing import median_seconds

_POSTS = 200
_SORTS = "Usual", "Of hubs"

# A store's address, and a way to commit one small row or node to the same kind of database.
Bench = tuple[str, Callable[[Post], object]]


@contextmanager
def _embedded() -> Iterator[Bench]:
    with (
        tempfile.TemporaryDirectory() as folder,
        closing(sqlite3.connect(Path(folder, "bare.db"), isolation_level=None)) as sql,
    ):
        sql.executescript("PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL; CREATE TABLE bare(id)")
        store = str(Path(folder, "store.db"))
        yield store, lambda post: sql.execute("INSERT INTO bare VALUES (?)", [post["id"]])


@contextmanager
def _on_neo4j(uri: str) -> Iterator[Bench]:
    with (
        scratch_neo4j.borrowed(uri),
        scratch_neo4j.connect(uri) as driver,
        driver.session() as session,
    ):
        yield uri, lambda post: session.run("CREATE (:Bare {id: $id})", id=post["id"]).consume()


def _hubs(posts: list[Post]) -> list[Post]:
    """Posts made of the words and tags that have the most edges."""
    said = Counter(word for post in posts for word in post.get("title", "").lower().split())
    given = Counter(tag for post in posts for tag in post["tags"])
    words, tags = ([name for name, _ in each.most_common(30)] for each in (said, given))
    pick = random.Random(0).sample
    return [
        {"id": f"hub {n}", "title": " ".join(pick(words, 7)), "tags": pick(tags, 3)}
        for n in range(_POSTS)
    ]


def _measure(bench: Bench, posts: list[Post], sizes: list[int]) -> Iterator[list[list[float]]]:
    """At each size and for each sort, the seconds of a bare write, learning and forgetting."""
    store, bare_write = bench
    sorts, stored = (posts[-_POSTS:], _hubs(posts)), 0
    with tagrec.open(store) as recommender:
        actions: list[Callable[[Post], object]] = [
            bare_write,
            lambda post: recommender.learn([post], fit=False),
            lambda post: recommender.forget(post["id"]),
        ]
        for size in sizes:
            recommender.learn(posts[stored:size], fit=False)
            stored = size
            for _ in ("warm-up", "measured"):
                times = [[median_seconds(action, some) for action in actions] for some in sorts]
            yield times


def _table(sizes: list[int], measured: list[list[list[float]]]) -> str:
    header = ["Posts", "The post", "Bare write (ms)"]
    for action in ("Learning", "Forgetting"):
        header += [f"{action} (ms)", "Over a bare write", "Over the smallest store"]
    rows = []
    for size, by_sort in zip(sizes, measured, strict=True):
        for sort, (bare, *times), smallest in zip(_SORTS, by_sort, measured[0], strict=True):
            row = [f"{size:,}", sort, number(1000 * bare)]
            for time, first in zip(times, smallest[1:], strict=True):
                row += [number(1000 * time), f"{number(time / bare)}x", f"{number(time / first)}x"]
            rows.append(row)
    return table(header, rows)


@click.command(context_settings={"show_default": True})
@click.argument("folder", metavar="CORPORA_FOLDER", type=click.Path(exists=True, path_type=Path))
@click.option(
    "--size", "sizes", multiple=True, type=click.IntRange(1), default=[5_000, 50_000], help="Posts."
)
@click.option("--neo4j", metavar="URI", help="Use this empty Neo4j database, and wipe it after.")
def main(folder: Path, sizes: tuple[int, ...], neo4j: str | None) -> None:
    """Time single writes in stores filled with a mix of the corpora's training posts.

    \b
    Example:
      python -m benchmarks.writes corpora --size 1000 --size 10000
    """
    posts = [
        post | {"id": f"{name}:{line}"}
        for name in corpora.names(folder)
        if name not in corpora.SPEED_ONLY
        for line, post in enumerate(corpora.load(folder, name, "train"))
    ]
    if len(posts) < max(sizes) + _POSTS:
        raise click.UsageError(f"{folder} has only {len(posts):,} posts. Give a smaller --size.")
    random.Random(0).shuffle(posts)
    ascending = sorted(sizes)
    with _on_neo4j(neo4j) if neo4j else _embedded() as bench:
        # Before the wipe, which takes Neo4j minutes.
        click.echo(_table(ascending, [*_measure(bench, posts, ascending)]))


if __name__ == "__main__":
    main()
