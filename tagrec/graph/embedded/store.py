"""The embedded store: one SQLite file, laid out in schema.sql.

The store never holds the reader's lock and the writer's at once.
"""

import atexit
import gc
import logging
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from threading import Event, Lock, Thread
from typing import TypeVar

from tagrec.analysis.terms import analyser_for
from tagrec.errors import DamagedStoreError, StoreError
from tagrec.graph.embedded import file, snapshot
from tagrec.graph.embedded.reader import Reader
from tagrec.graph.embedded.writer import ARREARS, Writer
from tagrec.graph.store import Transaction, View

T = TypeVar("T")

_WAIT_FOR_READERS_SECONDS, _FIRST_PAUSE_SECONDS = 2, 0.005
# Wiping rewrites the file, so a larger store does it less often.
_SHORTEST_WIPE_DELAY, _WIPE_DELAY_PER_POST = 2.0, 0.002
_MOST_PATIENCE = 32  # how many times longer the delay gets while wiping fails

_log = logging.getLogger(__name__)


class EmbeddedStore:
    batch_size = 10_000

    def __init__(self, path: str) -> None:
        if "://" in path:
            raise StoreError("A store is a file path, or an address like neo4j://localhost:7687.")
        self.address = str(Path(path).expanduser().absolute())
        self._path = file.path_of(path)
        self._writer: Writer | None = None  # A read-only store still answers.
        self._wiper: Thread | None = None
        self._starting, self._saving, self._closing = Lock(), Lock(), Event()
        with file.explained(self._path):
            file.create(self._path)
            # Readers have a connection of their own, so that they never wait for a writer.
            self._reader = Reader(self._path)
        self._inode = self._path.stat().st_ino
        try:
            self.read(lambda view: None)
        except BaseException:
            self._reader.close()
            raise

    def read(self, work: Callable[[View], T]) -> T:
        with file.explained(self._path):
            return self._reader.run(work)

    def write(self, work: Callable[[Transaction], T]) -> T:
        with file.explained(self._path):
            writer = self._writing()
            with writer.lock:
                writer.has_forgotten = False
                result, has_forgotten = writer.run(work), writer.has_forgotten
        if has_forgotten:
            with suppress(StoreError):  # The wipe tries again, and says if it cannot.
                self._empty_log(_WAIT_FOR_READERS_SECONDS)
        return result

    def settle(self, *, thoroughly: bool = False) -> None:
        if thoroughly:
            self._wipe()
            return
        writer = self._writer or self._writing()
        arrears, writer.arrears = writer.arrears, ()
        backlog, posts, unwiped = arrears or self._ask(f"SELECT {ARREARS} FROM collection")
        if unwiped:
            self._start_wiping(posts)
        if snapshot.is_due(backlog, posts) or self._reader.replica.found_damage:
            self._try_to_save_snapshot()

    def verify(self) -> None:
        """Read every page, and raise DamagedStoreError if SQLite finds a fault."""
        with file.explained(self._path):
            found = self._reader.run(lambda r: r.sql.execute("PRAGMA integrity_check").fetchall())
        if found != [("ok",)]:
            raise DamagedStoreError(self._path)

    def flush(self) -> None:
        """Move all of the write-ahead log into the file. Closing does too, but fails silently."""
        if not self._empty_log(_WAIT_FOR_READERS_SECONDS):
            raise StoreError(f"Another process is in the middle of reading {self.address}.")

    def close(self) -> None:
        if self._closing.is_set():
            return
        self._closing.set()
        try:
            if self._wiper:
                atexit.unregister(self.close)
                self._wiper.join()
                self._try_to_wipe()
            if self._reader.replica.found_damage:
                self._try_to_save_snapshot()
        finally:
            self._reader.close()
            if self._writer:
                self._writer.close()

    def _writing(self) -> Writer:
        try:
            is_same_file = self._path.stat().st_ino == self._inode
        except OSError:
            is_same_file = False
        if not is_same_file:  # SQLite would go on writing to one that nobody will open again.
            raise StoreError(f"The store {self.address} was moved or deleted. Start tagrec again.")
        if not self._writer:
            with self._starting, file.explained(self._path):
                self._writer = self._writer or Writer(self._path)
        return self._writer

    def _ask(self, statement: str) -> tuple[int, ...]:
        """Run a statement outside any transaction, and give its one row."""
        with file.explained(self._path):
            writer = self._writer or self._writing()
            with writer.lock:
                return next(iter(file.patiently(writer.sql, statement)), ())

    def _try_to_save_snapshot(self) -> None:
        """The posts are safe without it, so a write neither queues for it nor fails by it."""
        if not self._saving.locked():
            with self._saving, suppress(StoreError):
                self._save_snapshot()

    def _save_snapshot(self) -> None:
        with file.explained(self._path):
            writer = self._writing()
            taken = self._reader.run(lambda reader: snapshot.take(reader.sql, reader.counts))
            writer.run(lambda writer: snapshot.save(writer.sql, taken))
        self._reader.replica.found_damage = False
        self._empty_log(_WAIT_FOR_READERS_SECONDS / 4)  # or on a busy server it would only grow

    def _empty_log(self, seconds: float) -> bool:
        """The write-ahead log holds old copies of pages, for as long as any reader needs them."""
        deadline, pause = time.monotonic() + seconds, _FIRST_PAUSE_SECONDS
        with file.explained(self._path), (writer := self._writer or self._writing()).lock:
            while self._ask("PRAGMA wal_checkpoint(TRUNCATE)")[0]:
                if time.monotonic() >= deadline:
                    return False
                # While writes go on, reads that overlap would keep the log in use for ever.
                writer.run(lambda _: file.outwait_readers(self._path, deadline, pause))  # noqa: B023
                pause *= 2
        return True

    def _wipe(self) -> None:
        """Remove the last traces of forgotten posts.

        Their hashed words are in the snapshot. And though SQLite overwrites a deleted row, it may
        have left a copy behind when it moved the row between pages; only VACUUM clears those.
        """
        with self._saving:
            (unwiped,) = self._ask("SELECT unwiped FROM collection")
            if not unwiped:
                return
            analyser_for.cache_clear()  # It remembers the words that it has stemmed.
            gc.collect()  # Its tables refer to one another, and would pile up with each wipe.
            self.flush()  # Or beside a stuck reader, each try would add a whole store to the log.
            self._save_snapshot()
            self._ask("VACUUM")
            self.flush()
            self._ask(f"UPDATE collection SET unwiped = 0 WHERE unwiped = {unwiped:d}")

    def _try_to_wipe(self) -> bool:
        try:
            self._wipe()
        except StoreError as error:
            if self._path.exists():
                _log.warning("Traces of forgotten posts will be wiped later. %s", error)
            return False
        return True

    def _start_wiping(self, posts: int) -> None:
        def keep_wiping() -> None:
            patience = 1
            while not self._closing.wait(self._wipe_delay * patience):
                patience = 1 if self._try_to_wipe() else min(2 * patience, _MOST_PATIENCE)

        self._wipe_delay = max(_SHORTEST_WIPE_DELAY, posts * _WIPE_DELAY_PER_POST)
        with self._starting:
            if not self._wiper:
                wiper = Thread(target=keep_wiping, daemon=True)
                wiper.start()
                self._wiper = wiper
                atexit.register(self.close)
