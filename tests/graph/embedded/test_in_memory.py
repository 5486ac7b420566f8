import multiprocessing
from concurrent.futures import ThreadPoolExecutor

import pytest
from click.testing import CliRunner

import tagrec
from tagrec.cli import tagrec as command_line
from tagrec.demo import demo_posts
from tagrec.errors import StoreError
from tagrec.maintenance import check
from tagrec.maintenance.backup import back_up

POSTS = demo_posts()[:40]


@pytest.fixture
def memory(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with tagrec.open(":memory:") as opened:
        opened.learn(POSTS, fit=False)
        yield opened


def test_it_leaves_no_file_and_is_shared_with_no_other(memory, tmp_path):
    memory.forget(POSTS[0].id)
    memory.collections.open("a").learn(POSTS[:1])
    check.wipe(memory.store)
    with tagrec.open(":memory:") as other:
        assert other.collections.sizes() == {"default": 0}
    assert memory.collections.sizes() == {"a": 1, "default": 39}
    assert "Only a Python" in CliRunner().invoke(command_line, "status --store :memory:").stderr
    assert not [*tmp_path.iterdir()]
    memory.close()
    with pytest.raises(StoreError, match="is gone"):
        memory.get("1")


def test_a_backup_of_it_is_a_store(memory):
    back_up(memory.store, "saved.db")
    with tagrec.open("saved.db") as saved:
        assert saved.suggest("Sourdough", k=3) == memory.suggest("Sourdough", k=3)


def test_threads_take_turns(memory):
    def work(number):
        memory.learn([{"id": f"n{number}", "title": "Rye", "tags": [f"t{number}"]}], fit=False)
        return len(memory.suggest("Rye", k=1))

    with ThreadPoolExecutor(4) as threads:
        assert sum(threads.map(work, range(24))) == 24
    assert check.faults(memory.store) == {}


def test_a_read_inside_a_write_that_fails_leaves_nothing_behind(memory):
    def work(transaction):
        transaction.configure("mine", 1)
        raise ValueError(memory.setting("mine"))

    with pytest.raises(ValueError, match="1"):
        memory.store.write(work)
    memory.configure("other", 2)
    assert (memory.setting("mine"), memory.setting("other")) == (None, 2)


def test_a_fork_loses_nothing(memory):
    child = multiprocessing.get_context("fork").Process(
        target=lambda: memory.forget(POSTS[0].id, strictly=True)
    )
    child.start()
    child.join()
    assert (child.exitcode, [*memory.posts()]) == (0, POSTS)
