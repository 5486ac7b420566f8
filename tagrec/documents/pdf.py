"""PDF files. They mark no headings, so type larger than the body's is taken for them."""

import io
import logging
import math
import re
import time
from collections import Counter
from itertools import groupby, islice
from typing import Any

import pypdf
from pypdf.errors import FileNotDecryptedError, LimitReachedError

from tagrec.documents.document import Document
from tagrec.errors import InputError, LimitError

# Reading stops at whichever comes first. Both are far past the words that are counted.
PDF_PAGES = 30
PDF_CHARACTERS = 50_000
# For each stream that text is read from. Pictures are never unpacked.
UNPACKED_BYTES = 10_000_000
# Maps and plots hold millions of drawing operations and no text, and one can be drawn many times.
_OPERATIONS = 400_000
_CPU_SECONDS = 3

_LONGEST_HEADING = 250
_HEADING_RATIO = 1.15
# What printer drivers and word processors leave in the title field.
_PLACEHOLDER_TITLE = re.compile(
    r"^(untitled|unknown|about:blank|microsoft word|powerpoint presentation)"
    r"|\.(docx?|dvi|indd|odt|pdf|pptx?|rtf|tex|txt|xlsx?)$",
    re.IGNORECASE,
)
_BROKEN_WORD = re.compile(r"(?<=[^\W\d])-\n(?=[a-zß-ÿ])")

# pypdf logs each flaw that it works round, and none is the user's to fix.
logging.getLogger("pypdf").addHandler(logging.NullHandler())

_Line = tuple[float, str]


def read_pdf(data: bytes) -> Document:
    try:
        with pypdf.apply_configuration(
            zlib_maximum_output_length=UNPACKED_BYTES,
            lzw_maximum_output_length=UNPACKED_BYTES,
            brotli_maximum_output_length=UNPACKED_BYTES,
            run_length_maximum_output_length=UNPACKED_BYTES,
            array_based_stream_maximum_output_length=UNPACKED_BYTES,
            stream_parsing_work_maximum_count=_OPERATIONS,
        ):
            reader = pypdf.PdfReader(io.BytesIO(data))
            lines = _lines(reader)
            info: Any = reader.metadata or {}
            title, keywords, subject = (
                info[key] if key in info and isinstance(info[key], str) else ""
                for key in ("/Title", "/Keywords", "/Subject")
            )
    except FileNotDecryptedError:
        raise InputError("it is an encrypted PDF. Save a copy without the password.") from None
    except LimitReachedError:
        raise LimitError(
            f"a page is too intricate, or unpacks to more than {UNPACKED_BYTES // 10**6} MB."
        ) from None
    except Exception:  # pypdf lets errors of every kind through on a damaged file.
        raise InputError("it is a damaged PDF. Download or save it again.") from None
    if not lines:
        raise InputError("it is a scanned PDF, with no text. Run OCR on it, as with ocrmypdf.")
    headings, paragraphs = _split_by_size(lines)
    return Document.from_parts(
        title="" if _PLACEHOLDER_TITLE.search(title) else title,
        headings=headings,
        keywords=keywords,
        description=subject,
        paragraphs=paragraphs,
    )


def _lines(reader: pypdf.PdfReader) -> list[_Line]:
    """Each line of the first pages, with the size of most of its type."""
    lines: list[_Line] = []
    pieces: list[str] = []
    sizes: Counter[float] = Counter()
    deadline = time.thread_time() + _CPU_SECONDS

    def check_time(*_: object) -> None:
        if time.thread_time() > deadline:
            raise LimitReachedError

    def end_line() -> None:
        if sizes.total():
            lines.append((sizes.most_common(1)[0][0], "".join(pieces).strip()))
        pieces.clear()
        sizes.clear()

    def add_text(text: str, page_matrix: Any, text_matrix: Any, _font: Any, size: float) -> None:
        size *= math.hypot(*text_matrix[2:4]) * math.hypot(*page_matrix[2:4])
        for number, piece in enumerate(text.split("\n")):
            if number:
                end_line()
            pieces.append(piece)
            sizes[round(abs(size) * 2) / 2] += len(piece.strip())

    for page in islice(reader.pages, PDF_PAGES):
        try:
            check_time()
            page.extract_text(visitor_operand_before=check_time, visitor_text=add_text)
        except LimitReachedError:
            if not lines:
                raise
            break
        end_line()
        if sum(len(text) for _, text in lines) > PDF_CHARACTERS:
            break
    return lines


def _split_by_size(lines: list[_Line]) -> tuple[list[tuple[int, str]], list[str]]:
    """Headings, with the largest type as level 1, and paragraphs."""
    lengths: Counter[float] = Counter()
    for size, text in lines:
        lengths[size] += len(text)
    body_size = lengths.most_common(1)[0][0]
    large, paragraphs = [], []
    for size, run in groupby(lines, key=lambda line: line[0]):
        text = _BROKEN_WORD.sub("", "\n".join(text for _, text in run))
        is_large = size > body_size * _HEADING_RATIO
        # A drop capital is large too, and so is the stamp in the margin of a preprint.
        if is_large and 1 < len(text) <= _LONGEST_HEADING and not text.startswith("arXiv:"):
            large.append((size, text))
        else:
            paragraphs.append(text)
    ranked = sorted({size for size, _ in large}, reverse=True)
    return [(ranked.index(size) + 1, text) for size, text in large], paragraphs
