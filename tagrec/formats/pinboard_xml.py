"""The XML that Pinboard and Delicious export, and that their APIs reply with."""

from collections.abc import Iterator

from tagrec.errors import InputError
from tagrec.formats import _links, _xml
from tagrec.formats._reading import Row
from tagrec.formats._source import Source
from tagrec.formats.pinboard_json import bookmark


def recognises(source: Source) -> bool:
    root, child = _xml.outline(source)
    return root == "suggested" or (root == "posts" and child in ("post", ""))


def read(source: Source) -> Iterator[Row]:
    if _xml.outline(source)[0] == "suggested":
        raise InputError("This reply suggests tags and holds no bookmarks. Export posts/all.")
    for post in _xml.elements(source, "post"):
        yield bookmark(post.sourceline, dict(post.attrib), source)


EDITOR = _links.EDITOR
