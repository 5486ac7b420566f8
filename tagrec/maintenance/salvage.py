"""Makes a new embedded store from whatever can still be read of a damaged one."""

import shutil
import sqlite3
from collections.abc import Iterator
from contextlib import closing, suppress
from datetime import datetime
from itertools import count, islice
from pathlib import Path
from typing import Any, NamedTuple

import orjson

from tagrec import transfer
from tagrec.collection import recount
from tagrec.collection.history import Kept
from tagrec.collection.ledger import record_of
from tagrec.errors import InputError, StoreError
from tagrec.graph.embedded import file
from tagrec.graph.embedded.catalog import POSITION_BITS, Collection
from tagrec.graph.embedded.drafts import new_store
from tagrec.graph.embedded.rows import verified
from tagrec.graph.names import DEFAULT_COLLECTION, checked_name
from tagrec.graph.store import UPGRADING, Record, Store, Transaction, legacy_history
from tagrec.graph.subjects.layout import VOCABULARY
from tagrec.methods import FITTED
from tagrec.post import Post

_SMALLEST_ROW_BYTES = 16
_UNREADABLE = (ValueError, TypeError, LookupError, AttributeError, InputError)


class Salvaged(NamedTuple):
    posts: int
    expected: int | None  # how many the store said it had, if that can be read
    original: Path  # where the damaged file is kept
    settings: list[str]  # those that were damaged, and so are as in a new store
    renamed: list[str]  # the new names of collections whose own could not be read


def salvage(address: str) -> Salvaged:
    path = file.path_of(address)
    original = path.with_name(f"{path.name}.damaged-{datetime.now():%Y%m%d-%H%M%S}")
    posts, totals, reset, renamed = 0, [], [], []
    has_vocabulary = False
    with file.explained(path), new_store(path) as store, closing(file.connect(path, 1)) as sql:
        # These let a file that is cut short be read, and fail if another process has it open.
        sql.executescript("PRAGMA writable_schema = ON; PRAGMA locking_mode = EXCLUSIVE")
        file.check_identity(sql, path)
        for remains in _collections(sql, path.stat().st_size):
            name = remains.name or _unused_name(remains.number, store)
            with transfer.opened(store, name) as rescued:
                saved, lost = _rescue(remains, rescued)
                has_vocabulary |= VOCABULARY in rescued.read(lambda view: view.state.settings)
            posts += saved
            totals.append(remains.total if (remains.total or 0) >= saved else None)
            owner = "" if name == DEFAULT_COLLECTION else f" of {name}"
            reset += [f"{setting}{owner}" for setting in lost]
            renamed += [name] if not remains.name and name in store.collections() else []
        if not (posts or has_vocabulary):
            raise StoreError(f"No post in {path} can be read. Restore a backup, or delete it.")
        sql.close()  # Moves its log into the file.
        shutil.copy2(path, original)
    expected = None if None in totals else sum(filter(None, totals))
    return Salvaged(posts, expected, original, reset, renamed)


class _Remains:
    """One collection of a damaged file. In format 1 it is the only one, and has no number."""

    def __init__(self, sql: sqlite3.Connection, number: int, size: int) -> None:
        self.number, self.is_outdated = number, file.is_outdated(sql)
        self._sql, self._size = sql, size
        self._own_row = "FROM collection" + f" WHERE number = {number}" * (not self.is_outdated)
        self.total = _count(sql, f"SELECT posts {self._own_row}")
        names = [name for (name,) in _rows(sql, f"SELECT name {self._own_row}")]
        self.is_removed = bool(number) and names == [None] and self.total == 0
        self.name = "" if number else DEFAULT_COLLECTION
        with suppress(InputError, IndexError):
            self.name = self.name or checked_name(names[0])

    def records(self) -> Iterator[Record]:
        """Each post is asked for alone, since a scan would end at the first bad page."""
        first, end = Collection(self.number, self.name).places
        lasts = (
            f"SELECT last_position {self._own_row}",
            f"SELECT ifnull(max(rowid) - {first}, 0) FROM posts"
            f" WHERE rowid BETWEEN {first} AND {end}",
        )
        found = [last for query in lasts if (last := _count(self._sql, query)) is not None]
        last, seen = max(found, default=self._size // _SMALLEST_ROW_BYTES), set()
        column = "imported" if self.is_outdated else "history"
        query = f"SELECT post, {column}, notes FROM posts WHERE rowid = ?"
        for position in range(1, last + 1):
            for stored, history, notes in _rows(self._sql, query, first + position):
                with suppress(*_UNREADABLE):
                    post = Post.from_json(orjson.loads(stored))
                    if post.id and post.id not in seen:
                        seen.add(post.id)
                        yield _record(post, _notes(notes), history)

    def values(self, table: str) -> tuple[dict[str, Any], list[str]]:
        """Those that are sound, and the names of the others. Format 1 has no checksums."""
        if self.is_outdated:
            found = _rows(self._sql, f"SELECT * FROM {table}")
        else:  # Either the index may be damaged, or a page that only a scan would read.
            columns, own = "name, value, checksum", f"collection = {self.number}"
            found = _rows(self._sql, f"SELECT {columns} FROM {table} WHERE {own}") or _rows(
                self._sql, f"SELECT {columns} FROM {table} NOT INDEXED WHERE {own}"
            )
        rows, values = [row for row in found if isinstance(row[0], str)], {}
        for name, value, *checksum in rows:
            with suppress(*_UNREADABLE):
                values[name] = orjson.loads(verified(value, *checksum) if checksum else value)
        return values, [name for name, *_ in rows if name not in values]


def _collections(sql: sqlite3.Connection, size: int) -> list[_Remains]:
    """Their list may be among what is damaged, so the posts are asked too."""
    lasts = (
        "SELECT max(number) FROM collection",
        "SELECT max(collection) FROM settings",
        f"SELECT max(rowid) >> {POSITION_BITS} FROM posts",
    )
    last = min(max(_count(sql, query) or 0 for query in lasts), size // _SMALLEST_ROW_BYTES)
    found = (_Remains(sql, number, size) for number in range(last + 1))
    # Those that lost their names come last, so that a new name cannot take an old one's place.
    return sorted((each for each in found if not each.is_removed), key=lambda each: not each.name)


def _unused_name(number: int, store: Store) -> str:
    taken = store.collections()
    return next(name for n in count(number) if (name := f"recovered-{n}") not in taken)


def _rescue(remains: _Remains, store: Store) -> tuple[int, list[str]]:
    """Gives the number of posts, and the settings that were lost."""
    settings, lost = remains.values("settings")

    def configure(transaction: Transaction) -> None:
        for name in filter(_is_chosen, settings):
            transaction.configure(name, settings[name])
        transaction.set_entries(remains.values("entries")[0])
        if remains.is_outdated:
            transaction.configure(UPGRADING, True)

    store.write(configure)
    records = remains.records()
    while batch := [*islice(records, store.batch_size)]:
        store.write(lambda transaction: transaction.replace([], batch))
    if remains.name or store.read(lambda view: view.state.exists):
        recount.afresh(store)
    return store.read(lambda view: view.state.posts), [*filter(_is_chosen, lost)]


def _record(post: Post, notes: dict[str, Any], history: Any) -> Record:
    """A history that cannot be read does not cost the post."""
    with suppress(*_UNREADABLE):
        history = legacy_history(history) if isinstance(history, int) else history
        return record_of(Kept.of(Record(post, notes=notes, history=history)))
    return record_of(Kept(post, notes))


def _is_chosen(setting: str) -> bool:
    """Fitted models are soon fitted again."""
    return not setting.startswith(FITTED) and setting != recount.JOB


def _notes(stored: Any) -> dict[str, Any]:
    with suppress(*_UNREADABLE):
        return dict(orjson.loads(stored))
    return {}


def _count(sql: sqlite3.Connection, query: str) -> int | None:
    """None if what is read cannot be one."""
    values = (value for (value,) in _rows(sql, query))
    return next((value for value in values if isinstance(value, int) and 0 <= value < 2**31), None)


def _rows(sql: sqlite3.Connection, query: str, *parameters: int) -> list[Any]:
    try:
        return sql.execute(query, parameters).fetchall()
    except sqlite3.DatabaseError as error:
        if file.code_of(error) == sqlite3.SQLITE_BUSY:
            raise
        return []
