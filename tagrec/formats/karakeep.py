"""Karakeep's JSON export. It does not tell the user's tags from those of its AI."""

import re
from collections.abc import Iterator
from typing import Any

from tagrec.formats import _json
from tagrec.formats._field_names import tag_name
from tagrec.formats._reading import Row, Skipped, paragraphs, tidy_row
from tagrec.formats._source import Source


def recognises(source: Source) -> bool:
    return source.first_line.startswith("{") and all(
        re.search(key, source.head)
        for key in (r'"bookmarks"\s*:\s*\[', r'"createdAt"', r'"content"\s*:\s*(\{|null)')
    )


def read(source: Source) -> Iterator[Row | Skipped]:
    export = _json.parse(source.text())
    bookmarks = _json.items(export, "bookmarks")
    lists = _listed(export, "lists") if source.options.folders_as_tags else []
    names = {str(found.get("id")): found.get("name") for found in lists if isinstance(found, dict)}
    for item in _json.objects(bookmarks):
        if isinstance(item, Skipped):
            yield item
            continue
        place, bookmark = item
        content = bookmark["content"] if isinstance(bookmark.get("content"), dict) else {}
        # A reply of Karakeep's API does say who attached each tag.
        tags = [
            tag_name(tag)
            for tag in _listed(bookmark, "tags")
            if not (isinstance(tag, dict) and tag.get("attachedBy") == "ai")
        ]
        yield tidy_row(
            place,
            title=bookmark.get("title") or content.get("title"),
            url=content.get("url"),
            text=paragraphs(content.get("text"), bookmark.get("note")),
            tags=tags + [names.get(str(key)) for key in _listed(bookmark, "lists")],
            time=bookmark.get("createdAt"),
        )


def _listed(holder: Any, key: str) -> list[Any]:
    value = holder.get(key) if isinstance(holder, dict) else None
    return value if isinstance(value, list) else [value] if value else []


EDITOR = _json.EDITOR
