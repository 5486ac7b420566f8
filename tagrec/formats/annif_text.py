"""Annif's full-text folders: each `.txt` has its subjects in a `.tsv` or `.key` beside it."""

from collections.abc import Iterator, Sequence
from pathlib import PurePosixPath

from tagrec.formats import annif_json
from tagrec.formats._reading import Row, Skipped
from tagrec.formats._source import Source
from tagrec.formats._table import unquoted
from tagrec.formats.annif import document_row

_SUBJECTS = (".tsv", ".key")  # the first that there is


def recognises(source: Source) -> bool:
    return source.name.endswith(".txt") and _subjects_beside(source) is not None


def read(source: Source) -> Iterator[Row | Skipped]:
    if source.name.endswith(".json"):
        yield from annif_json.read(source)
        return
    post_id = f"annif:{PurePosixPath(source.folder, source.name)}"
    yield document_row(1, post_id, source.text(), {}, _subjects_beside(source) or ())


def documents_among(paths: Sequence[str], is_named: bool) -> list[str]:
    """Those of a folder's files that are documents, if it is named or seems to be such a folder."""
    present, texts = {*paths}, [path for path in paths if path.endswith(".txt")]
    beside = [name for text in texts for name in _names_beside(text) if name in present]
    documents = [path for path in paths if path.endswith((".txt", ".json"))]
    is_such = beside and 2 * (len(documents) + len(beside)) > len(paths)
    return documents if is_named or is_such else []


def _names_beside(text: str) -> list[str]:
    return [text.removesuffix(".txt") + ending for ending in _SUBJECTS]


def _subjects_beside(source: Source) -> list[str] | None:
    for name in _names_beside(PurePosixPath(source.name).name):
        with source.beside(name) as subjects:
            if subjects:
                return [*filter(None, map(_subject, subjects.lines()))]
    return None


def _subject(line: str) -> str:
    """Its URI if it has one, or else its label."""
    first = next(filter(None, (unquoted(cell.strip()) for cell in line.split("\t"))), "")
    return first[1:-1] if first.startswith("<") and first.endswith(">") else first
