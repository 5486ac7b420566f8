"""Translates between records and the rows of schema.sql.

SQLite notices no damage inside a row, so each has a checksum. A wrong one raises ValueError.
"""

import struct
from collections.abc import Iterable, Sequence
from typing import Any

import orjson
from xxhash import xxh32_intdigest

from tagrec.graph.embedded.catalog import LAST_POSITION, POSITION_BITS
from tagrec.graph.store import Record
from tagrec.post import Post

RECORD = (
    "SELECT post, terms, counted_with, notes, history, lookups, place, terms_checksum, checksum"
    " FROM"
)


def checksum(data: bytes) -> int:
    return xxh32_intdigest(data) >> 1  # SQLite then keeps it in four bytes


def verified(data: bytes, expected: int) -> bytes:
    if checksum(data) != expected:
        raise ValueError("A checksum is wrong.")
    return data


def record_of(row: Sequence[Any]) -> Record:
    post, terms, counted_with, notes, history, lookups, place, terms_checksum, expected = row
    verified(b"".join([lookups, notes or b"", history, post]), expected)
    return Record(
        Post.loads(post),
        verified(terms, terms_checksum),
        counted_with,
        orjson.loads(notes) if notes else {},
        history,
        unpacked(lookups),
        place & LAST_POSITION,
    )


def post_row(place: int, record: Record) -> tuple[Any, ...]:
    lookups = struct.pack(f"<{len(record.lookups)}q", *record.lookups)
    notes, post = orjson.dumps(record.notes) if record.notes else None, record.post.dumps()
    return (
        place,
        place >> POSITION_BITS,
        record.post.id,
        record.counted_time,
        record.counted_with,
        checksum(record.terms),
        checksum(b"".join([lookups, notes or b"", record.history, post])),
        lookups,
        notes,
        record.history,
        record.terms,
        post,
    )


def unpacked(lookups: bytes) -> tuple[int, ...]:
    return struct.unpack_from(f"<{len(lookups) // 8}q", lookups)


def value_row(name: str, value: Any) -> tuple[str, bytes, int]:
    """A row of `settings` or `entries`, after its collection."""
    stored = orjson.dumps(value)
    return name, stored, checksum(stored)


def values_of(rows: Iterable[Sequence[Any]]) -> dict[str, Any]:
    return {name: orjson.loads(verified(value, expected)) for name, value, expected in rows}
