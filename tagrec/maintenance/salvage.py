"""Makes a new embedded store from whatever can still be read of a damaged one."""

import shutil
import sqlite3
from collections.abc import Iterator
from contextlib import closing, suppress
from datetime import datetime
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

import orjson

from tagrec.collection import recount
from tagrec.collection.history import Kept
from tagrec.collection.ledger import record_of
from tagrec.errors import InputError, StoreError
from tagrec.graph.embedded import file
from tagrec.graph.embedded.drafts import new_store
from tagrec.graph.embedded.rows import verified
from tagrec.graph.store import UPGRADING, Record, Store, Transaction, legacy_history
from tagrec.methods import FITTED
from tagrec.post import Post

_SMALLEST_POST_BYTES = 32
_UNREADABLE = (ValueError, TypeError, LookupError, AttributeError, InputError)


class Salvaged(NamedTuple):
    posts: int
    expected: int | None  # how many the store said it had, if that can be read
    original: Path  # where the damaged file is kept
    settings: list[str]  # those that were damaged, and so are as in a new store


def salvage(address: str) -> Salvaged:
    path = file.path_of(address)
    original = path.with_name(f"{path.name}.damaged-{datetime.now():%Y%m%d-%H%M%S}")
    with file.explained(path), new_store(path) as store, closing(file.connect(path, 1)) as sql:
        # These let a file that is cut short be read, and fail if another process has it open.
        sql.executescript("PRAGMA writable_schema = ON; PRAGMA locking_mode = EXCLUSIVE")
        file.check_identity(sql, path)
        expected = _value(sql, "SELECT posts FROM collection")
        settings, lost = _values(sql, "settings")
        posts = _rescue(sql, store, settings, path.stat().st_size)
        if not posts:
            raise StoreError(f"No post in {path} can be read. Restore a backup, or delete it.")
        sql.close()  # Moves its log into the file.
        shutil.copy2(path, original)
    return Salvaged(
        posts, expected if (expected or 0) >= posts else None, original, [*filter(_is_chosen, lost)]
    )


def _rescue(sql: sqlite3.Connection, store: Store, settings: dict[str, Any], size: int) -> int:
    def configure(transaction: Transaction) -> None:
        for name in filter(_is_chosen, settings):
            transaction.configure(name, settings[name])
        transaction.set_entries(_values(sql, "entries")[0])
        if file.is_outdated(sql):
            transaction.configure(UPGRADING, True)

    store.write(configure)
    records = _records(sql, size)
    while batch := [*islice(records, store.batch_size)]:
        store.write(lambda transaction: transaction.replace([], batch))
    recount.afresh(store)
    return store.read(lambda view: view.state.posts)


def _records(sql: sqlite3.Connection, size: int) -> Iterator[Record]:
    """Each post is asked for alone, since a scan would end at the first bad page."""
    lasts = ("SELECT last_position FROM collection", "SELECT max(position) FROM posts")
    last = max(filter(None, (_value(sql, q) for q in lasts)), default=size // _SMALLEST_POST_BYTES)
    seen = set()
    column = "imported" if file.is_outdated(sql) else "history"
    for position in range(1, last + 1):
        query = f"SELECT post, {column}, notes FROM posts WHERE position = ?"
        for stored, history, notes in _rows(sql, query, position):
            with suppress(*_UNREADABLE):
                post = Post.from_json(orjson.loads(stored))
                if post.id and post.id not in seen:
                    seen.add(post.id)
                    yield _record(post, _notes(notes), history)


def _record(post: Post, notes: dict[str, Any], history: Any) -> Record:
    """A history that cannot be read does not cost the post."""
    with suppress(*_UNREADABLE):
        history = legacy_history(history) if isinstance(history, int) else history
        return record_of(Kept.of(Record(post, notes=notes, history=history)))
    return record_of(Kept(post, notes))


def _values(sql: sqlite3.Connection, table: str) -> tuple[dict[str, Any], list[str]]:
    """Those that are sound, and the names of the others. Format 1 has no checksums."""
    rows = [row for row in _rows(sql, f"SELECT * FROM {table}") if isinstance(row[0], str)]
    values = {}
    for name, value, *checksum in rows:
        with suppress(*_UNREADABLE):
            values[name] = orjson.loads(verified(value, *checksum) if checksum else value)
    return values, [name for name, *_ in rows if name not in values]


def _is_chosen(setting: str) -> bool:
    """Fitted models are soon fitted again."""
    return not setting.startswith(FITTED) and setting != recount.JOB


def _notes(stored: Any) -> dict[str, Any]:
    with suppress(*_UNREADABLE):
        return dict(orjson.loads(stored))
    return {}


def _value(sql: sqlite3.Connection, query: str) -> int | None:
    """A number of posts, unless what is read cannot be one."""
    values = (value for (value,) in _rows(sql, query))
    return next((value for value in values if isinstance(value, int) and 0 < value < 2**31), None)


def _rows(sql: sqlite3.Connection, query: str, *parameters: int) -> list[Any]:
    try:
        return sql.execute(query, parameters).fetchall()
    except sqlite3.DatabaseError as error:
        if file.code_of(error) == sqlite3.SQLITE_BUSY:
            raise
        return []
