"""The embedded store's writes."""

import sqlite3
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, Self, TypeVar
from weakref import WeakKeyDictionary

import numpy as np

from tagrec.analysis.kinds import KIND_MASK, Kind
from tagrec.analysis.term_arrays import Terms
from tagrec.graph.counts import Counts
from tagrec.graph.embedded import rows, snapshot
from tagrec.graph.embedded.catalog import LAST_POSITION, Collection
from tagrec.graph.embedded.connection import Connection, LastState
from tagrec.graph.store import Record, count_tagged, spelling_changes

T = TypeVar("T")

# A wipe serves the whole file, so one that any collection waits for is due.
ARREARS = (
    "changes - snapshot_changes, posts, unwiped OR EXISTS (SELECT 1 FROM collection WHERE unwiped)"
)

_ADD_LOOKUP = "INSERT OR IGNORE INTO lookups VALUES (?, ?)"
_REMOVE_LOOKUP = "DELETE FROM lookups WHERE lookup = ? AND place = ?"


class Writer(Connection):
    _begin = "BEGIN IMMEDIATE"
    has_forgotten = False

    def __init__(self, path: Path, sql: sqlite3.Connection) -> None:
        super().__init__(path, sql)
        # By collection, as its last write left them, which saves asking again.
        self.arrears: dict[int, Sequence[int]] = {}
        self._last_states = WeakKeyDictionary[Collection, LastState]()

    def run(self, collection: Collection, work: Callable[[Self], T]) -> T:
        return self._run(collection, self._last_states.setdefault(collection, LastState()), work)

    def replace(self, old: Sequence[Record], new: Sequence[Record]) -> None:
        number = self.collection.number
        version, last = self._note_change(
            "posts = posts + ?, tagged = tagged + ?, last_position = last_position + ?,"
            " changes = changes + ?,",
            len(new) - len(old),
            count_tagged(new) - count_tagged(old),
            len(new),
            len(old) + len(new),
            forgets=bool(old and {r.post.id for r in old} - {r.post.id for r in new}),
        )
        if old:
            self._remove(old, version)
        end = self.collection.place(last) + 1
        places = range(end - len(new), end)
        self.sql.executemany(
            f"INSERT INTO posts VALUES ({', '.join('?' * 12)})", map(rows.post_row, places, new)
        )
        self.sql.executemany(_ADD_LOOKUP, _lookups((r.lookups for r in new), places))
        self.sql.executemany("INSERT INTO taggings VALUES (?, ?)", _taggings(new, places))
        changes = spelling_changes(old, new)
        self.sql.executemany(
            "INSERT INTO spellings VALUES (?, ?, ?, ?, ?)"
            " ON CONFLICT DO UPDATE SET uses = uses + excluded.uses",
            ((number, *change, rows.checksum(change[1].encode())) for change in changes),
        )
        self.sql.executemany(
            "DELETE FROM spellings WHERE (collection, node, spelling) = (?, ?, ?) AND uses <= 0",
            ((number, node, spelling) for node, spelling, uses in changes if uses < 0),
        )

    def _remove(self, records: Sequence[Record], version: int) -> None:
        places = self._places(records)
        self.sql.executemany("DELETE FROM posts WHERE place = ?", zip(places))
        self.sql.executemany(_REMOVE_LOOKUP, _lookups((r.lookups for r in records), places))
        self.sql.executemany(
            "DELETE FROM taggings WHERE tag = ? AND place = ?", _taggings(records, places)
        )
        self.sql.executemany(
            "INSERT INTO removed VALUES (?, ?, ?, ?, ?)",
            (
                (self.collection.number, version, r.position, r.terms, rows.checksum(r.terms))
                for r in records
                if r.terms
            ),
        )

    def amend(self, records: Sequence[Record]) -> None:
        self._note_change()
        places = self._places(records)
        old = dict(self._among("SELECT place, lookups FROM posts WHERE place", places))
        self.sql.executemany(_REMOVE_LOOKUP, _lookups(map(rows.unpacked, old.values()), old))
        self.sql.executemany(_ADD_LOOKUP, _lookups((r.lookups for r in records), places))
        self.sql.executemany(
            "UPDATE posts SET checksum = ?7, lookups = ?8, notes = ?9, history = ?10, post = ?12"
            " WHERE place = ?1",
            map(rows.post_row, places, records),
        )

    def set_entries(self, values: Mapping[str, Any]) -> None:
        self._note_change(forgets=self._set("entries", values))

    def configure(self, name: str, value: Any) -> None:
        self._note_change("settings_version = settings_version + 1,")
        self._set("settings", {name: value})

    def clear_counts(self) -> bool:
        collection, own_places = self.collection, "place BETWEEN ? AND ?"
        self.sql.execute(
            "UPDATE posts SET terms = x'', terms_checksum = ?, counted_time = NULL,"
            f" counted_with = '' WHERE {own_places}",
            [rows.checksum(b""), *collection.places],
        )
        self.sql.execute(f"DELETE FROM taggings WHERE {own_places}", collection.places)
        for table in ("spellings", "removed"):
            self.sql.execute(f"DELETE FROM {table} WHERE collection = ?", [collection.number])
        posts, last = self.sql.execute(
            f"SELECT count(*), ifnull(max(place), 0) FROM posts WHERE {own_places}",
            collection.places,
        ).fetchone()
        self._note_change(
            "tagged = 0, posts = ?, last_position = max(last_position, ?),",
            posts,
            last & LAST_POSITION,
        )
        now = snapshot.Moment.now(self.sql, collection)
        snapshot.save(self.sql, collection, Counts().packed(), now)
        return True

    def _note_change(self, changes: str = "", *values: int, forgets: bool = False) -> Sequence[int]:
        """Update the collection's row, and give its new version and last position."""
        number = self.collection.number
        row: Sequence[int] = self.sql.execute(
            f"UPDATE collection SET {changes} version = version + 1,"
            " unwiped = iif(?, version + 1, unwiped)"
            f" WHERE number = ? RETURNING version, last_position, {ARREARS}",
            [*values, forgets, number],
        ).fetchone()
        self.has_forgotten |= forgets
        self.arrears[number] = row[2:]
        return row[:2]

    def _set(self, table: str, values: Mapping[str, Any]) -> bool:
        """True if a value of None removed something."""
        number = self.collection.number
        self.sql.executemany(
            f"REPLACE INTO {table} VALUES (?, ?, ?, ?)",
            ((number, *rows.value_row(*pair)) for pair in values.items() if pair[1] is not None),
        )
        gone = [(number, name) for name, value in values.items() if value is None]
        query = f"DELETE FROM {table} WHERE collection = ? AND name = ?"
        return self.sql.executemany(query, gone).rowcount > 0

    def _places(self, records: Sequence[Record]) -> list[int]:
        return [self.collection.place(record.position) for record in records]


def _lookups(each_post: Iterable[Sequence[int]], places: Iterable[int]) -> list[tuple[int, int]]:
    pairs = zip(each_post, places, strict=True)
    return sorted((lookup, place) for lookups, place in pairs for lookup in lookups)


def _taggings(records: Sequence[Record], places: Sequence[int]) -> Iterator[tuple[int, int]]:
    ids, offsets = Terms.unpack([record.terms for record in records])
    found = np.flatnonzero(ids & KIND_MASK == Kind.TAG)
    found = found[np.argsort(ids[found], kind="stable")]  # in index order, which writes fastest
    owners = np.asarray(places, np.int64)[np.searchsorted(offsets, found, "right") - 1]
    return zip(ids[found].tolist(), owners.tolist(), strict=True)
