"""A process forks while it has a store open."""

import gc
import multiprocessing
import os
import re
import signal
import socket
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import nullcontext
from pathlib import Path
from urllib.request import Request, urlopen

import pytest

import tagrec
from tagrec import forks, methods
from tagrec.errors import StoreError
from tagrec.graph import open_store
from tagrec.graph.embedded import database as embedded

FORK = multiprocessing.get_context("fork")
pytestmark = pytest.mark.filterwarnings("ignore:.*fork.*may lead to deadlocks:DeprecationWarning")


def ids(posts):
    return sorted(post.id for post in posts)


@pytest.mark.parametrize("handle", ["new", "inherited"])
def test_a_child_loses_nothing_when_its_parent_closes(address, secret_posts, sound_posts, handle):
    first, *posts = secret_posts(21)
    half_way = FORK.Barrier(2, timeout=60)
    parent = tagrec.open(address)
    parent.learn([first], fit=False)

    def learn():
        with tagrec.open(address) if handle == "new" else nullcontext(parent) as child:
            for post in posts:
                if post is posts[10]:
                    half_way.wait()
                    half_way.wait()
                child.learn([post], fit=False)

    (child := FORK.Process(target=learn)).start()
    half_way.wait()
    assert parent.state.posts == 11
    parent.close()
    half_way.wait()
    child.join()
    assert child.exitcode == 0
    assert ids(sound_posts(address)) == ids([first, *posts])


def test_a_store_that_was_dropped_unclosed_leaves_no_connection_to_inherit(path):
    gc.disable()
    try:
        store = open_store(path)
        store.write(lambda transaction: transaction.configure("answer", 42))
        assert path.with_name("store.db-wal").exists()
        del store
        assert not path.with_name("store.db-wal").exists()
    finally:
        gc.enable()


def test_forks_among_busy_threads_disturb_nobody(address, secret_posts, sound_posts, in_processes):
    theirs, ours, done = secret_posts(4), iter(secret_posts(2_000)), threading.Event()
    with tagrec.open(address) as recommender, ThreadPoolExecutor(2) as pool:

        def learn(post):
            recommender.learn([post], fit=False)
            assert post.tags[1] in [each.tag for each in recommender.suggest(post.title, k=3)]
            return post

        def keep_busy():
            return [learn(next(ours)) for _ in iter(done.is_set, True)]

        def learn_and_close(post):
            with recommender:
                learn(post)

        learnt = [learn(next(ours))]
        threads = [pool.submit(keep_busy) for _ in range(2)]
        try:
            for post in theirs:
                in_processes(lambda: learn_and_close(post))  # noqa: B023
        finally:
            done.set()
        learnt += [post for thread in threads for post in thread.result()]
    assert ids(sound_posts(address)) == ids(learnt + theirs)


def test_a_child_forked_inside_a_write_is_refused(address, secret_posts, in_processes):
    with tagrec.open(address) as parent:

        def child():
            for use in (lambda: parent.state, lambda: tagrec.open(address)):
                with pytest.raises(StoreError, match="forked in the middle"):
                    use()
            parent.close()

        def write(transaction):
            transaction.configure("answer", 42)
            in_processes(child)

        parent.store.write(write)
        assert parent.setting("answer") == 42


def test_a_fork_does_not_wait_for_ever(path, monkeypatch, in_processes):
    monkeypatch.setattr(forks, "_WAIT_SECONDS", 0.01)
    reading, forked = threading.Event(), threading.Event()
    with tagrec.open(path) as parent, ThreadPoolExecutor(1) as pool:

        def child():
            with pytest.raises(StoreError, match="forked in the middle"):
                parent.suggest("bread")

        stuck = pool.submit(parent.store.read, lambda view: (reading.set(), forked.wait(60)))
        assert reading.wait(60)
        try:
            in_processes(child)
        finally:
            forked.set()
        assert stuck.result() == (None, True)


def test_a_child_fits_and_wipes_though_its_parent_was_at_both(
    path, posts, secret_posts, monkeypatch, in_processes, sql
):
    monkeypatch.setattr(embedded, "_SHORTEST_WIPE_DELAY", 3600)
    fitting, may_finish, parent_id = threading.Event(), threading.Event(), os.getpid()

    def fit(*arguments):
        if os.getpid() == parent_id:
            fitting.set()
            assert may_finish.wait(60)

    monkeypatch.setattr(type(methods.create(methods.DEFAULT)), "fit", fit)
    with tagrec.open(path, background=True) as recommender:
        recommender.forget(posts[0].id)
        recommender.learn(secret_posts(1))
        assert fitting.wait(60)

        def child():
            with recommender:
                recommender.forget(posts[1].id)
                recommender.learn([{"id": "child", "tags": ["bread"]}])
            with tagrec.open(path) as again:
                return again.setting(f"fitted:{methods.DEFAULT}")["posts"]

        try:
            assert in_processes(child) == [120]
            assert sql("SELECT unwiped FROM collection") == [(0,)]
        finally:
            may_finish.set()


def test_gunicorn_can_preload_the_documented_app(address, tmp_path, secret_posts, sound_posts):
    manual = (Path(__file__).parents[2] / "docs/api.md").read_text()
    (example,) = [
        code for code in re.findall(r"```python\n(.*?)```", manual, re.S) if "create_app(" in code
    ]
    (tmp_path / "preloaded.py").write_text(example)
    posts = secret_posts(20)
    environment = os.environ | {
        "TAGREC_STORE": address,
        "TAGREC_TOKEN": (token := os.urandom(16).hex()),
    }

    def save(post):
        headers = {"Authorization": f"Bearer {token}", "Content-Type": "application/json"}
        with urlopen(
            Request(f"{url}/{post.id}", post.dumps(), headers, method="PUT"), timeout=60
        ) as reply:
            return reply.status

    with socket.create_server(("127.0.0.1", 0)) as listener:
        url = f"http://127.0.0.1:{listener.getsockname()[1]}/api/posts"
        command = [sys.executable, "-m", "gunicorn", "--preload", "--workers=2"]
        command += [f"--bind=fd://{listener.fileno()}", f"--pythonpath={tmp_path}", "preloaded:app"]
        with subprocess.Popen(command, env=environment, pass_fds=[listener.fileno()]) as server:
            try:
                with ThreadPoolExecutor(4) as pool:
                    statuses = {*pool.map(save, posts[:10])}
                    server.send_signal(signal.SIGHUP)  # New workers, while the old ones close.
                    statuses |= {*pool.map(save, posts[10:])}
            finally:
                server.terminate()
    assert (server.returncode, statuses) == (0, {201})
    assert ids(sound_posts(address)) == ids(posts)
