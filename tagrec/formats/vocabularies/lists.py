"""A plain list: one tag a line."""

from collections.abc import Iterator

from tagrec import limits
from tagrec.errors import InputError
from tagrec.formats._source import Source
from tagrec.formats._table import header, unquoted

_KNOWN = "Give SKOS, Annif's TSV or CSV, or one tag a line."


def read(source: Source) -> Iterator[str]:
    if "\0" in source.head or source.head.lstrip().startswith(("{", "[{", '["', "[\n", "<")):
        raise InputError(f"This is no vocabulary. {_KNOWN}")
    if (found := header(source)) and sum(map(bool, found.names)) > 1 and found.line == 1:
        raise InputError("A table of subjects needs the columns uri and label. Name them so.")
    for number, line in enumerate(source.lines(), 1):
        tag = unquoted(line.strip().rstrip(",;\t"))
        if "\t" in tag or len(tag) > limits.TAG_LENGTH:
            raise InputError(f"line {number}: This is more than a tag. {_KNOWN}")
        if tag != "```":
            yield tag
