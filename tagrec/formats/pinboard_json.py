"""Pinboard's JSON export, and the replies of its API."""

import re
from collections.abc import Iterator, Mapping
from typing import Any

from tagrec.formats import _json
from tagrec.formats._links import UNFILED
from tagrec.formats._reading import Row, Skipped, tidy_row
from tagrec.formats._source import Source
from tagrec.formats._tag_lists import split


def recognises(source: Source) -> bool:
    listed = re.match(r'\s*(\[|\{[^\[]*"posts"\s*:\s*\[)', source.head)
    return bool(listed) and all(f'"{key}"' in source.head for key in ("href", "extended"))


def read(source: Source) -> Iterator[Row | Skipped]:
    for item in _json.objects(_json.items(source, "posts")):
        yield item if isinstance(item, Skipped) else bookmark(*item, source)


def bookmark(place: int | str, post: Mapping[str, Any], source: Source) -> Row:
    tags = post.get("tags", post.get("tag"))
    if isinstance(tags, str):
        tags = [tag for tag in split(tags, source.options.tag_separator or " ") if tag != UNFILED]
    # A missing text is sometimes written as false.
    return tidy_row(
        place,
        title=post.get("description") or "",
        text=post.get("extended") or "",
        url=post.get("href"),
        tags=tags or None,
        time=post.get("time"),
    )


EDITOR = _json.EDITOR
