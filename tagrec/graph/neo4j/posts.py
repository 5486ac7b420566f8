"""Translates between records and the posts that the Cypher queries take and give."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import orjson

from tagrec.analysis.kinds import KIND_MASK, Kind
from tagrec.graph.store import Record, legacy_history
from tagrec.post import Post


def amendable(record: Record) -> dict[str, Any]:
    notes = orjson.dumps(record.notes).decode() if record.notes else None
    history, lookups = record.history.decode(), [*record.lookups]
    return {"id": record.post.id, "notes": notes, "history": history, "lookups": lookups}


def post(record: Record) -> dict[str, Any]:
    terms = np.frombuffer(record.terms, "<i8")
    fields = amendable(record) | {
        "title": record.post.title,
        "url": record.post.url,
        "json": record.post.dumps().decode(),
        "terms": terms.tolist(),
        "counted_time": record.counted_time,
        "counted_with": record.counted_with,
    }
    return {"fields": fields, "tags": terms[terms & KIND_MASK == Kind.TAG].tolist()}


def record(row: Sequence[Any]) -> Record:
    stored, terms, counted_with, notes, history, lookups, position = row
    packed = np.array(terms, "<i8").tobytes()
    notes = orjson.loads(notes or "{}")
    history = legacy_history(history) if isinstance(history, int) else history.encode()
    post = Post.loads(stored)
    return Record(post, packed, counted_with, notes, history, (*(lookups or ()),), position)


def values(rows: Sequence[Sequence[str]]) -> dict[str, Any]:
    """Settings or entries."""
    return {name: orjson.loads(value) for name, value in rows}
