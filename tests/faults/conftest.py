import multiprocessing
import random
import sqlite3
import traceback
from contextlib import closing

import pytest
from click.testing import CliRunner

import tagrec
from tagrec.cli import tagrec as command_line
from tagrec.demo import demo_posts
from tagrec.graph.embedded import snapshot
from tagrec.maintenance import check
from tagrec.post import Post


@pytest.fixture
def posts():
    return [post for post in demo_posts() if post.tags][:120]


@pytest.fixture
def frequent_snapshots(monkeypatch):
    monkeypatch.setattr(snapshot, "_SHORTEST_BACKLOG", 20)


@pytest.fixture
def path(tmp_path, posts, frequent_snapshots):
    """A closed store that has `posts`, all but the last ten of them in its snapshot."""
    path = tmp_path / "store.db"
    with tagrec.open(path) as recommender:
        recommender.learn(posts[:-10], fit=False)
        recommender.learn(posts[-10:], fit=False)
        recommender.suggest("Compile the kernels before any fork", k=1)
    return path


@pytest.fixture
def secret_posts():
    """Makes posts in which every word is unique, and starts with zq."""
    chance = random.Random(1)

    def words(number):
        return ["zq" + "".join(chance.choices("bcdfghjkmnpqrtvwx", k=10)) for _ in range(number)]

    def post():
        key, tag, site, user, *title = words(6)
        text = " ".join(words(chance.choice([0, 0, 3, 30])))
        return Post(key, " ".join(title), ("common", tag), text, f"https://{site}.example/", user)

    return lambda number: [post() for _ in range(number)]


@pytest.fixture
def sound_posts():
    """The posts of a store, whose graph must equal a recount of them."""

    def read(address):
        with tagrec.open(address) as recommender:
            assert check.faults(recommender.store) == {}
            return [*recommender.posts()]

    return read


@pytest.fixture
def sql(path):
    """Runs a statement on the store behind tagrec's back."""

    def run(statement, *parameters):
        with closing(sqlite3.connect(path, isolation_level=None)) as connection:
            return connection.execute(statement, parameters).fetchall()

    return run


@pytest.fixture
def cli():
    return lambda *arguments: CliRunner().invoke(command_line, [*map(str, arguments)])


@pytest.fixture
def in_processes():
    """Runs functions at once, each in a fork, and gives their results."""

    def report(job, pipe):
        try:
            pipe.send((job(), ""))
        except BaseException:
            pipe.send((None, traceback.format_exc()))

    def start(job):
        ours, theirs = multiprocessing.Pipe()
        with theirs:
            process = multiprocessing.get_context("fork").Process(target=report, args=[job, theirs])
            process.start()
        return process, ours

    def run(*jobs):
        started = [*map(start, jobs)]
        results, failures = zip(*(pipe.recv() for _, pipe in started), strict=True)
        for process, _ in started:
            process.join()
        assert not any(failures), "".join(failures)
        return [*results]

    return run
