"""Plain text and Markdown."""

import re

from tagrec import limits
from tagrec.documents.document import Document

_HEADING = re.compile(r"(#{1,6})[ \t]+(.*)")
_FRONT_MATTER = re.compile(
    r"\A(---|\+\+\+)\s*?\n(.*?)\n(?:\1|\.\.\.)\s*?$", re.DOTALL | re.MULTILINE
)
_TITLE_FIELD = re.compile(r"^title[ \t]*[:=](.*)", re.IGNORECASE | re.MULTILINE)
_LONGEST_TITLE_LINE = 200


def read_plain(text: str) -> Document:
    """A short first line is the title, and lines that start with `#` are headings."""
    text, title = text[: limits.TEXT_LENGTH].lstrip("\ufeff").strip(), ""
    if matter := _FRONT_MATTER.match(text):
        text = text[matter.end() :].strip()
        if field := _TITLE_FIELD.search(matter[2]):
            title = field[1].strip().strip("\"'")
    lines = text.splitlines()
    if not title and lines and len(lines[0]) <= _LONGEST_TITLE_LINE and lines[0][0].isalnum():
        title = lines.pop(0)
    headings, paragraphs, in_code = [], [], False
    for line in lines:
        if line.startswith(("```", "~~~")):
            in_code = not in_code
        elif not in_code and (heading := _HEADING.match(line)):
            headings.append((len(heading[1]), heading[2].removesuffix(f" {heading[1]}")))
        else:
            paragraphs.append(line)
    return Document.from_parts(title=title, headings=headings, paragraphs=paragraphs)
