"""What the embedded store's reader and writer share: transactions, the state and records."""

import sqlite3
from collections.abc import Callable, Sequence
from pathlib import Path
from threading import RLock
from typing import Any, Self, TypeVar

from tagrec.batching import batches
from tagrec.graph.embedded import file
from tagrec.graph.embedded.rows import RECORD, record_of, values_of
from tagrec.graph.store import Record, State, horizon, latest_among

T = TypeVar("T")

_AT_ONCE = 500


class LastState:
    """Connections share one, so that the settings and their fitted models are decoded once."""

    known = State(version=-1), -1  # with the version of its settings


class Connection:
    _begin: str

    def __init__(self, path: Path, sql: sqlite3.Connection, last: LastState) -> None:
        self.lock = RLock()
        self.sql = sql
        self.state = State(version=-1)
        self._path, self._last = path, last
        self._is_running = False

    def run(self, work: Callable[[Self], T]) -> T:
        """Do the work in a transaction, which is never left open, wherever Ctrl-C strikes."""
        with self.lock:
            if self._is_running:
                return work(self)
            try:
                self._is_running = True
                file.patiently(self.sql, self._begin)
                self._refresh()
                result = work(self)
                self.sql.execute("COMMIT")
                return result
            finally:
                self._is_running = False
                if self.sql.in_transaction:
                    self.sql.execute("ROLLBACK")

    def close(self) -> None:
        with self.lock:
            self.sql.close()

    def __del__(self) -> None:
        """A store that was dropped unclosed must leave no connection for a fork to inherit."""
        if hasattr(self, "sql"):
            self.sql.close()

    def records(self, ids: Sequence[str]) -> dict[str, Record]:
        records = self._decoded(self._among(f"{RECORD} posts WHERE id", ids))
        return {record.post.id: record for record in records}

    def found_by(self, lookups: Sequence[int]) -> list[Record]:
        found = self._among("SELECT position FROM lookups WHERE lookup", lookups)
        positions = sorted({position for (position,) in found})
        return self._decoded(self._among(f"{RECORD} posts WHERE position", positions))

    def entries(self, names: Sequence[str]) -> dict[str, Any]:
        rows = self._among("SELECT * FROM entries WHERE name", names)
        with file.decoding(self._path):
            return values_of(rows)

    def entries_under(self, prefix: str, after: str = "", limit: int = 5_000) -> dict[str, Any]:
        rows = self.sql.execute(
            "SELECT * FROM entries WHERE name > ? AND name < ? ORDER BY name LIMIT ?",
            [after or prefix, f"{prefix}\U0010ffff", limit],
        ).fetchall()
        with file.decoding(self._path):
            return values_of(rows)

    def _among(self, query: str, values: Sequence[Any]) -> list[Any]:
        """The rows of a query that ends in a column, which must have one of these values."""
        rows = []
        for some in batches(values, _AT_ONCE):
            rows += self.sql.execute(f"{query} IN ({','.join('?' * len(some))})", some).fetchall()
        return rows

    def _refresh(self) -> None:
        if self.state.version < 0:
            file.check_identity(self.sql, self._path)
        rows = self.sql.execute(
            "SELECT version, posts, tagged, settings_version FROM collection"
        ).fetchall()
        self.state, known_settings = self._last.known
        if rows and rows[0][0] == self.state.version:
            return
        with file.decoding(self._path):
            ((version, posts, tagged, settings_version),) = rows
            settings = self.state.settings
            if settings_version != known_settings:
                file.check_identity(self.sql, self._path)  # A newer tagrec may have upgraded it.
                settings = values_of(self.sql.execute("SELECT * FROM settings").fetchall())
            times = self.sql.execute(
                "SELECT counted_time FROM posts WHERE counted_time <= ? ORDER BY 1 DESC LIMIT 2",
                [horizon()],
            ).fetchall()
            latest = latest_among([seconds for (seconds,) in times])
        self.state = State(version, posts, tagged, latest, settings)
        self._last.known = self.state, settings_version

    def _decoded(self, rows: Sequence[Any]) -> list[Record]:
        if rows:
            with file.decoding(self._path):
                return [*map(record_of, rows)]
        return []
