"""Annif's TSV corpora: a text, a tab, and the URIs of its subjects."""

import re
from collections.abc import Iterator

from tagrec.formats import _table
from tagrec.formats._field_names import find_columns
from tagrec.formats._reading import Row, Skipped, text_fields, tidy_row
from tagrec.formats._source import Source, naming

_URI = r"<[a-zA-Z]+:[^<>\s]+>"
# The cell of subjects, also where a spreadsheet has quoted it, moved it or changed the separator.
_SUBJECTS_CELL = re.compile(rf'(?:^|[\t;,]) *"?((?:{_URI} *)++)"?(?:[\t;,]|$)')
_SUBJECT = re.compile(rf'\s*"?({_URI})"?\t([^\t]*)')


def recognises(source: Source) -> bool:
    header = _table.header(source)
    if header and "tags" in find_columns(header.names, source.options.columns):
        return False
    return any(map(_SUBJECTS_CELL.search, source.head.strip().split("\n", 10)[:10]))


def read(source: Source) -> Iterator[Row | Skipped]:
    firsts = source.head.strip().split("\n", 10)[:10]
    if all(_SUBJECT.match(line) for line in firsts if line.strip()):
        yield Skipped(0, "This is a vocabulary. Read a corpus, and name this with --vocabulary.")
        return
    labels = _vocabulary(source)
    begun = False
    for number, line in enumerate(source.lines(), 1):
        if not line.strip(" \t\n;,"):
            continue
        text, tab, subjects = line.partition("\t")
        if cell := _SUBJECTS_CELL.search(line):
            text, subjects = line[: cell.start()].strip() or line[cell.end() :], cell[1]
        uris = [uri.strip("<>") for uri in subjects.split()]
        # Above the first document, a line without subjects is a title.
        if not (cell or (tab and (uris or begun) and all("://" in uri for uri in uris))):
            yield Skipped(number, "The line is not a text, a tab and the URIs of its subjects.")
            continue
        begun = True
        tags = [labels.get(uri) or uri for uri in uris]
        yield tidy_row(number, tags=tags, **text_fields(_table.unquoted(text.strip())))


def _vocabulary(source: Source) -> dict[str, str]:
    if path := source.options.vocabulary:
        with naming(path.name), path.open("rb") as file:
            return _labels(Source(file, path.name, source.options))
    with source.beside("subjects.tsv") as vocabulary:
        return _labels(vocabulary) if vocabulary else {}


def _labels(vocabulary: Source) -> dict[str, str]:
    subjects = filter(None, map(_SUBJECT.match, vocabulary.lines()))
    return {subject[1].strip("<>"): subject[2].strip() for subject in subjects}
