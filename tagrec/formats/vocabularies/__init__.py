"""Reads vocabularies: SKOS, tables such as Annif's, and plain lists of tags."""

from collections.abc import Iterable
from pathlib import Path
from typing import IO

from tagrec.errors import InputError, LimitError
from tagrec.formats._reading import ReadOptions
from tagrec.formats._source import Source, naming
from tagrec.formats.vocabularies import lists, skos, tables
from tagrec.post import distinct
from tagrec.subject import ANY_LANGUAGE, Subject

_DEFAULTS = ReadOptions()
_MOST_SUBJECTS = 2_000_000


def read(path: str | Path, options: ReadOptions = _DEFAULTS) -> list[Subject]:
    try:
        with Path(path).open("rb") as file:
            return read_stream(file, Path(path).name, options)
    except OSError as error:
        raise InputError(
            f"Cannot read {path}: {error.strerror or error}. Check the path."
        ) from error


def read_stream(file: IO[bytes], name: str, options: ReadOptions = _DEFAULTS) -> list[Subject]:
    with naming(name):
        return read_source(Source(file, name, options))


def read_source(source: Source) -> list[Subject]:
    reader = next((each for each in (skos, tables) if each.recognises(source)), lists)
    return _checked(reader.read(source))


def of(entries: Iterable[str | Subject]) -> list[Subject]:
    """Tags or subjects that a program gives, tidied as those of a file are."""
    return _checked(_tidied(each) if isinstance(each, Subject) else each for each in entries)


def _checked(entries: Iterable[str | Subject]) -> list[Subject]:
    """Each subject once. A tag stands for a subject with that label and no URI."""
    subjects: dict[str, Subject] = {}
    for entry in entries:
        if not (subject := entry if isinstance(entry, Subject) else _of_tag(entry)):
            continue
        if not (key := subject.key):
            raise InputError("A subject needs a URI or a label.")
        subjects[key] = _joined(subjects[key], subject) if key in subjects else subject
        if len(subjects) > _MOST_SUBJECTS:
            raise LimitError(f"A vocabulary may have {_MOST_SUBJECTS:,} subjects. Load a part.")
    if all(subject.deprecated for subject in subjects.values()):
        raise InputError("There are no subjects in it. Give SKOS, a table or one tag a line.")
    return [*subjects.values()]


def _of_tag(tag: str) -> Subject | None:
    return next((Subject(labels={ANY_LANGUAGE: label}) for label in distinct([tag])), None)


def _tidied(subject: Subject) -> Subject:
    def texts(labels: Iterable[str]) -> list[str]:
        return [*distinct([labels] if isinstance(labels, str) else labels)]

    return Subject(
        subject.uri.strip(),
        {code.lower(): text for code, label in subject.labels.items() for text in texts(label)},
        {code.lower(): texts(labels) for code, labels in subject.alternative.items()},
        {code.lower(): texts(labels) for code, labels in subject.hidden.items()},
        " ".join(subject.notation.split()),
        subject.broader,
        subject.related,
        subject.deprecated,
        subject.narrower,
    )


def _joined(first: Subject, again: Subject) -> Subject:
    """A table may give a subject a row for each of its labels or parents."""
    if not first.uri:
        return first
    alternative = {code: [*labels] for code, labels in first.alternative.items()}
    others = {code: [label] for code, label in again.labels.items() if code in first.labels}
    for code, labels in (*again.alternative.items(), *others.items()):
        known = alternative.setdefault(code, [])
        known += [label for label in labels if label not in (*known, first.labels.get(code))]
    return first._replace(
        labels={**again.labels, **first.labels},
        alternative={code: labels for code, labels in alternative.items() if labels},
        hidden={**again.hidden, **first.hidden},
        broader=[*first.broader, *again.broader],
        related=[*first.related, *again.related],
        narrower=[*first.narrower, *again.narrower],
        deprecated=first.deprecated and again.deprecated,
    )
