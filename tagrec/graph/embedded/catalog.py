"""The collections of one file, and which rows belong to each."""

import sqlite3
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from tagrec.errors import LimitError
from tagrec.graph.store import removed

POSITION_BITS = 40
LAST_POSITION = (1 << POSITION_BITS) - 1

_LAST_NUMBER = (1 << 63 - POSITION_BITS) - 1


@dataclass(frozen=True, eq=False)
class Collection:
    """What a process remembers of a collection is freed when the last holder drops this."""

    number: int
    name: str

    def place(self, position: int) -> int:
        return self.number << POSITION_BITS | position

    @property
    def places(self) -> tuple[int, int]:
        """The bounds of its posts' places."""
        return self.place(0), self.place(LAST_POSITION)

    def row(self, sql: sqlite3.Connection, columns: str) -> Sequence[Any]:
        """Some of its row of `collection`. Raises ValueError if damage has taken the row."""
        query = f"SELECT name, {columns} FROM collection WHERE number = ?"
        ((name, *values),) = sql.execute(query, [self.number]).fetchall()
        if name is None and self.number:
            raise removed(self.name)
        return values


def sizes(sql: sqlite3.Connection) -> dict[str, int]:
    query = "SELECT name, posts FROM collection WHERE name IS NOT NULL ORDER BY name"
    return dict(sql.execute(query).fetchall())


def number_of(sql: sqlite3.Connection, name: str) -> int | None:
    found = sql.execute("SELECT number FROM collection WHERE name = ?", [name]).fetchall()
    return found[0][0] if found else None


def make(sql: sqlite3.Connection, name: str) -> None:
    added = sql.execute("INSERT OR IGNORE INTO collection (name) VALUES (?)", [name])
    if added.rowcount and (added.lastrowid or 0) > _LAST_NUMBER:
        raise LimitError(f"This file has had {_LAST_NUMBER:,} collections. Copy it to a new one.")


def remove(sql: sqlite3.Connection, name: str) -> bool:
    if (number := number_of(sql, name)) is None:
        return False
    for table in ("settings", "entries", "spellings", "snapshot", "removed"):
        sql.execute(f"DELETE FROM {table} WHERE collection = ?", [number])
    for table in ("posts", "taggings", "lookups"):
        sql.execute(
            f"DELETE FROM {table} WHERE place BETWEEN ? AND ?", Collection(number, name).places
        )
    sql.execute("REPLACE INTO collection (number, unwiped) VALUES (?, 1)", [number])
    return True


def keep_only(sql: sqlite3.Connection, name: str) -> None:
    """For a private copy of the file."""
    if others := sizes(sql).keys() - {name}:
        sql.execute("BEGIN")
        for other in others:
            remove(sql, other)
        sql.execute("UPDATE collection SET name = 'default' WHERE number = 0")
        sql.execute("COMMIT")
        sql.execute("VACUUM")
