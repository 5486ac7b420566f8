"""What the embedded store's reader and writer share: transactions, the state and records."""

import sqlite3
from collections.abc import Callable, Sequence
from pathlib import Path
from threading import RLock
from typing import Any, Self, TypeVar

from tagrec.batching import batches
from tagrec.errors import StoreError
from tagrec.graph.embedded import file
from tagrec.graph.embedded.catalog import Collection
from tagrec.graph.embedded.rows import RECORD, record_of, values_of
from tagrec.graph.store import Record, State, horizon, latest_among

T = TypeVar("T")

_AT_ONCE = 500
_ENTRIES = "SELECT name, value, checksum FROM entries WHERE collection = ?"
_SETTINGS = "SELECT name, value, checksum FROM settings WHERE collection = ?"


class LastState:
    """Connections share one, so that the settings and their fitted models are decoded once."""

    known = State(version=-1), -1  # with the version of its settings


class Connection:
    """It serves any collection of its file, one transaction at a time."""

    _begin: str
    collection: Collection  # while a transaction lasts

    def __init__(self, path: Path, sql: sqlite3.Connection) -> None:
        self.lock = RLock()
        self.sql = sql
        self.state = State(version=-1)
        self._path = path
        self._is_running = False

    def _run(self, collection: Collection, last: LastState, work: Callable[[Self], T]) -> T:
        """Do the work in a transaction, which is never left open, wherever Ctrl-C strikes."""
        with self.lock:
            if self._is_running:
                if collection is not self.collection:
                    raise StoreError("One write cannot change two collections.")
                return work(self)
            try:
                self.collection, self._is_running = collection, True
                file.patiently(self.sql, self._begin)
                self._refresh(last)
                result = work(self)
                self.sql.execute("COMMIT")
                return result
            finally:
                self._is_running = False
                if self.sql.in_transaction:
                    self.sql.execute("ROLLBACK")
                vars(self).pop("collection", None)  # or its graph would stay in memory

    def close(self) -> None:
        with self.lock:
            self.sql.close()

    def __del__(self) -> None:
        """A store that was dropped unclosed must leave no connection for a fork to inherit."""
        if hasattr(self, "sql"):
            self.sql.close()

    def records(self, ids: Sequence[str]) -> dict[str, Record]:
        records = self._among(
            f"{RECORD} posts WHERE collection = ? AND id", ids, self.collection.number
        )
        return {record.post.id: record for record in self._decoded(records)}

    def found_by(self, lookups: Sequence[int]) -> list[Record]:
        query = "SELECT place FROM lookups WHERE place BETWEEN ? AND ? AND lookup"
        places = {place for (place,) in self._among(query, lookups, *self.collection.places)}
        return self._decoded(self._among(f"{RECORD} posts WHERE place", sorted(places)))

    def entries(self, names: Sequence[str]) -> dict[str, Any]:
        rows = self._among(f"{_ENTRIES} AND name", names, self.collection.number)
        with file.decoding(self._path):
            return values_of(rows)

    def entries_under(self, prefix: str, after: str = "", limit: int = 5_000) -> dict[str, Any]:
        rows = self.sql.execute(
            f"{_ENTRIES} AND name > ? AND name < ? ORDER BY name LIMIT ?",
            [self.collection.number, after or prefix, f"{prefix}\U0010ffff", limit],
        ).fetchall()
        with file.decoding(self._path):
            return values_of(rows)

    def _among(self, query: str, values: Sequence[Any], *parameters: Any) -> list[Any]:
        """The rows of a query that ends in a column, which must have one of these values."""
        rows = []
        for some in batches(values, _AT_ONCE):
            marks = ",".join("?" * len(some))
            rows += self.sql.execute(f"{query} IN ({marks})", [*parameters, *some]).fetchall()
        return rows

    def _refresh(self, last: LastState) -> None:
        if self.state.version < 0:
            file.check_identity(self.sql, self._path)
        number = self.collection.number
        with file.decoding(self._path):
            version, posts, tagged, settings_version = self.collection.row(
                self.sql, "version, posts, tagged, settings_version"
            )
            self.state, known_settings = last.known
            if version == self.state.version:
                return
            settings = self.state.settings
            if settings_version != known_settings:
                file.check_identity(self.sql, self._path)  # A newer tagrec may have upgraded it.
                settings = values_of(self.sql.execute(_SETTINGS, [number]).fetchall())
            times = self.sql.execute(
                "SELECT counted_time FROM posts WHERE collection = ? AND counted_time <= ?"
                " ORDER BY 1 DESC LIMIT 2",
                [number, horizon()],
            ).fetchall()
            latest = latest_among([seconds for (seconds,) in times])
        self.state = State(version, posts, tagged, latest, settings)
        last.known = self.state, settings_version

    def _decoded(self, rows: Sequence[Any]) -> list[Record]:
        if rows:
            with file.decoding(self._path):
                return [*map(record_of, rows)]
        return []
