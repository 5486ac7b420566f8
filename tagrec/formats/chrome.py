"""The file named Bookmarks in a profile of Chrome, Edge, Brave or Vivaldi. It has no tags."""

import re
from collections.abc import Iterator
from typing import Any

from tagrec.errors import InputError
from tagrec.formats import _json
from tagrec.formats._browser_json import leaves
from tagrec.formats._reading import Row, tidy_row
from tagrec.formats._source import Source

_ROOTS = ("bookmark_bar", "other", "synced")
_KEYS = {"roots", *_ROOTS, "children", "name", "url", "date_added"}
_MICROSECONDS_FROM_1601_TO_1970 = 11_644_473_600 * 10**6


def recognises(source: Source) -> bool:
    return source.first_line.startswith("{") and bool(
        re.search(r'"roots"\s*:\s*\{\s*"(bookmark_bar|other|synced)"', source.head)
    )


def read(source: Source) -> Iterator[Row]:
    document = _json.pruned(source, _KEYS)
    if not (roots := _json.children(document, "roots")):
        raise InputError("The JSON holds no roots of bookmarks. Check --format.")
    tops = [top for name in _ROOTS for top in _json.children(roots[0], name)]
    links = (leaf for leaf in leaves(tops, "name") if "url" in leaf[0])
    for number, (link, folders) in enumerate(links, 1):
        yield tidy_row(
            f"bookmark {number}",
            title=link.get("name"),
            url=link["url"],
            folders=folders,
            time=_since_1970(link.get("date_added")),
        )
    if not source.options.folders_as_tags:
        source.warnings.append("Chrome has no tags. Add --folders-as-tags to learn its folders.")


def _since_1970(written: Any) -> Any:
    is_chromes = re.fullmatch(r"\d{17}", str(written))
    return int(written) - _MICROSECONDS_FROM_1601_TO_1970 if is_chromes else written


EDITOR = _json.EDITOR._replace(refusal="Chrome has no tags, and would drop any written here.")
