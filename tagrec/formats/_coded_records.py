"""Records whose fields each start with a code, and go on over the lines that have none."""

import re
from collections.abc import Container, Iterator
from typing import NamedTuple

from tagrec.errors import InputError
from tagrec.formats._source import Source


class CodedRecord(NamedTuple):
    line: int
    fields: dict[str, list[list[str]]]  # for each code, the lines of each of its values

    def values(self, *codes: str) -> list[str]:
        found = (lines for code in codes for lines in self.fields.get(code, ()))
        return [" ".join(" ".join(lines).split()) for lines in found]

    def lines(self, code: str) -> list[str]:
        return [line.strip() for lines in self.fields.get(code, ()) for line in lines]


def records(
    source: Source, field: re.Pattern[str], first: str, wanted: Container[str]
) -> Iterator[CodedRecord]:
    """`field` finds a line's code and value, and the code `first` starts each record."""
    record = CodedRecord(0, {})
    value: list[str] = []
    for number, line in enumerate(source.lines(), 1):
        if not (found := field.match(line)):
            value.append(line)
            continue
        if found[1] == first:
            if record.line:
                yield record
            record = CodedRecord(number, {})
        value = [found[2]]
        if found[1] in wanted:
            record.fields.setdefault(found[1], []).append(value)
    if not record.line:
        raise InputError(f"No record starts with a {first} line. Check --format.")
    yield record
