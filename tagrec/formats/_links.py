"""The attributes of a bookmark's start tag, in bookmark HTML and in Pinboard's XML."""

import html
import re
from collections.abc import Iterator

from tagrec.formats._reading import ReadOptions
from tagrec.formats._slots import Editor, Fill, Slot, continued, quoted

# What Delicious puts on a bookmark that has no tags.
UNFILED = "system:unfiled"
# Tags that exporters add, and that the user never chose.
MARKERS = {"linkding:archived", "linkding:bookmarks.archived", UNFILED}
SAVED_SEARCH = "A place: link is Firefox's own saved search."

# By the rules that an HTML parser applies.
_SPACE = r"\t\n\f\r "
_VALUE = rf"""(?:"[^"]*+"|'[^']*+'|(?!["'])[^{_SPACE}>]*+)"""
_ATTRIBUTE = re.compile(
    rf"[{_SPACE}/]*+([^{_SPACE}/>][^{_SPACE}/>=]*+)"
    rf"(?:[{_SPACE}]*+=[{_SPACE}]*+({_VALUE})|(?![{_SPACE}]*+=))"
)
_ATTRIBUTES = f"(?:{_ATTRIBUTE.pattern})*+"
REST_OF_START_TAG = re.compile(rf"{_ATTRIBUTES}[{_SPACE}/]*+>")

_TITLE_AND_NOTE = r"[^<\r\n]*+(?:</a>\s*+<dd>[^<\r\n]*+)?"
_LINK = re.compile(rf"(?i)<(a|post)(?=\s)({_ATTRIBUTES}){_TITLE_AND_NOTE}")


def _slots(text: str, options: ReadOptions) -> Iterator[Slot]:
    for link in _LINK.finditer(text):
        item = link.span()
        attributes = _ATTRIBUTE.finditer(text, *link.span(2))
        tags = next((a for a in attributes if a[1].lower() in ("tags", "tag") and a[2]), None)
        if not tags:
            name = {"A": "TAGS", "a": "tags"}.get(link[1], "tag")
            yield Slot(*item, (link.end(2),) * 2, quoted(f" {name}=", _escape))
        elif (value := tags[2].strip("\"' ,")) in ("", "toread", *MARKERS):
            yield Slot(*item, tags.span(2), quoted("", _escape, value.split()))
        else:
            yield Slot(*item, tags.span(2), _extended(tags[2]), tags=(tags.span(2),), extends=True)


def _extended(value: str) -> Fill:
    """Pinboard's mark for an unread link must stay last, or it would be taken for a tag."""
    written = (value[1:-1] if value[0] in "\"'" else value).replace('"', "&quot;")
    mark = ",toread" if written.endswith(",toread") else ""
    fill = continued(written.removesuffix(mark), _escape)
    return lambda tags, separator: f'"{fill(tags, separator)}{mark}"'


def _escape(text: str) -> str:
    return html.escape(text, quote=False).replace('"', "&quot;")


EDITOR = Editor(_slots, (",", " "), escape=_escape)
