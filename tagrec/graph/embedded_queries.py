"""The embedded store's reads and writes, each on a connection of its own."""

import sqlite3
from collections.abc import Callable, Iterator, Sequence
from datetime import UTC, datetime
from pathlib import Path
from threading import RLock
from typing import Any, Self, TypeVar

import numpy as np
import orjson

from tagrec.columns import Terms
from tagrec.errors import TagrecError
from tagrec.graph import embedded_file as file
from tagrec.graph import snapshot
from tagrec.graph.counts import Counts
from tagrec.graph.kinds import KIND_MASK, Ids, Kind
from tagrec.graph.store import (
    Dump,
    Edges,
    Node,
    Record,
    Selection,
    State,
    count_tagged,
    spelling_changes,
)
from tagrec.post import Post

T = TypeVar("T")

RECORD = "SELECT post, terms, counted_with, imported, notes, position FROM"
ARREARS = "changes - snapshot_changes, posts, unwiped"


def record_of(row: Sequence[Any]) -> Record:
    post, terms, counted_with, imported, notes, position = row
    notes = orjson.loads(notes) if notes else {}
    return Record(Post.loads(post), terms, counted_with, imported, notes, position)


class _Connection:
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


class Reader(_Connection):
    _begin = "BEGIN"

    def __init__(self, path: Path) -> None:
        sql, self._stamp = file.connect_to_read(path)
        super().__init__(path, sql)

    def run(self, work: Callable[[Self], T]) -> T:
        """With no locks, neither a result nor an error stands if the file changed meanwhile."""
        with self.lock:
            while self._stamp and not self._is_running:
                try:
                    if not self._is_stale():
                        result = super().run(work)
                        if not self._is_stale():
                            return result
                except (TagrecError, sqlite3.DatabaseError):
                    if not self._is_stale():
                        raise
                sql, stamp = file.connect_to_read(self._path)
                self.sql.close()
                self._use(sql)
                self._stamp = stamp
            return super().run(work)

    def _is_stale(self) -> bool:
        return self._stamp != file.stamp_of(self._path)

    def _use(self, sql: sqlite3.Connection) -> None:
        super()._use(sql)
        sql.create_function("mentions", 2, _mentions, deterministic=True)
        self.replica = snapshot.Replica()
        self._names: dict[int, str] = {}
        self._names_version = -1

    @property
    def counts(self) -> Counts:
        if self.replica.version != self.state.version:
            with file.decoding(self._path):
                self.replica.catch_up(self.sql)
        return self.replica.counts

    def traverse(self, sources: Ids, limit: int) -> Edges:
        return self.counts.traverse(sources, limit)

    def names(self, nodes: Sequence[int]) -> list[str]:
        if self._names_version != self.state.version:
            self._names, self._names_version = {}, self.state.version
        names = self._names
        if missing := [node for node in nodes if node not in names]:
            # The last row of a node wins: its most used spelling, and of those the first.
            rows = self.sql.execute(
                "SELECT node, spelling FROM spellings"
                " WHERE node IN (SELECT value FROM json_each(?))"
                " ORDER BY node, uses, spelling DESC",
                [orjson.dumps(missing).decode()],
            )
            names.update(rows)
        return [names.get(node, "") for node in nodes]

    def select(self, selection: Selection) -> list[Record]:
        term = None if selection.term is None else selection.term.to_bytes(8, "little")
        onwards, order = ("<", "DESC") if selection.newest_first else (">", "ASC")
        conditions = {
            "tag = :tag": selection.tag is not None,
            "instr(terms, :term)": term is not None,
            "(length(terms) > 0) = :tagged": selection.tagged is not None,
            "substr(id, 1, length(:id_prefix)) = :id_prefix": selection.id_prefix,
            "mentions(post, :containing)": selection.containing,
            "notes IS NOT NULL": selection.noted,
            f"position {onwards} :after": selection.after is not None,
        }
        table = "posts" if selection.tag is None else "taggings JOIN posts USING (position)"
        where = " AND ".join(clause for clause, is_set in conditions.items() if is_set) or "1"
        query = f"{RECORD} {table} WHERE {where} ORDER BY position {order} LIMIT :limit"
        return self._records(query, vars(selection) | {"term": term})

    def nodes(self, kind: Kind) -> list[Node]:
        ids = self.counts.ids(kind)
        counts = self.traverse(ids, 0).counts
        return [*map(Node, ids.tolist(), self.names(ids.tolist()), counts.tolist())]

    def words_of(self, tag: int, limit: int) -> dict[int, int]:
        words = self.counts.ids(Kind.WORD)
        weights = self.counts.weights_into(tag, words)
        strongest = np.lexsort((words, weights))[::-1][: min(limit, np.count_nonzero(weights))]
        return dict(zip(words[strongest].tolist(), weights[strongest].tolist(), strict=True))

    def sizes(self) -> dict[str, int]:
        tags, words = (len(self.counts.ids(kind)) for kind in (Kind.TAG, Kind.WORD))
        return {"tags": tags, "words": words, "edges": self.counts.edge_count()}

    def dump(self) -> Dump:
        return self.counts.dump()


def _mentions(stored: bytes, text: str) -> bool:
    post = orjson.loads(stored)
    return text.lower() in f"{post.get('title', '')}\n{post.get('url', '')}".lower()


class Writer(_Connection):
    _begin = "BEGIN IMMEDIATE"
    has_forgotten = False
    arrears: Sequence[int] = ()  # as the last write left them, which saves asking again

    def __init__(self, path: Path) -> None:
        super().__init__(path, file.connect_to_write(path))

    def replace(self, old: Sequence[Record], new: Sequence[Record]) -> None:
        forgets = bool(old and {r.post.id for r in old} - {r.post.id for r in new})
        version, last, *self.arrears = self.sql.execute(
            "UPDATE collection SET version = version + 1, posts = posts + ?, tagged = tagged + ?,"
            " last_position = last_position + ?, changes = changes + ?,"
            f" unwiped = iif(?, version + 1, unwiped) RETURNING version, last_position, {ARREARS}",
            [
                len(new) - len(old),
                count_tagged(new) - count_tagged(old),
                len(new),
                len(old) + len(new),
                forgets,
            ],
        ).fetchone()
        self.has_forgotten |= forgets
        if old:
            self._remove(old, version)
        positions = range(last - len(new) + 1, last + 1)
        self.sql.executemany(
            "INSERT INTO posts VALUES (?, ?, ?, ?, ?, ?, ?, ?)", map(_row, positions, new)
        )
        self.sql.executemany("INSERT INTO taggings VALUES (?, ?)", _taggings(new, positions))
        changes = spelling_changes(old, new)
        self.sql.executemany(
            "INSERT INTO spellings VALUES (?, ?, ?)"
            " ON CONFLICT DO UPDATE SET uses = uses + excluded.uses",
            changes,
        )
        self.sql.executemany(
            "DELETE FROM spellings WHERE node = ? AND spelling = ? AND uses <= 0",
            ((node, spelling) for node, spelling, uses in changes if uses < 0),
        )

    def _remove(self, records: Sequence[Record], version: int) -> None:
        positions = [record.position for record in records]
        self.sql.executemany("DELETE FROM posts WHERE position = ?", zip(positions))
        self.sql.executemany(
            "DELETE FROM taggings WHERE tag = ? AND position = ?", _taggings(records, positions)
        )
        self.sql.executemany(
            "INSERT INTO removed VALUES (?, ?, ?)",
            ((version, record.position, record.terms) for record in records if record.terms),
        )

    def amend(self, records: Sequence[Record]) -> None:
        self.sql.execute("UPDATE collection SET version = version + 1")
        self.sql.executemany(
            "UPDATE posts SET imported = ?5, notes = ?6 WHERE position = ?1",
            (_row(record.position, record)[:6] for record in records),
        )

    def configure(self, name: str, value: Any) -> None:
        self.sql.execute(
            "UPDATE collection SET version = version + 1, settings_version = settings_version + 1"
        )
        self.sql.execute("DELETE FROM settings WHERE name = ?", [name])
        if value is not None:
            self.sql.execute("INSERT INTO settings VALUES (?, ?)", [name, orjson.dumps(value)])

    def clear_counts(self) -> bool:
        self.sql.execute("UPDATE posts SET terms = x'', counted_time = NULL, counted_with = ''")
        for table in ("taggings", "spellings", "removed"):
            self.sql.execute(f"DELETE FROM {table}")
        self.sql.execute(
            "UPDATE collection SET version = version + 1, tagged = 0,"
            " posts = (SELECT count(*) FROM posts),"
            " last_position = max(last_position, (SELECT ifnull(max(position), 0) FROM posts))"
        )
        snapshot.save(self.sql, snapshot.take(self.sql, Counts()))
        return True


def _row(position: int, record: Record) -> tuple[Any, ...]:
    post, terms, counted_with, imported, notes, _ = record
    stored_notes = orjson.dumps(notes) if notes else None
    return (
        position,
        post.id,
        record.counted_time,
        counted_with,
        imported,
        stored_notes,
        terms,
        post.dumps(),
    )


def _taggings(records: Sequence[Record], positions: Sequence[int]) -> Iterator[tuple[int, int]]:
    ids, offsets = Terms.unpack([record.terms for record in records])
    found = np.flatnonzero(ids & KIND_MASK == Kind.TAG)
    found = found[np.argsort(ids[found], kind="stable")]  # in index order, which writes fastest
    owners = np.asarray(positions, np.int64)[np.searchsorted(offsets, found, "right") - 1]
    return zip(ids[found].tolist(), owners.tolist(), strict=True)
