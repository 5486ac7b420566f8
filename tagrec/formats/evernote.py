"""Evernote's export of a notebook, an .enex file."""

from collections.abc import Iterator

from tagrec import limits
from tagrec.formats import _html, _xml
from tagrec.formats._reading import Row, tidy_row
from tagrec.formats._source import Source


def recognises(source: Source) -> bool:
    return _xml.outline(source)[0] == "en-export"


def read(source: Source) -> Iterator[Row]:
    # An attachment's data is asked for only so that it is freed at once.
    for note in _xml.elements(source, "note", "data", has_attachments=True):
        if note.tag == "note":
            yield tidy_row(
                note.sourceline,
                title=note.findtext("title"),
                text=_html.plain(note.findtext("content", ""))[: limits.TEXT_LENGTH],
                url=note.findtext("note-attributes/source-url"),
                tags=[tag.text for tag in note.iterfind("tag")],
                time=note.findtext("created"),
                evidence=[("author", note.findtext("note-attributes/author"))],
            )
