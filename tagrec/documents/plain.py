"""Plain text and Markdown."""

import re
from contextlib import suppress

from tagrec import limits
from tagrec.documents.document import Document
from tagrec.errors import InputError
from tagrec.formats import front_matter

_HEADING = re.compile(r"(#{1,6})[ \t]+(.*)")
_LONGEST_TITLE_LINE = 200


def read_plain(text: str) -> Document:
    """A short first line is the title, and lines that start with `#` are headings."""
    text, title = text[: limits.TEXT_LENGTH].lstrip("\ufeff").strip(), ""
    # What only looks like front matter is text like any other.
    with suppress(InputError):
        if matter := front_matter(text):
            text = text[matter.body :].strip()
            title = matter.fields["title"] if isinstance(matter.fields.get("title"), str) else ""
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
