"""Annif's documents in JSON: one on each line, one in a whole file, or a list of them."""

import io
import re
from collections.abc import Iterator
from typing import Any

from tagrec.errors import InputError
from tagrec.formats import _json
from tagrec.formats._field_names import find_columns
from tagrec.formats._json_stream import JsonStream
from tagrec.formats._reading import Row, Skipped, skip
from tagrec.formats._source import Source
from tagrec.formats.annif import document_row

_KEYS = {"document_id", "text", "metadata", "subjects"}
# It may begin with a comment, a code fence or a list's bracket.
_FIRST_OBJECT = re.compile(r"(?:\s++|(?://|```).*+|\[)*+(?=\{)")
_SUBJECTS = re.compile(r'"subjects":\s*\[\s*\{\s*"uri"')
_SHAPE = 'A document must be like {"text": "...", "subjects": [{"uri": "..."}]}.'


def recognises(source: Source) -> bool:
    if source.options.columns or not (before := _FIRST_OBJECT.match(source.head)):
        return False
    start = source.head[before.end() :]
    try:
        first = JsonStream(io.StringIO(start)).value()
    except InputError:  # A full text may be longer than the head.
        return bool(_SUBJECTS.search(start)) and '"tags"' not in start
    return _is_document(first) and bool(first.keys() & {"subjects", "metadata", "document_id"})


def read(source: Source) -> Iterator[Row | Skipped]:
    for item in _documents(source):
        if isinstance(item, Skipped):
            yield item
        else:
            yield _row(*item) if _is_document(item[1]) else skip(item[0], _SHAPE)


def _documents(source: Source) -> Iterator[tuple[int | str, Any] | Skipped]:
    if source.first_line.startswith("["):
        yield from _json.objects(_json.items(source))
        return
    is_one = source.first_line.startswith("{") and not source.first_line.endswith("}")
    for number, text in [(1, source.text())] if is_one else enumerate(source.lines(), 1):
        try:
            if text.strip():
                yield number, _json.parse(text.strip())
        except InputError as error:
            yield Skipped(number, str(error))


def _is_document(value: Any) -> bool:
    """One with a field under any other name is for the general readers."""
    if not isinstance(value, dict) or find_columns(value.keys() - _KEYS, {}):
        return False
    metadata, subjects = value.get("metadata") or {}, value.get("subjects") or []
    return (
        bool(value.keys() & {"text", "metadata"})
        and isinstance(value.get("text") or "", str)
        and isinstance(metadata, dict)
        and not any(isinstance(each, dict | list) for each in metadata.values())
        and isinstance(subjects, list)
        and all(isinstance(each, dict) and each.keys() & {"uri", "label"} for each in subjects)
    )


def _row(place: int | str, document: dict[str, Any]) -> Row:
    given = document.get("metadata") or {}
    metadata = {name: str(value) for name, value in given.items() if value is not None}
    tags = [each.get("uri") or each.get("label") for each in document.get("subjects") or ()]
    post_id = document.get("document_id")
    post_id = "" if post_id is None else str(post_id)
    return document_row(place, post_id, document.get("text") or "", metadata, tags)
