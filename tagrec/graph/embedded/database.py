"""One open file: the connections that its collections share, and the wiping of what they forgot."""

import atexit
import gc
import logging
import sqlite3
import tempfile
import time
from collections.abc import Callable, Sequence
from contextlib import closing, suppress
from functools import partial, wraps
from pathlib import Path
from threading import Event, Lock, Thread
from typing import Any, Concatenate, ParamSpec, TypeVar
from weakref import WeakValueDictionary

from tagrec import forks
from tagrec.analysis.terms import analyser_for
from tagrec.errors import DamagedStoreError, NotFoundError, StoreError
from tagrec.graph.counts import Packed
from tagrec.graph.embedded import catalog, file, snapshot
from tagrec.graph.embedded.catalog import Collection
from tagrec.graph.embedded.reader import Reader
from tagrec.graph.embedded.readers import Readers
from tagrec.graph.embedded.writer import ARREARS, Writer
from tagrec.graph.names import DEFAULT_COLLECTION

P = ParamSpec("P")
T = TypeVar("T")

_WAIT_FOR_READERS_SECONDS, _FIRST_PAUSE_SECONDS = 2, 0.005
# Wiping rewrites the file, so a larger store does it less often.
_SHORTEST_WIPE_DELAY, _WIPE_DELAY_PER_POST = 2.0, 0.002
_MOST_PATIENCE = 32  # how many times longer the delay gets while wiping fails

_WIPED = "UPDATE collection SET unwiped = 0 WHERE number = ? AND name IS ? AND unwiped = ?"

_log = logging.getLogger(__name__)


def _uses_the_file(
    method: Callable[Concatenate["Database", P], T],
) -> Callable[Concatenate["Database", P], T]:
    """No fork comes in the middle of it, and SQLite's errors become tagrec's."""

    @wraps(method)
    def guarded(database: "Database", /, *arguments: P.args, **options: P.kwargs) -> T:
        try:
            with file.explained(database.path):
                return database._gate.through(partial(method, database, *arguments, **options))
        except sqlite3.ProgrammingError:
            database._check_open()  # Another thread may have closed the connection.
            raise

    return guarded


class Database:
    def __init__(self, path: str) -> None:
        self.address = str(Path(path).expanduser().absolute())
        self.path = file.path_of(path)
        self._in_use = WeakValueDictionary[int, Collection]()
        self.default = self._collection(0, DEFAULT_COLLECTION)
        self._readers = Readers(self.path)
        self._writer: Writer | None = None  # A read-only store still answers.
        self._wiper: Thread | None = None
        self._starting, self._saving = Lock(), Lock()
        self._is_closed = False
        self._gate = forks.Gate(str(self.path), self._disconnect)
        self._open()

    @_uses_the_file
    def read(self, collection: Collection, work: Callable[[Reader], T]) -> T:
        return self._readers.run(collection, work, before_connecting=self._check_file)

    @_uses_the_file
    def write(self, collection: Collection, work: Callable[[Writer], T]) -> T:
        writer = self._writing()
        with writer.lock:
            writer.has_forgotten = False
            result, has_forgotten = writer.run(collection, work), writer.has_forgotten
        if has_forgotten:
            with suppress(StoreError):  # The wipe tries again, and says if it cannot.
                self._empty_log(_WAIT_FOR_READERS_SECONDS)
        return result

    def find(self, name: str) -> Collection | None:
        number = self.read(self.default, lambda reader: catalog.number_of(reader.sql, name))
        return None if number is None else self._collection(number, name)

    @_uses_the_file
    def remove(self, name: str) -> bool:
        def work(writer: Writer) -> bool:
            writer.has_forgotten = catalog.remove(writer.sql, name)
            return writer.has_forgotten

        if is_removed := self.write(self.default, work):
            self._start_wiping()
        return is_removed

    @_uses_the_file
    def settle(self, collection: Collection) -> None:
        writer = self._writer or self._writing()
        query = f"SELECT {ARREARS} FROM collection WHERE number = {collection.number:d}"
        backlog, posts, unwiped = writer.arrears.pop(collection.number, ()) or self._ask(query)[0]
        if unwiped:
            self._start_wiping()
        if snapshot.is_due(backlog, posts) or self._readers.found_damage(collection):
            self._try_to_save_snapshot(collection)

    @_uses_the_file
    def save(self, collection: Collection, graph: Packed, moment: snapshot.Moment) -> None:
        self._writing().run(collection, lambda w: snapshot.save(w.sql, collection, graph, moment))
        self._empty_log(_WAIT_FOR_READERS_SECONDS / 4)  # or on a busy server it would only grow

    @_uses_the_file
    def save_snapshot(self, collection: Collection) -> None:
        def counted(reader: Reader) -> tuple[Packed, snapshot.Moment]:
            return reader.counts.packed(), snapshot.Moment.now(reader.sql, collection)

        self._writing()  # A read-only store need not be counted to find that out.
        self.save(collection, *self.read(collection, counted))
        if replica := self._readers.shared(collection).replica.newest:
            replica.found_damage = False

    def mend(self, collection: Collection) -> None:
        """Replace a snapshot in which a read has found damage."""
        is_open = not self._is_closed and self._gate.is_usable
        if is_open and self._readers.found_damage(collection):
            self._try_to_save_snapshot(collection)

    @_uses_the_file
    def wipe(self) -> None:
        """Remove the last traces of forgotten posts and removed collections.

        Their hashed words are in a snapshot. And though SQLite overwrites a deleted row, it may
        have left a copy behind when it moved the row between pages; only VACUUM clears those.
        """
        with self._saving:
            due = self._ask("SELECT number, name, unwiped FROM collection WHERE unwiped")
            if not due:
                return
            analyser_for.cache_clear()  # It remembers the words that it has stemmed.
            gc.collect()  # Its tables refer to one another, and would pile up with each wipe.
            self.flush()  # Or beside a stuck reader, each try would add a whole store to the log.
            for number, name, _ in due:
                with suppress(NotFoundError):  # A removed collection has no snapshot.
                    self.save_snapshot(self._collection(number, name))
            self._ask("VACUUM")
            self.flush()
            self.write(self.default, lambda writer: writer.sql.executemany(_WIPED, due))

    def verify(self) -> None:
        found = self.read(
            self.default, lambda r: r.sql.execute("PRAGMA integrity_check").fetchall()
        )
        if found != [("ok",)]:
            raise DamagedStoreError(self.path)

    @_uses_the_file
    def copy_of(self, collection: Collection) -> bytes:
        """A file that has this collection, and nothing of the others."""
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "copy.db")
            with closing(sqlite3.connect(path, isolation_level=None)) as copy:
                self.read(collection, lambda reader: reader.sql.backup(copy))
                catalog.keep_only(copy, collection.name)
            return path.read_bytes()

    @_uses_the_file
    def flush(self) -> None:
        """Move all of the write-ahead log into the file. Closing does too, but fails silently."""
        if not self._empty_log(_WAIT_FOR_READERS_SECONDS):
            raise StoreError(f"Another process is in the middle of reading {self.address}.")

    def close(self) -> None:
        if self._is_closed or not self._gate.is_usable:
            return
        try:
            # In the child of a fork it is not alive, and the parent does the wiping.
            if self._wiper and self._wiper.is_alive():
                atexit.unregister(self.close)
                self._stop_wiping.set()
                self._wiper.join()
                self._try_to_wipe()
            self.mend(self.default)
        finally:
            self._is_closed = True
            self._gate.through(self._disconnect)

    def _collection(self, number: int, name: str) -> Collection:
        return self._in_use.setdefault(number, Collection(number, name))

    @_uses_the_file
    def _open(self) -> None:
        file.create(self.path)
        self._inode = self.path.stat().st_ino
        try:
            self.read(self.default, lambda reader: None)
        except BaseException:
            self._disconnect()
            raise

    def _disconnect(self) -> None:
        """The graphs in memory go too: with no connection, nothing keeps the file the same."""
        self._readers.close()
        self._readers = Readers(self.path)
        with self._starting:
            writer, self._writer = self._writer, None
        if writer:
            writer.close()

    def _check_open(self) -> None:
        if self._is_closed:
            raise StoreError(f"The store {self.address} is closed. Open it again.")

    def _check_file(self) -> None:
        self._check_open()
        try:
            is_same_file = self.path.stat().st_ino == self._inode
        except OSError:
            is_same_file = False
        if not is_same_file:  # SQLite would go on writing to one that nobody will open again.
            raise StoreError(f"The store {self.address} was moved or deleted. Start tagrec again.")

    def _writing(self) -> Writer:
        with self._starting:  # Or a connection made during `close` would stay open.
            self._check_file()
            self._writer = self._writer or Writer(self.path, file.connect_to_write(self.path))
            return self._writer

    def _ask(self, statement: str) -> Sequence[Sequence[Any]]:
        """Run a statement outside any transaction, and give its rows."""
        writer = self._writer or self._writing()
        with writer.lock:
            return file.patiently(writer.sql, statement)

    def _try_to_save_snapshot(self, collection: Collection) -> None:
        """The posts are safe without it, so a write neither queues for it nor fails by it."""
        with suppress(StoreError, NotFoundError):
            self._save_snapshot_if_free(collection)

    @_uses_the_file
    def _save_snapshot_if_free(self, collection: Collection) -> None:
        if not self._saving.locked():
            with self._saving:
                self.save_snapshot(collection)

    @_uses_the_file
    def _empty_log(self, seconds: float) -> bool:
        """The write-ahead log holds old copies of pages, for as long as any reader needs them."""
        deadline, pause = time.monotonic() + seconds, _FIRST_PAUSE_SECONDS
        with (writer := self._writer or self._writing()).lock:
            while self._ask("PRAGMA wal_checkpoint(TRUNCATE)")[0][0]:
                if time.monotonic() >= deadline:
                    return False
                # While writes go on, reads that overlap would keep the log in use for ever.
                writer.run(self.default, lambda _: file.outwait_readers(self.path, deadline, pause))  # noqa: B023
                pause *= 2
        return True

    def _try_to_wipe(self) -> bool:
        try:
            self.wipe()
        except StoreError as error:
            if self.path.exists():
                _log.warning("Traces of forgotten posts will be wiped later. %s", error)
            return False
        return True

    def _start_wiping(self) -> None:
        def keep_wiping() -> None:
            patience = 1
            while not (self._stop_wiping.wait(self._wipe_delay * patience) or self._is_closed):
                patience = 1 if self._try_to_wipe() else min(2 * patience, _MOST_PATIENCE)

        ((posts,),) = self._ask("SELECT total(posts) FROM collection")
        self._wipe_delay = max(_SHORTEST_WIPE_DELAY, posts * _WIPE_DELAY_PER_POST)
        with self._starting:
            if not (self._wiper and self._wiper.is_alive()):
                self._stop_wiping = Event()
                wiper = Thread(target=keep_wiping, daemon=True)
                wiper.start()
                self._wiper = wiper
                atexit.register(self.close)
