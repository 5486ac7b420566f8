"""The embedded store's writes."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from tagrec.analysis.kinds import KIND_MASK, Kind
from tagrec.analysis.term_arrays import Terms
from tagrec.graph.counts import Counts
from tagrec.graph.embedded import file, rows, snapshot
from tagrec.graph.embedded.connection import Connection, LastState
from tagrec.graph.store import Record, count_tagged, spelling_changes

ARREARS = "changes - snapshot_changes, posts, unwiped"

_ADD_LOOKUP = "INSERT OR IGNORE INTO lookups VALUES (?, ?)"
_REMOVE_LOOKUP = "DELETE FROM lookups WHERE lookup = ? AND position = ?"


class Writer(Connection):
    _begin = "BEGIN IMMEDIATE"
    has_forgotten = False
    arrears: Sequence[int] = ()  # as the last write left them, which saves asking again

    def __init__(self, path: Path) -> None:
        super().__init__(path, file.connect_to_write(path), LastState())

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
            f"INSERT INTO posts VALUES ({', '.join('?' * 11)})", map(rows.post_row, positions, new)
        )
        self.sql.executemany(_ADD_LOOKUP, _lookups((r.lookups for r in new), positions))
        self.sql.executemany("INSERT INTO taggings VALUES (?, ?)", _taggings(new, positions))
        changes = spelling_changes(old, new)
        self.sql.executemany(
            "INSERT INTO spellings VALUES (?, ?, ?, ?)"
            " ON CONFLICT DO UPDATE SET uses = uses + excluded.uses",
            ((*change, rows.checksum(change[1].encode())) for change in changes),
        )
        self.sql.executemany(
            "DELETE FROM spellings WHERE node = ? AND spelling = ? AND uses <= 0",
            ((node, spelling) for node, spelling, uses in changes if uses < 0),
        )

    def _remove(self, records: Sequence[Record], version: int) -> None:
        positions = [record.position for record in records]
        self.sql.executemany("DELETE FROM posts WHERE position = ?", zip(positions))
        self.sql.executemany(_REMOVE_LOOKUP, _lookups((r.lookups for r in records), positions))
        self.sql.executemany(
            "DELETE FROM taggings WHERE tag = ? AND position = ?", _taggings(records, positions)
        )
        self.sql.executemany(
            "INSERT INTO removed VALUES (?, ?, ?, ?)",
            ((version, r.position, r.terms, rows.checksum(r.terms)) for r in records if r.terms),
        )

    def amend(self, records: Sequence[Record]) -> None:
        self.sql.execute("UPDATE collection SET version = version + 1")
        positions = [record.position for record in records]
        old = dict(self._among("SELECT position, lookups FROM posts WHERE position", positions))
        self.sql.executemany(_REMOVE_LOOKUP, _lookups(map(rows.unpacked, old.values()), old))
        self.sql.executemany(_ADD_LOOKUP, _lookups((r.lookups for r in records), positions))
        self.sql.executemany(
            "UPDATE posts SET checksum = ?6, lookups = ?7, notes = ?8, history = ?9, post = ?11"
            " WHERE position = ?1",
            map(rows.post_row, positions, records),
        )

    def set_entries(self, values: Mapping[str, Any]) -> None:
        removed = [(name,) for name, value in values.items() if value is None]
        forgets = self.sql.executemany("DELETE FROM entries WHERE name = ?", removed).rowcount > 0
        self.has_forgotten |= forgets
        self.sql.executemany(
            "INSERT OR REPLACE INTO entries VALUES (?, ?, ?)",
            (rows.value_row(name, value) for name, value in values.items() if value is not None),
        )
        self.arrears = self.sql.execute(
            "UPDATE collection SET version = version + 1, unwiped = iif(?, version + 1, unwiped)"
            f" RETURNING {ARREARS}",
            [forgets],
        ).fetchone()

    def configure(self, name: str, value: Any) -> None:
        self.sql.execute(
            "UPDATE collection SET version = version + 1, settings_version = settings_version + 1"
        )
        self.sql.execute("DELETE FROM settings WHERE name = ?", [name])
        if value is not None:
            self.sql.execute("INSERT INTO settings VALUES (?, ?, ?)", rows.value_row(name, value))

    def clear_counts(self) -> bool:
        self.sql.execute(
            "UPDATE posts SET terms = x'', terms_checksum = ?, counted_time = NULL,"
            " counted_with = ''",
            [rows.checksum(b"")],
        )
        for table in ("taggings", "spellings", "removed"):
            self.sql.execute(f"DELETE FROM {table}")
        self.sql.execute(
            "UPDATE collection SET version = version + 1, tagged = 0,"
            " posts = (SELECT count(*) FROM posts),"
            " last_position = max(last_position, (SELECT ifnull(max(position), 0) FROM posts))"
        )
        snapshot.save(self.sql, Counts().packed(), snapshot.Moment.now(self.sql))
        return True


def _lookups(each_post: Iterable[Sequence[int]], positions: Iterable[int]) -> list[tuple[int, int]]:
    pairs = zip(each_post, positions, strict=True)
    return sorted((lookup, position) for lookups, position in pairs for lookup in lookups)


def _taggings(records: Sequence[Record], positions: Sequence[int]) -> Iterator[tuple[int, int]]:
    ids, offsets = Terms.unpack([record.terms for record in records])
    found = np.flatnonzero(ids & KIND_MASK == Kind.TAG)
    found = found[np.argsort(ids[found], kind="stable")]  # in index order, which writes fastest
    owners = np.asarray(positions, np.int64)[np.searchsorted(offsets, found, "right") - 1]
    return zip(ids[found].tolist(), owners.tolist(), strict=True)
