"""The embedded store: one SQLite file, laid out in schema.sql."""

import atexit
import gc
import logging
import math
import sqlite3
import tempfile
import time
from collections.abc import Callable, Sequence
from contextlib import closing, suppress
from functools import partial, wraps
from pathlib import Path
from threading import Event, Lock, Thread
from typing import Concatenate, NoReturn, ParamSpec, TypeVar

from tagrec import forks
from tagrec.analysis.terms import analyser_for
from tagrec.errors import DamagedStoreError, StoreError
from tagrec.graph.counts import Packed
from tagrec.graph.embedded import file, rows, snapshot
from tagrec.graph.embedded.reader import Reader
from tagrec.graph.embedded.readers import Readers
from tagrec.graph.embedded.writer import ARREARS, Writer
from tagrec.graph.names import DEFAULT_COLLECTION
from tagrec.graph.store import Transaction, View

P = ParamSpec("P")
T = TypeVar("T")

_WAIT_FOR_READERS_SECONDS, _FIRST_PAUSE_SECONDS = 2, 0.005
# Wiping rewrites the file, so a larger store does it less often.
_SHORTEST_WIPE_DELAY, _WIPE_DELAY_PER_POST = 2.0, 0.002
_MOST_PATIENCE = 32  # how many times longer the delay gets while wiping fails

_log = logging.getLogger(__name__)


def _uses_the_file(
    method: Callable[Concatenate["EmbeddedStore", P], T],
) -> Callable[Concatenate["EmbeddedStore", P], T]:
    """No fork comes in the middle of it, and SQLite's errors become tagrec's."""

    @wraps(method)
    def guarded(store: "EmbeddedStore", /, *arguments: P.args, **options: P.kwargs) -> T:
        with file.explained(store._path):
            return store._gate.through(partial(method, store, *arguments, **options))

    return guarded


class EmbeddedStore:
    collection = DEFAULT_COLLECTION
    batch_size = 10_000
    batch_edges: float = math.inf
    browser_url = None

    def __init__(self, path: str) -> None:
        if "://" in path:
            raise StoreError("A store is a file path, or an address like neo4j://localhost:7687.")
        self.address = str(Path(path).expanduser().absolute())
        self._path = file.path_of(path)
        self._readers = Readers(self._path)
        self._writer: Writer | None = None  # A read-only store still answers.
        self._wiper: Thread | None = None
        self._starting, self._saving = Lock(), Lock()
        self._is_closed = False
        self._gate = forks.Gate(str(self._path), self._disconnect)
        self._open()

    @_uses_the_file
    def read(self, work: Callable[[View], T]) -> T:
        return self._read(work)

    @_uses_the_file
    def write(self, work: Callable[[Transaction], T]) -> T:
        writer = self._writing()
        with writer.lock:
            writer.has_forgotten = False
            result, has_forgotten = writer.run(work), writer.has_forgotten
        if has_forgotten:
            with suppress(StoreError):  # The wipe tries again, and says if it cannot.
                self._empty_log(_WAIT_FOR_READERS_SECONDS)
        return result

    @_uses_the_file
    def settle(self, *, thoroughly: bool = False) -> None:
        if thoroughly:
            self._wipe()
            return
        writer = self._writer or self._writing()
        arrears, writer.arrears = writer.arrears, ()
        backlog, posts, unwiped = arrears or self._ask(f"SELECT {ARREARS} FROM collection")
        if unwiped:
            self._start_wiping(posts)
        if snapshot.is_due(backlog, posts) or self._found_damage:
            self._try_to_save_snapshot()

    @_uses_the_file
    def warm_up(self) -> None:
        self._read(lambda reader: reader.counts)

    @_uses_the_file
    def verify(self) -> None:
        found = self._read(lambda reader: reader.sql.execute("PRAGMA integrity_check").fetchall())
        if found != [("ok",)]:
            raise DamagedStoreError(self._path)

    @_uses_the_file
    def count_with(self, counter: Callable[[Sequence[bytes]], Packed]) -> None:
        """This starts from the posts as they are stored, so it is exact whoever else writes."""

        def uncounted(reader: Reader) -> tuple[list[bytes], snapshot.Moment] | None:
            backlog, posts, _ = reader.sql.execute(f"SELECT {ARREARS} FROM collection").fetchone()
            if not reader.state.tagged or 2 * backlog < posts:
                return None
            with file.decoding(self._path):
                stored = reader.sql.execute("SELECT terms, terms_checksum FROM posts")
                return [rows.verified(*row) for row in stored], snapshot.Moment.now(reader.sql)

        if found := self._read(uncounted):
            terms, moment = found
            self._save(counter(terms), moment)

    @_uses_the_file
    def portable_copy(self) -> bytes:
        with tempfile.TemporaryDirectory() as folder:
            with closing(sqlite3.connect(path := Path(folder, "copy.db"))) as copy:
                self._read(lambda reader: reader.sql.backup(copy))
            return path.read_bytes()

    @_uses_the_file
    def flush(self) -> None:
        """Move all of the write-ahead log into the file. Closing does too, but fails silently."""
        if not self._empty_log(_WAIT_FOR_READERS_SECONDS):
            raise StoreError(f"Another process is in the middle of reading {self.address}.")

    def collections(self) -> dict[str, int]:
        return {self.collection: self.read(lambda view: view.state.posts)}

    def beside(self, collection: str) -> NoReturn:
        raise StoreError("The embedded store cannot hold named collections yet.")

    make_collection = remove_collection = beside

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
            if self._found_damage:
                self._try_to_save_snapshot()
        finally:
            self._is_closed = True
            self._gate.through(self._disconnect)

    @_uses_the_file
    def _open(self) -> None:
        file.create(self._path)
        self._inode = self._path.stat().st_ino
        try:
            self._read(lambda reader: None)
        except BaseException:
            self._disconnect()
            raise

    def _disconnect(self) -> None:
        """The graph in memory goes too: with no connection, nothing keeps the file the same."""
        self._readers.close()
        self._readers = Readers(self._path)
        if self._writer:
            self._writer.close()
            self._writer = None

    def _read(self, work: Callable[[Reader], T]) -> T:
        return self._readers.run(work, before_connecting=self._check_file)

    def _check_file(self) -> None:
        if self._is_closed:
            raise StoreError(f"The store {self.address} is closed. Open it again.")
        try:
            is_same_file = self._path.stat().st_ino == self._inode
        except OSError:
            is_same_file = False
        if not is_same_file:  # SQLite would go on writing to one that nobody will open again.
            raise StoreError(f"The store {self.address} was moved or deleted. Start tagrec again.")

    def _writing(self) -> Writer:
        self._check_file()
        if not self._writer:
            with self._starting:
                self._writer = self._writer or Writer(self._path)
        return self._writer

    def _ask(self, statement: str) -> tuple[int, ...]:
        """Run a statement outside any transaction, and give its one row."""
        writer = self._writer or self._writing()
        with writer.lock:
            return next(iter(file.patiently(writer.sql, statement)), ())

    @property
    def _found_damage(self) -> bool:
        replica = self._readers.shared.replica.newest
        return bool(replica and replica.found_damage)

    def _try_to_save_snapshot(self) -> None:
        """The posts are safe without it, so a write neither queues for it nor fails by it."""
        with suppress(StoreError):
            self._save_snapshot_if_free()

    @_uses_the_file
    def _save_snapshot_if_free(self) -> None:
        if not self._saving.locked():
            with self._saving:
                self._save_snapshot()

    def _save_snapshot(self) -> None:
        self._writing()  # A read-only store need not be counted to find that out.
        self._save(*self._read(lambda r: (r.counts.packed(), snapshot.Moment.now(r.sql))))
        if replica := self._readers.shared.replica.newest:
            replica.found_damage = False

    def _save(self, graph: Packed, moment: snapshot.Moment) -> None:
        self._writing().run(lambda writer: snapshot.save(writer.sql, graph, moment))
        self._empty_log(_WAIT_FOR_READERS_SECONDS / 4)  # or on a busy server it would only grow

    @_uses_the_file
    def _empty_log(self, seconds: float) -> bool:
        """The write-ahead log holds old copies of pages, for as long as any reader needs them."""
        deadline, pause = time.monotonic() + seconds, _FIRST_PAUSE_SECONDS
        with (writer := self._writer or self._writing()).lock:
            while self._ask("PRAGMA wal_checkpoint(TRUNCATE)")[0]:
                if time.monotonic() >= deadline:
                    return False
                # While writes go on, reads that overlap would keep the log in use for ever.
                writer.run(lambda _: file.outwait_readers(self._path, deadline, pause))  # noqa: B023
                pause *= 2
        return True

    @_uses_the_file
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
            while not self._stop_wiping.wait(self._wipe_delay * patience):
                patience = 1 if self._try_to_wipe() else min(2 * patience, _MOST_PATIENCE)

        self._wipe_delay = max(_SHORTEST_WIPE_DELAY, posts * _WIPE_DELAY_PER_POST)
        with self._starting:
            if not (self._wiper and self._wiper.is_alive()):
                self._stop_wiping = Event()
                wiper = Thread(target=keep_wiping, daemon=True)
                wiper.start()
                self._wiper = wiper
                atexit.register(self.close)
