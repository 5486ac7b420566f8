"""A full disk, a read-only store, and who may read the files."""

import os
import resource
import shutil
import tempfile
from contextlib import ExitStack, contextmanager
from pathlib import Path

import pytest

import tagrec
from tagrec.errors import StoreError
from tagrec.maintenance.backup import back_up

NOBODY = 65534


@contextmanager
def files_no_larger_than(size):
    before = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, before[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, before)


@contextmanager
def bound_by_modes():
    """Root may write anything, so it acts as another user for a while."""
    user = os.getuid()
    if not user:
        os.setresuid(NOBODY, NOBODY, 0)
    try:
        yield
    finally:
        os.setresuid(user, user, user)


@pytest.fixture
def reachable(path):
    """The store, in a folder that `bound_by_modes` can enter, and owned by that user."""
    with tempfile.TemporaryDirectory() as folder:
        copy = Path(shutil.copy2(path, folder))
        for each in (folder, copy):
            os.chown(each, os.getuid() or NOBODY, -1)
        yield copy


def test_a_full_disk_loses_nothing_and_learning_goes_on(
    path, posts, secret_posts, sound_posts, in_processes
):
    more = secret_posts(600)

    def fill():
        with tagrec.open(path) as recommender:
            recommender.store.batch_size, done = 50, []
            with files_no_larger_than(600_000), pytest.raises(StoreError, match="disk is full"):
                recommender.learn(more, progress=done.append)
            assert 0 < sum(done) == recommender.state.posts - len(posts)
            assert recommender.suggest("bread", k=1)
            assert recommender.learn(more, fit=False).unchanged == sum(done)

    in_processes(fill)
    assert sound_posts(path) == posts + more


def test_a_disk_with_no_room_at_all_still_answers(path, posts, sound_posts, in_processes):
    def use():
        with files_no_larger_than(0), tagrec.open(path) as recommender:
            assert recommender.suggest("bread", k=1)
            assert [*recommender.posts()] == posts
            with pytest.raises(StoreError, match="disk is full"):
                recommender.forget(posts[0].id)

    in_processes(use)
    assert sound_posts(path) == posts


def test_no_room_for_a_snapshot_fails_no_write(path, sql, secret_posts, in_processes):
    def learn():
        with tagrec.open(path) as recommender, ExitStack() as limits:

            def fill_the_disk(done):
                limits.enter_context(files_no_larger_than(Path(f"{path}-wal").stat().st_size))

            return recommender.learn(secret_posts(30), progress=fill_the_disk).added

    assert in_processes(learn) == [30]
    assert sql("SELECT posts, snapshot_position FROM collection") == [(150, 110)]


def test_a_backup_that_does_not_fit_leaves_no_file(path, in_processes):
    def attempt():
        with (
            tagrec.open(path) as recommender,
            files_no_larger_than(100_000),
            pytest.raises(StoreError, match="disk is full"),
        ):
            back_up(recommender.store, str(path.with_name("backup.db")))

    in_processes(attempt)
    assert [file.name for file in path.parent.iterdir()] == ["store.db"]


@pytest.mark.parametrize("locked", ["file", "folder"])
def test_a_read_only_store_answers_and_later_learns(reachable, posts, in_processes, locked):
    target = reachable if locked == "file" else reachable.parent

    def use():
        with tagrec.open(reachable) as warm:  # Later imports may be out of reach.
            warm.suggest("bread", method="quick", explain=True)
        target.chmod(0o500)
        with bound_by_modes(), tagrec.open(reachable) as recommender:
            assert recommender.suggest("bread", method="quick", explain=True)
            with pytest.raises(StoreError, match="read-only"):
                recommender.forget(posts[0].id)
            assert [*reachable.parent.iterdir()] == [reachable]
            target.chmod(0o700)
            assert recommender.forget(posts[0].id) == 1
            assert [*recommender.posts()] == posts[1:]

    in_processes(use)


def test_a_read_only_reader_sees_what_the_owner_writes(reachable, posts, in_processes):
    def use():
        reachable.parent.chmod(0o500)
        with bound_by_modes():
            reader = tagrec.open(reachable)
        for done, post in enumerate(posts[:3], 1):
            reachable.parent.chmod(0o700)
            with tagrec.open(reachable) as owner:
                owner.forget(post.id)
            reachable.parent.chmod(0o500)
            with bound_by_modes():
                assert [*reader.posts()] == posts[done:]
        reader.close()

    in_processes(use)


def test_a_method_that_cannot_save_its_fit_still_answers(path, in_processes):
    def ask():
        with tagrec.open(path) as recommender:
            recommender.suggest("bread", method="lipczak")
            recommender.configure("fitted:lipczak", None)
        with files_no_larger_than(0), tagrec.open(path) as recommender:
            return len(recommender.suggest("bread", method="lipczak", k=3))

    assert in_processes(ask) == [3]


def test_a_new_store_in_a_read_only_folder_is_one_clear_line(reachable, in_processes):
    def attempt():
        reachable.parent.chmod(0o500)
        with bound_by_modes(), pytest.raises(StoreError, match="Permission denied"):
            tagrec.open(reachable.with_name("new.db"))

    in_processes(attempt)


@pytest.mark.parametrize("is_touched_first", [False, True])
def test_only_the_owner_may_read_any_file(tmp_path, posts, in_processes, is_touched_first):
    def modes():
        os.umask(0)
        if is_touched_first:
            (tmp_path / "store.db").touch()
        with tagrec.open(tmp_path / "store.db") as recommender:
            recommender.learn(posts[:5], fit=False)
            recommender.forget(posts[0].id)
            recommender.store.settle(thoroughly=True)
            back_up(recommender.store, str(tmp_path / "backup.db"))
            return {file.name: file.stat().st_mode & 0o777 for file in tmp_path.iterdir()}

    names = ["store.db", "store.db-wal", "store.db-shm", "backup.db"]
    assert in_processes(modes) == [dict.fromkeys(names, 0o600)]


def test_a_backup_appears_only_once_its_read_is_over(embedded, tmp_path):
    embedded.learn([{"id": "1", "title": "Rye", "tags": ["bread"]}])
    target = tmp_path / "backup.db"

    class ReadsTwice:
        def __getattr__(self, name):
            return getattr(embedded.store, name)

        def read(self, work):
            embedded.store.read(work)
            assert not target.exists()
            (last,) = embedded.ids()
            embedded.forget(last)
            embedded.learn([{"id": int(last) + 1, "title": f"Spelt {last}", "tags": ["bread"]}])
            return embedded.store.read(work)

    assert back_up(ReadsTwice(), str(target)) == 1
    with tagrec.open(target) as restored:
        assert [*restored.posts()] == [*embedded.posts()]
    assert not [*tmp_path.glob(".tagrec-*")]
