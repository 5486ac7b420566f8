"""Word documents (.docx)."""

import io
import re
import zipfile
from itertools import islice

import docx
from docx.oxml.ns import qn

from tagrec.documents.document import Document
from tagrec.errors import InputError, LimitError

# Of the text and its formatting. Pictures are never unpacked.
UNPACKED_BYTES = 30_000_000
# The rest of a longer document is not read.
PARAGRAPHS = 20_000

_HEADING_STYLE = re.compile(r"heading (\d)")
_PARAGRAPH, _TEXT, _LINK = qn("w:p"), qn("w:t"), qn("w:hyperlink")
_SPACES = (qn("w:tab"), qn("w:br"), qn("w:cr"))
_FALLBACK = "{http://schemas.openxmlformats.org/markup-compatibility/2006}Fallback"


def read_word(data: bytes) -> Document:
    try:
        return _read(docx.Document(_without_media(data)))
    except InputError:
        raise
    except Exception:  # A damaged archive can fail in zipfile, zlib, lxml or python-docx.
        raise InputError("it is damaged, or not a Word document. Save it again as .docx.") from None


def _without_media(data: bytes) -> io.BytesIO:
    """A copy that is safe to unpack whole, which is what python-docx does."""
    copy, room = io.BytesIO(), UNPACKED_BYTES
    with zipfile.ZipFile(io.BytesIO(data)) as archive, zipfile.ZipFile(copy, "w") as unpacked:
        for member in archive.infolist():
            size = member.file_size if member.filename.endswith((".xml", ".rels")) else 0
            if (room := room - size) < 0:
                raise LimitError(
                    f"its text unpacks to more than the limit of {UNPACKED_BYTES // 10**6} MB."
                )
            # Word uses no other method, and zipfile unpacks the others without a bound.
            if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                raise zipfile.BadZipFile
            with archive.open(member) as part:
                unpacked.writestr(member.filename, part.read(size))
    return copy


def _read(word: "docx.document.Document") -> Document:
    # Built-in styles have English names in every language of Word; only their ids are translated.
    styles = {style.style_id: (style.name or "").lower() for style in word.styles}
    body = word.element.body
    # A text box is stored a second time for old versions of Word.
    for duplicate in list(body.iter(_FALLBACK)):
        duplicate.getparent().remove(duplicate)
    title, headings, paragraphs = "", [], []
    anchors = ["".join(text.text or "" for text in link.iter(_TEXT)) for link in body.iter(_LINK)]
    for paragraph in islice(body.iter(_PARAGRAPH), PARAGRAPHS):
        style = styles.get(paragraph.style, "")
        text = "".join(
            (piece.text or "") if piece.tag == _TEXT else " "
            for piece in paragraph.iter(_TEXT, *_SPACES)
            if next(piece.iterancestors(_PARAGRAPH)) is paragraph
        )
        if style == "title" and not title:
            title = text
        elif heading := _HEADING_STYLE.fullmatch(style):
            headings.append((int(heading[1]), text))
        elif not style.startswith("toc "):
            paragraphs.append(text)
    properties = word.core_properties
    # python-docx makes this title up for a file that has no properties.
    declared_title = "" if properties.title == "Word Document" else properties.title
    return Document.from_parts(
        title=title or declared_title,
        headings=headings,
        anchors=anchors,
        keywords=properties.keywords,
        description=properties.subject,
        paragraphs=paragraphs,
    )
