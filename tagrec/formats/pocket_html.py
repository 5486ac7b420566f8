"""Pocket's older export, ril_export.html: a plain list of links."""

import re
from collections.abc import Iterator

from tagrec.formats import _html, _links
from tagrec.formats._reading import Row, tidy_row
from tagrec.formats._source import Source
from tagrec.formats._tag_lists import split


def recognises(source: Source) -> bool:
    return source.first_line.startswith("<") and bool(
        re.search(r"<title>pocket export|\stime_added=", source.head, re.I)
    )


def read(source: Source) -> Iterator[Row]:
    pieces = _html.pieces(_html.markup_of(source), r"<a\s")
    links = (link for piece in pieces for link in _html.parse(piece).find_all("a", href=True))
    for number, link in enumerate(links, 1):
        yield tidy_row(
            f"link {number}",
            title=link.get_text(),
            url=link["href"],
            tags=split(str(link.get("tags", "")), source.options.tag_separator or ","),
            time=link.get("time_added"),
        )


EDITOR = _links.EDITOR
