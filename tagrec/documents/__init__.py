"""Unstructured documents: HTML, PDF, Word and plain text, recognised from their content."""

import re
from dataclasses import replace
from pathlib import PurePath

from tagrec.documents.document import Document
from tagrec.errors import InputError, LimitError
from tagrec.formats import decoded

__all__ = ["DOCUMENT_BYTES", "Document", "read_document"]

DOCUMENT_BYTES = 50_000_000

_PDF = re.compile(rb"^\s*%PDF-\d", re.MULTILINE)
_ZIP = b"PK\x03\x04"
# The container of Word 97-2003 files, and of every Office file that has a password.
_COMPOUND_FILE = b"\xd0\xcf\x11\xe0"
_HTML_START = re.compile(
    rb"(?:\s|<\?.*?>|<!--.*?-->)*+"
    rb"<(?:!doctype\s+html|html|head|body|title|meta|link|script|style|main|article|section"
    rb"|header|nav|div|table|ul|h[1-6]|p|a)[\s>]",
    re.IGNORECASE | re.DOTALL,
)
_BINARY = re.compile("[\0-\x06]")
_HTML_SUFFIXES = {".html", ".htm", ".xhtml"}
_TEXT_SUFFIXES = {".txt", ".md", ".markdown"}


def read_document(data: bytes, name: str = "", *, encoding: str | None = None) -> Document:
    """Read a document. `name` is for messages, and is the title of a document that has none.

    `encoding` is the one that a web server declared, if any.
    """
    path = PurePath(name)
    try:
        document = _read(data, path.suffix.lower(), encoding)
        if not (document.title or document.body or document.description or document.headings):
            raise InputError("it holds no text. Type its title instead.")
    except InputError as error:
        raise type(error)(f"Cannot read {name or 'the document'}: {error}") from None
    return document if document.title else replace(document, title=path.stem.replace("_", " "))


def _read(data: bytes, suffix: str, encoding: str | None) -> Document:
    if len(data) > DOCUMENT_BYTES:
        raise LimitError(f"it is larger than the limit of {DOCUMENT_BYTES // 10**6} MB.")
    if data.startswith(_ZIP):
        from tagrec.documents.word import read_word

        return read_word(data)
    if data.startswith((_COMPOUND_FILE, b"{\\rtf")):
        raise InputError(
            "it is in an old Office format or has a password. Save it as .docx, without one."
        )
    if _PDF.search(data[:1024]):
        from tagrec.documents.pdf import read_pdf

        return read_pdf(data)
    # Without a byte order mark and zero bytes, markup looks the same in every encoding.
    start = data[:16384].replace(b"\0", b"").lstrip(b"\xef\xbb\xbf\xfe\xff")
    if suffix in _HTML_SUFFIXES or (suffix not in _TEXT_SUFFIXES and _HTML_START.match(start)):
        from tagrec.documents.html import read_html

        return read_html(data, encoding)
    _, text = decoded(data, encoding)
    if _BINARY.search(text):
        raise InputError("it is not HTML, PDF, Word (.docx) or text. Save it as one of those.")
    from tagrec.documents.plain import read_plain

    return read_plain(text)
