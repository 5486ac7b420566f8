"""What the embedded store's reader and writer share: transactions, the state and records."""

import sqlite3
from collections.abc import Callable, Sequence
from datetime import UTC, datetime
from pathlib import Path
from threading import RLock
from typing import Any, Self, TypeVar

import orjson

from tagrec.graph.embedded import file
from tagrec.graph.store import Record, State
from tagrec.post import Post

T = TypeVar("T")

RECORD = "SELECT post, terms, counted_with, imported, notes, position FROM"


def record_of(row: Sequence[Any]) -> Record:
    post, terms, counted_with, imported, notes, position = row
    notes = orjson.loads(notes) if notes else {}
    return Record(Post.loads(post), terms, counted_with, imported, notes, position)


class Connection:
    _begin: str

    def __init__(self, path: Path, sql: sqlite3.Connection) -> None:
        self.lock = RLock()
        self._path = path
        self._is_running = False
        self._use(sql)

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

    def records(self, ids: Sequence[str]) -> dict[str, Record]:
        records = []
        for start in range(0, len(ids), 500):
            some = ids[start : start + 500]
            query = f"{RECORD} posts WHERE id IN ({','.join('?' * len(some))})"
            records += self._records(query, some)
        return {record.post.id: record for record in records}

    def _use(self, sql: sqlite3.Connection) -> None:
        self.sql = sql
        self.state = State(version=-1)
        self._settings_version = -1

    def _refresh(self) -> None:
        if self.state.version < 0:
            file.check_identity(self.sql, self._path)
        rows = self.sql.execute(
            "SELECT version, posts, tagged, settings_version FROM collection"
        ).fetchall()
        if rows and rows[0][0] == self.state.version:
            return
        with file.decoding(self._path):
            ((version, posts, tagged, settings_version),) = rows
            settings = self.state.settings
            if settings_version != self._settings_version:
                file.check_identity(self.sql, self._path)  # A newer tagrec may have upgraded it.
                rows = self.sql.execute("SELECT name, value FROM settings").fetchall()
                settings = {name: orjson.loads(value) for name, value in rows}
            (seconds,) = self.sql.execute(
                "SELECT max(counted_time) FROM posts WHERE counted_time IS NOT NULL"
            ).fetchone()
            latest = None if seconds is None else datetime.fromtimestamp(seconds, UTC)
        self.state = State(version, posts, tagged, latest, settings)
        self._settings_version = settings_version

    def _records(self, query: str, parameters: Any) -> list[Record]:
        if rows := self.sql.execute(query, parameters).fetchall():
            with file.decoding(self._path):
                return [*map(record_of, rows)]
        return []
