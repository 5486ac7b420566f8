"""Gives a file of format 1 today's tables. collection/upgrade.py then fills in its posts."""

import sqlite3
from collections.abc import Callable

from tagrec.graph.embedded import rows
from tagrec.graph.store import UPGRADING, legacy_history

# All that it had becomes the default collection, whose number is 0.
_REFILLED = {
    "collection": "0, 'default', *",
    "taggings": "*",
    "snapshot": "0, *",
    "settings": "0, name, value, checksum(value)",
    "spellings": "0, node, spelling, uses, checksum(spelling)",
    "removed": "0, version, position, terms, checksum(terms)",
    "posts": "position, 0, id, counted_time, counted_with, checksum(terms),"
    " checksum(notes, legacy(imported), post), x'', notes, legacy(imported), terms, post",
}


def from_format_1(sql: sqlite3.Connection, lay_out: Callable[[sqlite3.Connection], None]) -> None:
    """Part of one transaction, so a kill leaves the file as it was."""
    sql.create_function("checksum", -1, _checksum)
    sql.create_function("legacy", 1, legacy_history)
    for index in ("posts_by_time", "removed_by_version"):
        sql.execute(f"DROP INDEX {index}")
    for table in _REFILLED:
        sql.execute(f"ALTER TABLE {table} RENAME TO old_{table}")
    lay_out(sql)
    sql.execute("DELETE FROM collection")
    for table, columns in _REFILLED.items():
        sql.execute(f"INSERT INTO {table} SELECT {columns} FROM old_{table}")
        sql.execute(f"DROP TABLE old_{table}")
    sql.execute("INSERT INTO settings VALUES (0, ?, ?, ?)", rows.value_row(UPGRADING, True))
    # An older tagrec that has the file open looks at its format again when the settings change.
    sql.execute(
        "UPDATE collection SET version = version + 1, settings_version = settings_version + 1"
    )


def _checksum(*parts: object) -> int:
    """A part that damage has given another type is left out, so its row will be noticed."""
    encoded = (part.encode() if isinstance(part, str) else part for part in parts)
    return rows.checksum(b"".join(part for part in encoded if isinstance(part, bytes)))
