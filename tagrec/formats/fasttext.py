"""fastText's training files: one text on each line, with its tags as __label__ words."""

from collections.abc import Iterator

from tagrec.formats._reading import Row, text_fields, tidy_row
from tagrec.formats._source import Source

_PREFIX = "__label__"


def recognises(source: Source) -> bool:
    lines = source.head.strip().split("\n", 20)[:20]
    labelled = [any(word.startswith(_PREFIX) for word in line.split()) for line in lines if line]
    return 2 * sum(labelled) >= len(labelled) > 0


def read(source: Source) -> Iterator[Row]:
    for number, line in enumerate(source.lines(), 1):
        if words := line.split():
            tags = [word.removeprefix(_PREFIX) for word in words if word.startswith(_PREFIX)]
            text = " ".join(word for word in words if not word.startswith(_PREFIX))
            yield tidy_row(number, tags=tags, **text_fields(text))
