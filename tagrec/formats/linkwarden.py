"""Linkwarden's backup: links inside collections, which serve as folders."""

import re
from collections.abc import Iterator
from itertools import count
from typing import Any

from tagrec.formats import _json, _limits
from tagrec.formats._reading import Row, tidy_row
from tagrec.formats._source import Source
from tagrec.formats._tag_lists import own_tags

_KEYS = {
    *("collections", "id", "parentId", "links", "name", "url", "description"),
    *("tags", "aiGenerated", "aiTagged", "importDate", "createdAt"),
}
_DEFAULT_COLLECTIONS = ("Unorganized", "Imports")


def recognises(source: Source) -> bool:
    return source.first_line.startswith("{") and all(
        re.search(rf'"{key}"\s*:\s*\[', source.head) for key in ("collections", "links")
    )


def read(source: Source) -> Iterator[Row]:
    backup = _json.pruned(source, _KEYS)
    _json.required_list(backup, "collections")
    collections = _json.children(backup, "collections")
    by_id = {str(found["id"]): found for found in collections if "id" in found}
    numbers, mixed = count(1), 0
    for collection in collections:
        folders = _path(collection, by_id)
        for link in _json.children(collection, "links"):
            tags = own_tags(_json.list_at(link, "tags"))
            mixed += bool(tags and link.get("aiTagged"))
            yield tidy_row(
                f"link {next(numbers)}",
                title=link.get("name"),
                url=link.get("url"),
                text=link.get("description"),
                tags=tags,
                folders=folders,
                time=link.get("importDate") or link.get("createdAt"),
            )
    if mixed:
        source.warnings.append(
            "Links to which Linkwarden's AI may have added some of your own tags, "
            f"which the backup does not tell apart: {mixed:,}."
        )


def _path(collection: dict[str, Any] | None, by_id: dict[str, dict[str, Any]]) -> list[str]:
    names: list[str] = []
    while collection and len(names) < _limits.NESTING:
        names.append(str(collection.get("name") or ""))
        collection = by_id.get(str(collection.get("parentId")))
    return [name for name in reversed(names) if name not in _DEFAULT_COLLECTIONS]


EDITOR = _json.EDITOR._replace(
    refusal="Linkwarden would import this backup as a second copy of every link. Tag them there."
)
