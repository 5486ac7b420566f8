"""Karakeep's JSON export. It does not tell the user's tags from those of its AI."""

import re
from collections.abc import Iterator

from tagrec.formats import _json
from tagrec.formats._reading import Row, Skipped, paragraphs, tidy_row
from tagrec.formats._source import Source
from tagrec.formats._tag_lists import own_tags

_KEYS = {
    *("bookmarks", "lists", "id", "name", "title", "tags", "attachedBy"),
    *("content", "url", "text", "note", "createdAt", "author", "publisher"),
}


def recognises(source: Source) -> bool:
    return source.first_line.startswith("{") and all(
        re.search(key, source.head)
        for key in (r'"bookmarks"\s*:\s*\[', r'"createdAt"', r'"content"\s*:\s*(\{|null)')
    )


def read(source: Source) -> Iterator[Row | Skipped]:
    export = _json.pruned(source, _KEYS)
    names = {str(found.get("id")): found.get("name") for found in _json.children(export, "lists")}
    is_mixed = False
    for item in _json.objects(_json.required_list(export, "bookmarks")):
        if isinstance(item, Skipped):
            yield item
            continue
        place, bookmark = item
        content = bookmark["content"] if isinstance(bookmark.get("content"), dict) else {}
        # A reply of Karakeep's API has objects for tags, which say who attached each.
        tags = _json.list_at(bookmark, "tags")
        is_mixed = is_mixed or any(isinstance(tag, str) for tag in tags)
        lists = (names.get(str(key)) for key in _json.list_at(bookmark, "lists"))
        yield tidy_row(
            place,
            title=bookmark.get("title") or content.get("title"),
            url=content.get("url"),
            text=paragraphs(content.get("text"), bookmark.get("note")),
            tags=own_tags(tags),
            folders=[name for name in lists if isinstance(name, str)],
            time=bookmark.get("createdAt"),
            evidence=[(name, content.get(name)) for name in ("author", "publisher")],
        )
    if is_mixed:
        source.warnings.append(
            "Karakeep's export does not tell your tags from those of its AI, so both are learnt."
            " `tagrec sync karakeep` learns only yours."
        )


EDITOR = _json.EDITOR
