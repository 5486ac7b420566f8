"""Many threads and processes on one embedded store."""

import multiprocessing
import sqlite3
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from functools import partial
from unittest.mock import Mock

import numpy as np
import pytest

import tagrec
from tagrec import methods
from tagrec.analysis.kinds import EVERY_POST, Kind, node_id
from tagrec.errors import StoreError
from tagrec.graph.embedded import database as embedded
from tagrec.graph.embedded import file as embedded_file
from tagrec.graph.embedded.reader import Reader
from tagrec.graph.embedded.readers import Readers
from tagrec.graph.embedded.writer import Writer
from tagrec.maintenance import check
from tagrec.methods.parts.mirror import Mirror


def test_processes_that_create_a_store_at_once_share_it(tmp_path, path, sound_posts, in_processes):
    start = multiprocessing.get_context("fork").Barrier(4)
    paths = [tmp_path / f"new{number}" / "store.db" for number in range(8)]

    def create(name):
        for each in paths:
            start.wait(60)
            with tagrec.open(each) as recommender:
                recommender.learn([{"id": name, "tags": ["bread"]}], fit=False)

    in_processes(*(partial(create, name) for name in "abcd"))
    for each in paths:
        assert sorted(post.id for post in sound_posts(each)) == [*"abcd"]


def test_counts_stay_exact_while_all_write_fit_and_wipe(
    tmp_path, path, sound_posts, in_processes, monkeypatch
):
    monkeypatch.setattr(embedded, "_SHORTEST_WIPE_DELAY", 0.2)
    shared = tmp_path / "shared.db"
    whole = np.array([EVERY_POST, node_id(Kind.TAG, "both"), node_id(Kind.WORD, "both")])

    def is_whole(view):
        return {*view.traverse(whole, 0).counts.tolist()} == {view.state.tagged}

    def client(recommender, name):
        for number in range(20):
            own = f"{name}x{number}"
            post = {"title": f"both {own}", "tags": ["both", own]}
            recommender.learn([post | {"id": own}, post | {"id": f"contested{number % 3}"}])
            assert own in [suggestion.tag for suggestion in recommender.suggest(own, k=5)]
            assert recommender.store.read(is_whole)
            if number % 4 == 0:
                assert recommender.forget(own) == 1

    def process(name):
        with tagrec.open(shared, background=True) as recommender, ThreadPoolExecutor(4) as pool:
            [*pool.map(partial(client, recommender), (name + thread for thread in "wxyz"))]

    in_processes(*(partial(process, name) for name in "abc"))
    assert len(sound_posts(shared)) == 3 * 4 * 15 + 3


def test_a_snapshot_overtaken_by_writes_stays_right(path, posts, sound_posts, monkeypatch):
    monkeypatch.setattr(embedded, "_WAIT_FOR_READERS_SECONDS", 0)
    monkeypatch.setattr(embedded, "_SHORTEST_WIPE_DELAY", 3600)
    with tagrec.open(path) as slow, tagrec.open(path) as quick:
        save = slow.store._database.save

        def overtaken(forgotten, *snapshot):
            quick.forget(post.id for post in forgotten)
            save(*snapshot)

        # First by too few changes for another snapshot, and then by a later snapshot.
        for forgotten in (posts[:2], posts[2:60]):
            monkeypatch.setattr(slow.store._database, "save", partial(overtaken, forgotten))
            slow.store._database.save_snapshot(slow.store._collection)
            assert sound_posts(path) == posts[posts.index(forgotten[-1]) + 1 :]


def test_a_reader_that_writes_and_a_writer_that_snapshots_both_finish(path, secret_posts):
    reading, learnt = threading.Event(), threading.Event()
    with tagrec.open(path) as recommender, ThreadPoolExecutor(1) as pool:

        def read_then_write(view):
            reading.set()
            assert learnt.wait(60)
            recommender.configure("answer", 42)

        def snapshot_meanwhile():
            assert reading.wait(60)
            learnt.set()
            recommender.store._database.save_snapshot(recommender.store._collection)

        saving = pool.submit(snapshot_meanwhile)
        recommender.store.read(read_then_write)
        saving.result(60)
        assert recommender.setting("answer") == 42


@pytest.mark.parametrize("is_loaded", [False, True])
def test_reads_pass_a_long_one_and_each_keeps_its_own_moment(path, secret_posts, is_loaded):
    reading, may_finish = threading.Event(), threading.Event()

    def tags(view):
        edges = view.traverse(np.array([EVERY_POST]), 1_000)
        assert edges.counts[0] == view.state.tagged
        return edges

    def long_read(view):
        graph = is_loaded and view.dump().edges.tolist()
        edges = tags(view)
        before = edges.of(0)
        reading.set()
        assert may_finish.wait(60)
        assert edges.of(0) == tags(view).of(0) == before
        assert not is_loaded or view.dump().edges.tolist() == graph
        return len(before)

    with tagrec.open(path) as recommender, ThreadPoolExecutor(1) as pool:
        store, long = recommender.store, pool.submit(recommender.store.read, long_read)
        assert reading.wait(60)
        try:
            for post in secret_posts(2):
                recommender.learn([post], fit=False)
                assert post.tags[1] in [s.tag for s in recommender.suggest(post.title, k=3)]
            assert check.faults(store) == {}  # This one needs the whole graph.
            now = store.read(lambda view: len(tags(view).of(0)))
        finally:
            may_finish.set()
        assert now == long.result(60) + 3


def test_a_read_that_began_before_a_write_never_sees_it(path, secret_posts):
    with tagrec.open(path) as recommender, ThreadPoolExecutor(1) as pool:
        store, every_post = recommender.store, np.array([EVERY_POST])

        def overtaken(view):
            pool.submit(recommender.learn, secret_posts(1), fit=False).result(60)
            pool.submit(store.read, lambda newer: newer.dump()).result(60)
            return view.traverse(every_post, 0).counts[0], view.dump().nodes.tolist()

        posts, nodes = store.read(overtaken)
        assert posts == 120
        assert [EVERY_POST, 120] in nodes
        assert store.read(lambda view: view.traverse(every_post, 0).counts[0]) == 121


def test_a_read_that_is_overtaken_does_not_take_a_methods_index_back(path, secret_posts):
    made, seen = [], []
    mirror = Mirror(lambda analyser: made.append(index := Mock()) or index)

    def use_index(view):
        with mirror.of(view):
            return view.state.tagged

    with tagrec.open(path) as recommender, ThreadPoolExecutor(1) as pool:

        def overtaken(view):
            seen.append(view.state.tagged)
            if len(seen) == 1:
                pool.submit(recommender.learn, secret_posts(1), fit=False).result(60)
                pool.submit(recommender.store.read, use_index).result(60)
            return use_index(view)

        assert recommender.store.read(overtaken) == 121
    assert (seen, len(made)) == ([120, 121], 1)


def test_writers_are_held_back_until_readers_leave_the_log(path, posts, monkeypatch):
    outwait = embedded_file.outwait_readers
    with (
        tagrec.open(path) as recommender,
        closing(sqlite3.connect(path)) as reader,
        closing(sqlite3.connect(path, timeout=0)) as writer,
    ):

        def finish_reading(*arguments):
            with pytest.raises(sqlite3.OperationalError, match="locked"):
                writer.execute("BEGIN IMMEDIATE")
            reader.rollback()
            outwait(*arguments)

        monkeypatch.setattr(embedded_file, "outwait_readers", finish_reading)
        monkeypatch.setattr(embedded, "_SHORTEST_WIPE_DELAY", 3600)
        reader.executescript("BEGIN; SELECT count(*) FROM posts")
        recommender.forget(posts[0].id)
        assert not reader.in_transaction
        assert path.with_name("store.db-wal").stat().st_size == 0


def test_no_call_waits_for_a_fit(path, posts, secret_posts, monkeypatch):
    fitting, may_finish = threading.Event(), threading.Event()

    def slow_fit(*arguments):
        fitting.set()
        assert may_finish.wait(60)

    monkeypatch.setattr(type(methods.create(methods.DEFAULT)), "fit", slow_fit)
    first, second = secret_posts(2)
    with tagrec.open(path, background=True) as recommender:
        recommender.learn([first])
        assert fitting.wait(60)
        recommender.learn([second])
        assert recommender.forget(first.id) == 1
        assert second.tags[1] in [s.tag for s in recommender.suggest(second.title, k=3)]
        assert recommender.setting(f"fitted:{methods.DEFAULT}") is None
        may_finish.set()
    with tagrec.open(path) as recommender:
        assert recommender.setting(f"fitted:{methods.DEFAULT}")


@pytest.mark.parametrize("in_memory", [False, True])
@pytest.mark.parametrize(("connection", "call"), [(Reader, "read"), (Writer, "write")])
def test_a_call_that_loses_its_connection_to_close_gets_a_store_error(
    tmp_path, monkeypatch, in_memory, connection, call
):
    recommender = tagrec.open(":memory:" if in_memory else tmp_path / "store.db")
    run = connection.run

    def close_first(*arguments):
        recommender.close()
        return run(*arguments)

    monkeypatch.setattr(connection, "run", close_first)
    with pytest.raises(StoreError, match="is closed"):
        getattr(recommender.store, call)(lambda _: None)


@pytest.mark.parametrize("in_memory", [False, True])
def test_closing_ends_other_threads_work_with_a_store_error(tmp_path, in_memory):
    def keep_calling(call, started):
        call()
        started.wait(60)
        while True:
            call()

    for number in range(10):
        recommender = tagrec.open(":memory:" if in_memory else tmp_path / f"{number}.db")
        store = recommender.store
        calls = [
            recommender.status,
            partial(recommender.get, "rye"),
            partial(store.write, lambda writer: writer.set_entries({"loaf": "rye"})),
            partial(store.write, lambda writer: writer.set_entries({"loaf": None})),
        ]
        started = threading.Barrier(len(calls) + 1)
        with ThreadPoolExecutor(len(calls)) as pool:
            jobs = [pool.submit(keep_calling, call, started) for call in calls]
            started.wait(60)
            recommender.close()
        for job in jobs:
            with pytest.raises(StoreError, match="is closed"):
                job.result()


def test_a_connection_made_during_close_is_closed_too(tmp_path, monkeypatch):
    recommender = tagrec.open(tmp_path / "store.db")
    connect = embedded_file.connect_to_read

    def close_first(path):
        recommender.close()
        return connect(path)

    monkeypatch.setattr(Readers, "_take_idle", lambda _: None)
    monkeypatch.setattr(embedded_file, "connect_to_read", close_first)
    with pytest.raises(StoreError, match="is closed"):
        recommender.get("rye")
    assert not any(tmp_path.glob("*-wal"))
