"""A store that keeps nothing on disk, and is gone when it is closed."""

import sqlite3
from collections.abc import Callable
from pathlib import Path
from typing import Self, TypeVar

from tagrec.errors import InputError, StoreError
from tagrec.graph.embedded import file
from tagrec.graph.embedded.catalog import Collection
from tagrec.graph.embedded.connection import LastState
from tagrec.graph.embedded.database import Database
from tagrec.graph.embedded.reader import Reader, Shared, add_functions
from tagrec.graph.embedded.readers import Readers
from tagrec.graph.embedded.writer import Writer
from tagrec.graph.names import IN_MEMORY

T = TypeVar("T")


class InMemory(Database):
    """SQLite has no log in memory, so reads and writes take turns on one connection."""

    def __init__(self) -> None:
        super().__init__(IN_MEMORY)

    def read(self, collection: Collection, work: Callable[[Reader], T]) -> T:
        def in_turn() -> T:
            with self._writing().lock:
                return Database.read(self, collection, work)

        return self._gate.through(in_turn)

    def copy_of(self, collection: Collection) -> bytes:
        raise InputError("A cluster's workers keep a copy of the store on disk. Open a file.")

    def _open(self) -> None:
        self.address, self.path = IN_MEMORY, Path(IN_MEMORY)
        add_functions(sql := file.in_memory())
        self._writer, self._readers = Writer(self.path, sql), _Turns(self.path, sql)

    def _disconnect(self) -> None:
        """At a fork the connection stays. The child gets a copy of it, and of all that it holds."""
        if self._is_closed:
            super()._disconnect()

    def _check_open(self) -> None:
        if self._is_closed:
            raise StoreError("This store was kept in memory, and is gone now that it is closed.")

    def _check_file(self) -> None:
        self._check_open()

    def _empty_log(self, seconds: float) -> bool:
        return True

    def _start_wiping(self) -> None:
        """There is no file to wipe."""


class _Turns(Readers):
    def __init__(self, path: Path, sql: sqlite3.Connection) -> None:
        super().__init__(path)
        self._sql = sql

    def shared(self, collection: Collection) -> Shared:
        """A read inside a write sees what may yet be rolled back, so nothing of it is kept."""
        return Shared() if self._sql.in_transaction else super().shared(collection)

    def found_damage(self, collection: Collection) -> bool:
        return False

    def _connect(self, before_connecting: Callable[[], None]) -> Reader:
        return _Turn(self._path, self._sql, None)


class _Turn(Reader):
    """It holds the writer's lock, and so needs no transaction."""

    def _run(self, collection: Collection, last: LastState, work: Callable[[Self], T]) -> T:
        self.collection = collection
        self._refresh(last)
        return work(self)

    def __del__(self) -> None:
        """The connection is the writer's."""
