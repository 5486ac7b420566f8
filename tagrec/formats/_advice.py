"""What to export in place of a known file that tagrec does not read."""

import re

from tagrec.errors import InputError
from tagrec.formats import _xml
from tagrec.formats._source import Source


class NotReadError(InputError):
    """A file that is in none of the formats. A folder's other files are read without it."""


ONE_DOCUMENT = "This is one document, with no tags to learn. Try tagrec suggest --file."
_BOOKMARK_HTML = "Export the bookmarks as HTML."
_BY_FIRST_BYTES = {
    rb"SQLite format 3\0": "This is a program's own database. Export bookmark HTML from a browser, "
    "CSV from Zotero, or XML from EndNote.",
    rb"mozLz40\0": "This is Firefox's packed backup. In its Library window, choose Backup.",
    rb"bplist0": f"This is Safari's own file. {_BOOKMARK_HTML}",
    rb"\xd0\xcf\x11\xe0": "This is an old Office file, or has a password. Save it as .xlsx or CSV.",
    rb"%PDF-|\{\\rtf": ONE_DOCUMENT,
    rb"PAR1": "This is a Parquet file. Save the table as CSV or JSON Lines.",
    rb"7z\xbc\xaf|BZh\d1AY|\xfd7zXZ|Rar!\x1a|\x28\xb5\x2f\xfd": "Only .gz and ZIP are unpacked. "
    "Unpack this archive first.",
    rb"(?s).{257}ustar[\0 ]": "This is a tar archive. Unpack it, or if it is Joplin's .jex, export "
    "Markdown with front matter.",
}
_BY_FIRST_LINES = {
    r"%0 \w.*\n%\w ": "This is EndNote's tagged text. Export XML or RIS.",
    r"RT \w.*\n(SR|ID|A1|T1) ": "This is RefWorks' tagged text. Export RIS or BibTeX.",
    r'("?SEARCH QUERY.*\s+-+.*\s+)?"?TITLE"?,.*\n("?ORIGINAL TITLE.*\n)?"?AUTHOR NAMES"?,': "This "
    "table has a row for each field. Export from Embase with fields by column.",
    r"(- [\[<].*\n)*?- [\[<].* <!-- TAGS: ": f"This is buku's Markdown. {_BOOKMARK_HTML}",
}
_BY_ROOT = {
    "rdf:RDF": "This is RDF. From Zotero, export CSV, which tells your tags from automatic ones.",
    "opml": "This is an outline or a list of feeds. Save each feed's own file.",
    "xbel": f"This is XBEL. {_BOOKMARK_HTML}",
    "plist": f"This is Safari's own file. {_BOOKMARK_HTML}",
    "PubmedArticleSet": "This is PubMed's XML. Save the records in the format named PubMed.",
    "modsCollection": "This is MODS. Export RIS or BibTeX.",
    "refworks": "This is RefWorks' XML. Export RIS or BibTeX.",
    "b:Sources": "This is Word's list of sources. Export RIS or BibTeX from a reference manager.",
    "mediawiki": "This is a MediaWiki dump. Convert its pages to JSON Lines.",
}


def refuse_known(source: Source) -> None:
    """Refuse a file that a general reader could take for its own, and misread."""
    for start, advice in _BY_FIRST_BYTES.items():
        if re.match(start, source.head_bytes):
            raise NotReadError(advice)
    for lines, advice in _BY_FIRST_LINES.items():
        if re.match(lines, source.head[:4_000].lstrip()):
            raise NotReadError(advice)


def unrecognised(source: Source) -> NotReadError:
    return NotReadError(
        _BY_ROOT.get(_xml.outline(source)[0])
        or "The format is not one that tagrec recognises. Name it with --format, or name "
        "a table's columns, as in --column title=Headline."
    )
