"""Annif's TSV and CSV corpora, and what all its kinds of document share."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from tagrec import limits
from tagrec.formats import _table
from tagrec.formats._field_names import find_columns, plain
from tagrec.formats._place import IdScope
from tagrec.formats._reading import Row, Skipped, paragraphs, text_fields, tidy_row
from tagrec.formats._source import Source
from tagrec.post import fold

_URI = r"<[a-zA-Z]+:[^<>\s]+>"
# The cell of subjects, also where a spreadsheet has quoted it, moved it or changed the separator.
_SUBJECTS_CELL = re.compile(rf'(?:^|[\t;,]) *"?((?:{_URI} *)++)"?(?:[\t;,]|$)')
_SUBJECT = re.compile(rf'\s*"?({_URI})"?\t([^\t]*)')
_BARE_URI = re.compile(r"<?(?:[a-z]+://|urn:)")
_OWN_METADATA = ("title", "url", "user", "resource")
_OWN_COLUMNS = ("documentid", "text", "subjecturis")


def recognises(source: Source) -> bool:
    if _is_table(source):
        return True
    header = _table.header(source)
    if header and "tags" in find_columns(header.names, source.options.columns):
        return False
    firsts = source.head.strip().split("\n", 10)[:10]
    if not header and all(_is_uris(line.partition("\t")[2]) for line in firsts[:-1] or firsts):
        return True
    return any(map(_SUBJECTS_CELL.search, firsts))


def read(source: Source) -> Iterator[Row | Skipped]:
    return _table_rows(source) if _is_table(source) else _lines(source)


def document_fields(text: str, metadata: Mapping[str, str]) -> dict[str, Any]:
    """A document as a post's fields, the same whether it is learnt or asked about.

    Metadata that is no field of a post is a clue, or if it is long or an abstract, more text.
    """
    fields: dict[str, Any] = {}
    texts, clues = [text], dict[str, str]()
    for name, value in metadata.items():
        if not (name.strip() and value.strip()):
            continue
        if name.lower() in _OWN_METADATA:
            fields[name.lower()] = value
        elif "text" in find_columns([name], {}) or len(value) > limits.CLUE_LENGTH:
            texts.append(value)
        else:
            clues[name] = value
    text = paragraphs(*texts)
    content = {"text": text} if "title" in fields else text_fields(text)
    return content | fields | {"clues": clues}


def document_row(
    place: int | str, post_id: str, text: str, metadata: Mapping[str, str], tags: Iterable[str]
) -> Row:
    identity = {"id": post_id, "id_scope": IdScope.FILE} if post_id else {}
    return tidy_row(place, tags=[*tags], **identity, **document_fields(text, metadata))


def _is_uris(cell: str) -> bool:
    return bool(cell.strip()) and all(map(_BARE_URI.match, cell.split()))


def _is_table(source: Source) -> bool:
    return _table.has_columns(source, "text", "subjecturis") and not source.options.columns


def _table_rows(source: Source) -> Iterator[Row | Skipped]:
    for record in _table.records(source, lambda names: names):
        if isinstance(record, Skipped):
            yield record
            continue
        line, cells = record
        own = {plain(name): cells.pop(name) for name in [*cells] if plain(name) in _OWN_COLUMNS}
        native = own.get("documentid", "").strip()
        if not (own["text"].strip() or any(map(str.strip, cells.values()))):
            yield Skipped(line, "The row has no text or metadata.")
            continue
        tags = _uris(own["subjecturis"])
        yield document_row(line, native and f"{source.stem}:{native}", own["text"], cells, tags)


def _uris(cell: str) -> list[str]:
    return [uri.strip("<>") for uri in cell.split()]


def _lines(source: Source) -> Iterator[Row | Skipped]:
    firsts = source.head.strip().split("\n", 10)[:10]
    if all(_SUBJECT.match(line) for line in firsts if line.strip()):
        yield Skipped(0, "This is a vocabulary. Load it with `tagrec vocabulary load`.")
        return
    labels = {} if source.options.vocabulary else _labels_beside(source)
    begun = False
    for number, line in enumerate(source.lines(), 1):
        if not line.strip(" \t\n;,"):
            continue
        text, tab, subjects = line.partition("\t")
        if cell := _SUBJECTS_CELL.search(line):
            text, subjects = line[: cell.start()].strip() or line[cell.end() :], cell[1]
        uris = _uris(subjects)
        # Above the first document, a line without subjects is a title.
        if not (cell or (tab and (_is_uris(subjects) or (begun and not uris)))):
            yield Skipped(number, "The line is not a text, a tab and the URIs of its subjects.")
            continue
        begun = True
        tags = [labels.get(uri) or uri for uri in uris]
        yield tidy_row(number, tags=tags, **text_fields(_table.unquoted(text.strip())))


def _labels_beside(source: Source) -> dict[str, str]:
    """A label that two subjects share would make one tag of them, so they keep their URIs."""
    with source.beside("subjects.tsv") as vocabulary:
        subjects = filter(None, map(_SUBJECT.match, vocabulary.lines() if vocabulary else ()))
        labels = {subject[1].strip("<>"): subject[2].strip() for subject in subjects}
    uses = Counter(map(fold, labels.values()))
    return {uri: label for uri, label in labels.items() if uses[fold(label)] == 1}
