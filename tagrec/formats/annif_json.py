"""Annif's documents in JSON: one on each line, or one in a whole file."""

import re
from collections.abc import Iterator
from typing import Any

from tagrec.errors import InputError
from tagrec.formats import _json
from tagrec.formats._reading import Row, Skipped, skip
from tagrec.formats._source import Source
from tagrec.formats.annif import document_row

_KEYS = {"document_id", "text", "metadata", "subjects"}
_OWN_KEY = "|".join(sorted(_KEYS))
_STARTS_WITH_OWN_KEY = re.compile(rf'\s*\{{\s*"({_OWN_KEY})"')
_SHAPE = 'A document must be like {"text": "...", "subjects": [{"uri": "..."}]}.'


def recognises(source: Source) -> bool:
    if source.options.columns or not _STARTS_WITH_OWN_KEY.match(source.head):
        return False
    try:
        first = _json.parse(source.first_line if _has_lines(source) else source.head)
    except InputError:  # A full text may be longer than the head.
        return len(source.head_bytes) >= 2**16 and '"tags"' not in source.head
    return _is_document(first) and first.keys() != {"text"}


def read(source: Source) -> Iterator[Row | Skipped]:
    texts = enumerate(source.lines(), 1) if _has_lines(source) else [(1, source.text())]
    for number, text in texts:
        if not text.strip():
            continue
        try:
            document = _json.parse(text.strip())
        except InputError as error:
            yield Skipped(number, str(error))
        else:
            yield _row(number, document) if _is_document(document) else skip(number, _SHAPE)


def _has_lines(source: Source) -> bool:
    is_named_so = re.search(r"\.(jsonl|ndjson)(\.gz)?$", source.name, re.I)
    return bool(is_named_so) or source.first_line.endswith("}") or "\n" not in source.head.strip()


def _is_document(value: Any) -> bool:
    if not (
        isinstance(value, dict) and value.keys() <= _KEYS and value.keys() & {"text", "metadata"}
    ):
        return False
    metadata, subjects = value.get("metadata") or {}, value.get("subjects") or []
    return (
        isinstance(value.get("text") or "", str)
        and isinstance(metadata, dict)
        and not any(isinstance(each, dict | list) for each in metadata.values())
        and isinstance(subjects, list)
        and all(isinstance(each, dict) and each.keys() & {"uri", "label"} for each in subjects)
    )


def _row(number: int, document: dict[str, Any]) -> Row:
    given = document.get("metadata") or {}
    metadata = {name: str(value) for name, value in given.items() if value is not None}
    tags = [each.get("uri") or each.get("label") for each in document.get("subjects") or ()]
    post_id = document.get("document_id")
    post_id = "" if post_id is None else str(post_id)
    return document_row(number, post_id, document.get("text") or "", metadata, tags)
