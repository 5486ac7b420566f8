"""Split the keywords of a BibTeX entry, which every publisher writes in its own way."""

import re

from tagrec.errors import LimitError
from tagrec.formats import _limits
from tagrec.formats._latex import plain_text

# The commas of 2,4-D and of 10,000 separate nothing.
_NUMBER_WITH_COMMAS = (
    r"(?<![\w.])\d\d?'?(?:,\d\d?'?){1,9}(?=-)|(?<![\w.-])\d{1,3}(?:,\d{3}){1,4}(?!\w)"
)
# "Smith, John" and "diabetes mellitus, type 2" are one heading each.
_INVERTED_HEADING = re.compile(r"[^a-z,][^,]*+(?:,[^,]++){1,2}|[^,]++, (?:type|stage) [^,]++")
_SHORTEST_WRAPPED_LINE = 45


def split_keywords(
    value: str, separator: str | None = None, *, file_has_separators: bool = False
) -> list[str]:
    """Never inside braces. Each entry decides, as a library is pasted together from many places."""
    if separator:
        pieces = split_outside_braces(value, r"\s" if separator == " " else re.escape(separator))
    elif len(pieces := split_outside_braces(value, ";")) > 1:
        # Scopus, known by its two spaces, joins two lists with a comma.
        is_scopus = ";  " in value
        pieces = [part for piece in pieces for part in _between_semicolons(piece, is_scopus)]
    elif not (pieces := _one_a_line(value, file_has_separators)):
        pieces = split_outside_braces(value, ",")
    return [tag for piece in pieces if (tag := plain_text(re.sub(r"\\([,;])", r"\1", piece)))]


def split_outside_braces(text: str, separator: str, quotes: bool = False) -> list[str]:
    pieces, start, depth, quoted = [], 0, 0, False
    whole = f"{_NUMBER_WITH_COMMAS}|" if separator == "," else ""
    for mark in re.finditer(rf'{whole}\\.|[{{}}"]|({separator})', text):
        if mark[1] and not depth and not quoted:
            pieces.append(text[start : mark.start()])
            start = mark.end()
        elif mark[0] == "{":
            depth += 1
            if depth > _limits.NESTING:
                raise LimitError(f"Braces may be nested {_limits.NESTING} deep.")
        elif mark[0] == "}":
            depth = max(depth - 1, 0)
        elif mark[0] == '"' and quotes and not depth:
            quoted = not quoted
    return [*pieces, text[start:]]


def is_one_group(value: str) -> bool:
    """Whether one pair of braces holds all of it."""
    return (
        value[:1] == "{" and value[-1:] == "}" and len(split_outside_braces(value, r"(?s:.)")) == 1
    )


def _between_semicolons(piece: str, is_scopus: bool) -> list[str]:
    is_heading = not is_scopus and _INVERTED_HEADING.fullmatch(piece.strip())
    return [piece] if is_heading else split_outside_braces(piece, ",")


def _one_a_line(value: str, file_has_separators: bool) -> list[str]:
    """The lines, unless they are a phrase or a list with commas that was only wrapped."""
    lines = [line for line in split_outside_braces(value.strip(), r"\n") if line.strip()]
    commas = len(split_outside_braces(value, ",")) - 1
    if len(lines) < 2 or commas >= len(lines) or any(n.strip()[-1] == "," for n in lines):
        return []
    if lines[1][0].isspace():
        is_wrapped = commas or (len(lines) == 2 and file_has_separators)
    else:
        is_wrapped = commas and len(lines[0]) >= _SHORTEST_WRAPPED_LINE and "," in lines[0]
    return [] if is_wrapped else lines
