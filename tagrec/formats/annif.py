"""Annif's TSV corpora: a text, a tab, and the URIs of its subjects."""

import re
from collections.abc import Iterator

from tagrec.formats._reading import Row, Skipped, text_fields, tidy_row
from tagrec.formats._source import Source, naming

_URI = r"<[a-z]+:[^<>\s]+>"
_DOCUMENT = re.compile(rf'[^\t]*\t *"?{_URI}')
_SUBJECT = re.compile(rf'\s*"?({_URI})"?\t([^\t]*)')


def recognises(source: Source) -> bool:
    lines = source.head.strip().split("\n", 5)[:5]
    # Under a header, this is a table with named columns.
    if "\t" in lines[0].strip() and not _DOCUMENT.match(lines[0]):
        return bool(_SUBJECT.match(lines[0]))
    return any(_DOCUMENT.match(line) for line in lines)


def read(source: Source) -> Iterator[Row | Skipped]:
    if _SUBJECT.match(source.first_line):
        yield Skipped(0, "This is a vocabulary. Read a corpus, and name this with --vocabulary.")
        return
    labels = _vocabulary(source)
    for number, line in enumerate(source.lines(), 1):
        text, tab, subjects = line.partition("\t")
        uris = [uri.strip('<>"') for uri in subjects.split()]
        if not line.strip():
            continue
        if not tab or not all(":" in uri for uri in uris):
            yield Skipped(number, "The line is not a text, a tab and the URIs of its subjects.")
            continue
        tags = [labels.get(uri) or uri for uri in uris]
        yield tidy_row(number, tags=tags, **text_fields(text))


def _vocabulary(source: Source) -> dict[str, str]:
    if path := source.options.vocabulary:
        with naming(path.name), path.open("rb") as file:
            return _labels(Source(file, path.name, source.options))
    with source.beside("subjects.tsv") as vocabulary:
        return _labels(vocabulary) if vocabulary else {}


def _labels(vocabulary: Source) -> dict[str, str]:
    subjects = filter(None, map(_SUBJECT.match, vocabulary.lines()))
    return {subject[1].strip("<>"): subject[2].strip() for subject in subjects}
