"""Nothing of a forgotten post stays behind."""

import random
import re
import sqlite3
import threading
from contextlib import closing

import numpy as np
import pytest

import tagrec
from tagrec.analysis.kinds import Kind, node_id
from tagrec.analysis.terms import analyser_for
from tagrec.graph.embedded import database as embedded


def stored(path):
    return b"".join(file.read_bytes() for file in path.parent.glob(f"{path.name}*"))


def secrets(data):
    return {*re.findall(rb"zq[a-z]{10}", data)}


def words_left(path, posts):
    return secrets(stored(path)) & secrets(b"".join(post.dumps() for post in posts))


def hashes_left(path, posts):
    ids = np.array([node_id(Kind.WORD, post.title.split()[0]) for post in posts], "<i8")
    data = stored(path)
    return sum(each.tobytes() in data for each in ids)


@pytest.fixture
def no_timed_wipe(monkeypatch):
    monkeypatch.setattr(embedded, "_SHORTEST_WIPE_DELAY", 3600)


def test_copies_that_sqlite_left_while_moving_rows_are_wiped(tmp_path, secret_posts, no_timed_wipe):
    path, posts = tmp_path / "store.db", secret_posts(3000)
    with tagrec.open(path) as recommender:
        for start in range(0, len(posts), 50):
            recommender.learn(posts[start : start + 50], fit=False)
        random.Random(0).shuffle(posts)
        recommender.forget(post.id for post in posts[:1000])
    assert words_left(path, posts[:1000]) == set()
    assert hashes_left(path, posts[:20]) == 0
    assert hashes_left(path, posts[-20:]) == 20


def test_text_notes_and_earlier_versions_go_at_once(path, secret_posts, no_timed_wipe):
    first, second, note = secret_posts(3)
    with tagrec.open(path) as recommender, tagrec.open(path) as other:
        recommender.learn([first])
        recommender.annotate({first.id: {"undo": note.to_json()}})
        recommender.learn([second.to_json() | {"id": first.id, "text": f"{note.id} " * 3000}])
        for method in ("ranker", "lipczak"):
            recommender.fit(method)
        assert second.tags[1] in [s.tag for s in other.suggest(second.title, k=3)]
        assert words_left(path, [second])
        recommender.forget(first.id)
        assert words_left(path, [first, second, note]) == set()
        assert second.tags[1] not in [s.tag for s in other.suggest(second.title, k=99)]


def test_a_process_that_stays_open_wipes_by_itself(path, secret_posts, monkeypatch):
    monkeypatch.setattr(embedded, "_SHORTEST_WIPE_DELAY", 0.01)
    posts, wiped = secret_posts(30), threading.Event()
    with tagrec.open(path) as recommender:
        wipe = recommender.store._database.wipe
        monkeypatch.setattr(recommender.store._database, "wipe", lambda: (wipe(), wiped.set()))
        recommender.learn(posts, fit=False)
        analyser = recommender.state.analyser
        recommender.forget(post.id for post in posts)
        assert wiped.wait(60)
        assert hashes_left(path, posts) == 0
        assert analyser_for("{}") is not analyser


def test_beside_a_stuck_reader_it_warns_and_a_later_write_wipes(
    path, secret_posts, no_timed_wipe, monkeypatch, caplog
):
    monkeypatch.setattr(embedded, "_WAIT_FOR_READERS_SECONDS", 0.05)
    secret, later = secret_posts(2)
    with closing(sqlite3.connect(path, isolation_level=None)) as reader:
        with tagrec.open(path) as recommender:
            recommender.learn([secret], fit=False)
            reader.execute("BEGIN")
            reader.execute("SELECT count(*) FROM posts").fetchall()
            assert recommender.forget(secret.id) == 1
        assert "in the middle of reading" in caplog.text
        reader.rollback()
        with tagrec.open(path) as recommender:
            recommender.learn([later], fit=False)
        assert (words_left(path, [secret]), hashes_left(path, [secret])) == (set(), 0)


def test_no_neo4j_query_finds_a_word_of_it(neo4j_address, cypher, posts, secret_posts):
    everything = (
        "MATCH (node) RETURN properties(node) AS found"
        " UNION ALL MATCH ()-[edge]->() RETURN properties(edge) AS found"
    )
    first, second, note = secret_posts(3)
    with tagrec.open(neo4j_address) as recommender:
        recommender.learn([*posts[:3], first])
        recommender.learn([second.to_json() | {"id": first.id}])
        recommender.annotate({first.id: {"undo": note.to_json()}})
        assert secrets(repr(cypher(everything)).encode())
        recommender.forget(first.id)
    assert "zq" not in repr(cypher(everything))
