"""Wallabag's JSON export, and the replies of its API. Each entry holds its article as HTML."""

import re
from collections.abc import Iterator

from tagrec import limits
from tagrec.formats import _html, _json
from tagrec.formats._reading import Row, Skipped, tidy_row
from tagrec.formats._source import Source
from tagrec.formats._tag_lists import own_tags, split


def recognises(source: Source) -> bool:
    listed = source.first_line.startswith("[") or '"_embedded"' in source.head
    flag = re.search(r'"is_(starred|fav)"\s*:|"is_archived"\s*:\s*[01]', source.head)
    return bool(listed and flag) and '"content"' in source.head and not source.options.columns


def read(source: Source) -> Iterator[Row | Skipped]:
    for item in _json.objects(_json.items(source, "_embedded", "items")):
        if isinstance(item, Skipped):
            yield item
            continue
        place, entry = item
        tags = entry.get("tags")
        yield tidy_row(
            place,
            title=entry.get("title"),
            url=entry.get("url"),
            text=_html.plain(str(entry.get("content") or ""))[: limits.TEXT_LENGTH],
            tags=split(tags, ",")
            if isinstance(tags, str)
            else own_tags(_json.list_at(entry, "tags")),
            user=entry.get("user_id"),
            time=entry.get("created_at"),
            evidence=[("author", entry.get("published_by"))],
        )


EDITOR = _json.EDITOR._replace(
    caution="Wallabag passes over entries that it already has, so it will not import their tags."
)
