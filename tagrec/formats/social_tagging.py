"""DeliciousT140 (taginfo.xml) and Wiki10+ (tag-data.xml): pages with their readers' tags."""

import re
from collections.abc import Iterator
from functools import cache, partial

from tagrec.formats import _html, _xml
from tagrec.formats._reading import Row, tidy_row
from tagrec.formats._source import Source

# A page's file is named by a hash. Nothing else in the XML may name a path.
_PAGE_NAME = re.compile(r"[0-9a-f]{32}(\.html)?")
_PAGE_TEXT_LENGTH = 20_000


def recognises(source: Source) -> bool:
    return _xml.outline(source)[1] in ("document", "article") and "<tags>" in source.head


def read(source: Source) -> Iterator[Row]:
    saved_page = cache(partial(_saved_page, source))
    for page in _xml.elements(source, "document", "article"):
        name = (page.findtext("filename") or page.findtext("hash") or "").strip()
        wiki = page.tag == "article"
        path = f"documents/{name}" if wiki else f"fdocuments/{name[:2]}/{name}"
        title, text = saved_page(path) if _PAGE_NAME.fullmatch(name) else ("", "")
        yield tidy_row(
            page.sourceline,
            id=name and f"{'wiki10' if wiki else 't140'}:{name.partition('.')[0]}",
            title=page.findtext("title") or title,
            text=text,
            url=page.findtext("url"),
            tags=[tag.text for tag in page.iterfind("tags/tag/name")],
        )


def _saved_page(source: Source, path: str) -> tuple[str, str]:
    """The title and first words of a page, if the set's documents were unpacked beside it."""
    with source.beside(path) as page:
        if not page:
            return "", ""
        soup = _html.parse(_html.markup_of(page))
    title = soup.title.extract().get_text() if soup.title else ""
    return title[:1_000], " ".join(soup.get_text(" ").split())[:_PAGE_TEXT_LENGTH]
