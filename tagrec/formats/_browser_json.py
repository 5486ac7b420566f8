"""The trees in which Chrome and Firefox keep bookmarks."""

from collections.abc import Iterable, Iterator
from typing import Any

from tagrec.formats import _json


def leaves(
    roots: Iterable[dict[str, Any]], name_key: str, folders: tuple[str, ...] = ()
) -> Iterator[tuple[dict[str, Any], list[str]]]:
    """Each node that holds no others, with its folders. The roots are the browser's own."""
    for root in roots:
        for node in _json.children(root, "children"):
            if "children" in node:
                yield from leaves([node], name_key, (*folders, str(node.get(name_key) or "")))
            else:
                yield node, list(folders)
