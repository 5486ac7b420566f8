"""Gives each read a connection of its own, so that it waits for no other read and no write."""

import sqlite3
from collections.abc import Callable
from pathlib import Path
from threading import Lock, local
from typing import TypeVar
from weakref import WeakKeyDictionary

from tagrec.errors import TagrecError
from tagrec.graph.embedded import file
from tagrec.graph.embedded.catalog import Collection
from tagrec.graph.embedded.reader import Reader, Shared, add_functions
from tagrec.graph.store import StaleError

T = TypeVar("T")

_MOST_RESTARTS = 10


class Readers:
    def __init__(self, path: Path) -> None:
        self._path = path
        self._stamp: file.Stamp | None = None
        self._shared = WeakKeyDictionary[Collection, Shared]()
        self._lock, self._thread = Lock(), local()
        self._reads = 0
        self._is_closed = False
        self._all: list[Reader] = []
        self._idle: list[Reader] = []

    def shared(self, collection: Collection) -> Shared:
        shared = self._shared
        return shared.get(collection) or shared.setdefault(collection, Shared(self._reads))

    def found_damage(self, collection: Collection) -> bool:
        replica = self.shared(collection).replica.newest
        return bool(replica and replica.found_damage)

    def run(
        self,
        collection: Collection,
        work: Callable[[Reader], T],
        before_connecting: Callable[[], None],
    ) -> T:
        """With no locks, neither a result nor an error stands if the file changed meanwhile."""
        reading: dict[Collection, Reader] = vars(self._thread).setdefault("readers", {})
        if collection in reading:
            return work(reading[collection])
        self._reads += 1
        restarts = 0
        while True:
            reader = self._take_idle() or self._connect(before_connecting)
            try:
                reading[collection] = reader
                reader.may_start_again = restarts < _MOST_RESTARTS
                shared = self.shared(collection)
                if not reader.is_stale:
                    result = reader.run(collection, shared, work)
                    if not reader.is_stale:
                        return result
            except StaleError:
                restarts += 1
            except (TagrecError, sqlite3.DatabaseError):
                if not reader.is_stale:
                    raise
            finally:
                reading.pop(collection, None)
                self._put_back(reader)

    def close(self) -> None:
        """Waits for the reads that are under way."""
        self._is_closed = True
        for reader in [*self._all]:
            reader.close()

    def _take_idle(self) -> Reader | None:
        with self._lock:
            return self._idle.pop() if self._idle else None

    def _connect(self, before_connecting: Callable[[], None]) -> Reader:
        before_connecting()
        sql, stamp = file.connect_to_read(self._path)
        add_functions(sql)
        with self._lock:
            if stamp != self._stamp:
                self._stamp, self._shared = stamp, WeakKeyDictionary()
            self._all.append(reader := Reader(self._path, sql, stamp))
        if self._is_closed:  # by another thread, too early to see this reader
            reader.close()
        return reader

    def _put_back(self, reader: Reader) -> None:
        if reader.is_stale:
            reader.close()
            self._all.remove(reader)
        else:
            self._idle.append(reader)
