"""The embedded store: one SQLite file, laid out in embedded.sql."""

import sqlite3
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from datetime import UTC, datetime
from importlib.resources import files
from pathlib import Path
from threading import RLock
from typing import Any, TypeVar

import numpy as np
import orjson

from tagrec.errors import StoreError
from tagrec.graph import snapshot
from tagrec.graph.counts import Counts
from tagrec.graph.kinds import KIND_MASK, Ids, Kind
from tagrec.graph.store import (
    FORMAT_VERSION,
    Dump,
    Edges,
    Node,
    Record,
    Selection,
    State,
    Transaction,
    View,
    check_format,
    count_tagged,
    spelling_changes,
)
from tagrec.post import Post
from tagrec.terms import Terms

T = TypeVar("T")

_APPLICATION_ID = int.from_bytes(b"tagr")
_WAIT_FOR_WRITER_SECONDS = 120
_RECORD = "SELECT post, terms, counted_with, imported, notes, position FROM"
_ADVICE = {
    sqlite3.SQLITE_FULL: "the disk is full. Free some space and try again; nothing was lost",
    sqlite3.SQLITE_IOERR: "the disk is full or failing. Check it and try again",
    sqlite3.SQLITE_READONLY: "it or its folder is read-only. Make both writable",
    sqlite3.SQLITE_CANTOPEN: "it cannot be opened. Check that it is a file in a writable folder",
    sqlite3.SQLITE_CORRUPT: "it is damaged or cut short. Restore a backup",
    sqlite3.SQLITE_NOTADB: "it is not a tagrec store. Give --store another path",
    sqlite3.SQLITE_BUSY: "another process is writing to it. Try again when that is done",
}


class EmbeddedStore:
    batch_size = 10_000

    def __init__(self, path: str) -> None:
        if "://" in path:
            raise StoreError("A store is a file path, or an address like neo4j://localhost:7687.")
        self.address = str(Path(path).expanduser().absolute())
        with self._explained():
            _create(Path(self.address))
            # Readers have a connection of their own, so that they never wait for a writer.
            self._reader, self._writer = _Reader(self.address), _Writer(self.address)

    def read(self, work: Callable[[View], T]) -> T:
        with self._explained(), self._reader.transaction("BEGIN"):
            return work(self._reader)

    def write(self, work: Callable[[Transaction], T]) -> T:
        with self._explained(), self._writer.lock:
            with self._writer.transaction("BEGIN IMMEDIATE"):
                self._writer.has_removed = False
                result = work(self._writer)
            if self._writer.has_removed:
                self._purge_log()
            return result

    def settle(self, *, thoroughly: bool = False) -> None:
        with self._explained(), self._writer.lock:
            if snapshot.is_due(self._writer.sql, thoroughly):
                with self._writer.transaction("BEGIN IMMEDIATE"):
                    with self._reader.transaction("BEGIN"):
                        packed = self._reader.counts.packed()
                    snapshot.save(self._writer.sql, packed)
                if thoroughly:
                    self._purge_log()

    def close(self) -> None:
        self._reader.sql.close()
        self._writer.sql.close()

    def _purge_log(self) -> None:
        """Empty the write-ahead log, which still holds old copies of the pages just wiped."""
        self._writer.sql.execute("PRAGMA wal_checkpoint(TRUNCATE)")

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            if error.filename is None or not self.address.startswith(str(error.filename)):
                raise
            raise StoreError(
                f"Cannot use the store {self.address}: {error.strerror}. Give --store another path."
            ) from error
        except sqlite3.DatabaseError as error:
            advice = _ADVICE.get(getattr(error, "sqlite_errorcode", 0) & 0xFF)
            if advice is None:
                raise
            raise StoreError(f"Cannot use the store {self.address}: {advice}.") from error


def _create(path: Path) -> None:
    """Lay out a new store, and refuse a file that is not one that we can read."""
    if not path.exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        path.touch(0o600)
    with closing(sqlite3.connect(path, _WAIT_FOR_WRITER_SECONDS, isolation_level=None)) as sql:
        if not sql.execute("SELECT 1 FROM sqlite_schema").fetchone():
            sql.execute("BEGIN IMMEDIATE")
            if not sql.execute("SELECT 1 FROM sqlite_schema").fetchone():
                for statement in (files(__package__) / "embedded.sql").read_text().split(";"):
                    sql.execute(statement)
                sql.execute(f"PRAGMA application_id = {_APPLICATION_ID}")
                sql.execute(f"PRAGMA user_version = {FORMAT_VERSION}")
                path.chmod(0o600)
            sql.execute("COMMIT")
        if sql.execute("PRAGMA application_id").fetchone()[0] != _APPLICATION_ID:
            raise StoreError(f"Cannot use the store {path}: {_ADVICE[sqlite3.SQLITE_NOTADB]}.")
        check_format(sql.execute("PRAGMA user_version").fetchone()[0], str(path))
        sql.execute("PRAGMA journal_mode = WAL")


class _Connection:
    def __init__(self, path: str) -> None:
        self.sql = sqlite3.connect(
            path, _WAIT_FOR_WRITER_SECONDS, isolation_level=None, check_same_thread=False
        )
        self.sql.executescript("PRAGMA synchronous = FULL; PRAGMA secure_delete = ON")
        self.lock = RLock()
        self.state = State(version=-1)
        self._settings_version = -1

    @contextmanager
    def transaction(self, begin: str) -> Iterator[None]:
        with self.lock:
            if self.sql.in_transaction:
                yield
                return
            self.sql.execute(begin)
            with self.sql:  # commits, or rolls back on any exception
                self._refresh()
                yield

    def _refresh(self) -> None:
        version, posts, tagged, settings_version = self.sql.execute(
            "SELECT version, posts, tagged, settings_version FROM collection"
        ).fetchone()
        if version == self.state.version:
            return
        settings = self.state.settings
        if settings_version != self._settings_version:
            rows = self.sql.execute("SELECT name, value FROM settings")
            settings = {name: orjson.loads(value) for name, value in rows}
        (seconds,) = self.sql.execute(
            "SELECT max(counted_time) FROM posts WHERE counted_time IS NOT NULL"
        ).fetchone()
        latest = None if seconds is None else datetime.fromtimestamp(seconds, UTC)
        self.state = State(version, posts, tagged, latest, settings)
        self._settings_version = settings_version

    def records(self, ids: Sequence[str]) -> dict[str, Record]:
        records = []
        for start in range(0, len(ids), 500):
            some = ids[start : start + 500]
            query = f"{_RECORD} posts WHERE id IN ({','.join('?' * len(some))})"
            records += self._records(query, some)
        return {record.post.id: record for record in records}

    def _records(self, query: str, parameters: Any) -> list[Record]:
        return [
            Record(Post.loads(post), terms, counted_with, imported, orjson.loads(notes or "{}"), at)
            for post, terms, counted_with, imported, notes, at in self.sql.execute(
                query, parameters
            )
        ]


class _Reader(_Connection):
    def __init__(self, path: str) -> None:
        super().__init__(path)
        self.sql.create_function("mentions", 2, _mentions, deterministic=True)
        self._replica = snapshot.Replica()
        self._names: dict[int, str] = {}
        self._names_version = -1

    @property
    def counts(self) -> Counts:
        return self._replica.at(self.state.version, self.sql)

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
        query = f"{_RECORD} {table} WHERE {where} ORDER BY position {order} LIMIT :limit"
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


class _Writer(_Connection):
    has_removed = False

    def replace(self, old: Sequence[Record], new: Sequence[Record]) -> None:
        version, last = self.sql.execute(
            "UPDATE collection SET version = version + 1, posts = posts + ?, tagged = tagged + ?,"
            " last_position = last_position + ?, backlog = backlog + ?"
            " RETURNING version, last_position",
            [
                len(new) - len(old),
                count_tagged(new) - count_tagged(old),
                len(new),
                len(old) + len(new),
            ],
        ).fetchone()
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
        self.has_removed = True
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
        self.has_removed = True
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
