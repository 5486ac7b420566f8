"""EndNote's XML, which Mendeley, Zotero and Bookends write too."""

from collections.abc import Iterator
from typing import Any

from tagrec.formats import _html, _xml
from tagrec.formats._reading import Row, doi_url, tidy_row
from tagrec.formats._records import scope_id
from tagrec.formats._source import Source
from tagrec.formats._tag_lists import ZOTERO_MIXES_TAGS, split


def recognises(source: Source) -> bool:
    return _xml.outline(source) in (("xml", "records"), ("records", "record")) and (
        "<ref-type" in source.head or "<titles>" in source.head
    )


def read(source: Source) -> Iterator[Row]:
    separator = source.options.tag_separator or ";"
    for record in _xml.elements(source, "record"):
        urls = _texts(record, "urls/related-urls/url") + _texts(record, "urls/web-urls/url")
        urls += map(doi_url, _texts(record, "electronic-resource-num"))
        journals = _texts(record, "titles/secondary-title") + _texts(
            record, "periodical/full-title"
        )
        row = tidy_row(
            record.sourceline,
            id=record.findtext("rec-number"),
            title=" ".join(_texts(record, "titles/title")),
            text=_html.plain_if_html("\n".join(_texts(record, "abstract"))),
            url=next(iter(urls), None),
            tags=[
                " ".join(tag.split())
                for keywords in _texts(record, "keywords/keyword")
                for tag in split(keywords, separator)
            ],
            time=next(iter(_texts(record, "access-date")), None),
            evidence=[
                ("author", _texts(record, "contributors/authors/author")),
                ("journal", journals[:1]),
                ("publisher", _texts(record, "publisher")),
            ],
        )
        yield scope_id(row, source)
    if 'name="Zotero"' in source.head and "<keyword>" in source.head:
        source.warnings.append(ZOTERO_MIXES_TAGS)


def _texts(record: Any, path: str) -> list[str]:
    """A text may be cut into <style> elements."""
    return [text for found in record.iterfind(path) if (text := "".join(found.itertext()).strip())]
