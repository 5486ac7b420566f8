"""Loading, showing and removing a collection's vocabulary."""

import io
import os
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import IO, cast

import numpy as np

from tagrec import formats
from tagrec.analysis.kinds import Kind
from tagrec.collection import next_release, releases
from tagrec.collection.ledger import Progress
from tagrec.formats import vocabularies
from tagrec.graph.store import Store, Transaction, View
from tagrec.graph.subjects import subjects_of
from tagrec.graph.subjects.layout import VOCABULARY
from tagrec.post import Post
from tagrec.subject import Subject


@dataclass(frozen=True)
class Summary:
    loaded: bool = False
    name: str = ""  # of the file
    subjects: int = 0  # that are not deprecated
    deprecated: int = 0
    languages: list[str] = field(default_factory=list)
    language: str = ""  # of the tags
    closed: bool = False
    used: int = 0  # subjects that some post has
    # Tags of the collection, the most used first.
    outside: list[str] = field(default_factory=list)
    ambiguous: list[str] = field(default_factory=list)  # the label of several subjects


class Vocabulary:
    """The subjects that a collection's tags are taken from. It has one vocabulary, or none."""

    def __init__(self, store: Store, refit: Callable[[], object]) -> None:
        self._store, self._refit = store, refit

    def load(
        self,
        source: str | os.PathLike[str] | IO[bytes] | Iterable[str | Subject],
        *,
        language: str | None = None,
        closed: bool | None = None,
        name: str = "",
        encoding: str | None = None,
        progress: Progress = lambda done: None,
    ) -> Summary:
        """Put a file, or a list of tags or subjects, in place of the present vocabulary.

        Tags are the labels in `language`, or else in that of the posts. A `closed` vocabulary is
        all that is suggested, which is the default if it has URIs. A new release of the present
        vocabulary keeps both choices.
        """
        options = formats.ReadOptions(encoding=encoding)
        if isinstance(source, str | os.PathLike):
            given, name = vocabularies.read(Path(source), options), name or Path(source).name
        elif isinstance(source, io.IOBase):
            given = vocabularies.read_stream(cast(IO[bytes], source), name or "vocabulary", options)
        else:
            given = vocabularies.of(cast(Iterable[str | Subject], source))
        subjects, text, choices = next_release.prepare(self._store, given, language, closed)
        choices["name"] = name.encode(errors="replace").decode()
        releases.install(self._store, subjects, text, choices)
        releases.catch_up(self._store, progress)
        self._refit()
        return self.show()

    def show(self) -> Summary:
        return self._store.read(_summary)

    def find(self, name: str) -> list[Subject]:
        """The subjects that have this URI, tag or label."""

        def work(view: View) -> list[Subject]:
            subjects = subjects_of(view)
            return subjects.meanings([name])[0] if subjects else []

        return self._store.read(work)

    def retagged(self, posts: Sequence[Post]) -> list[Post]:
        """The posts with the tags that they would be stored with."""

        def work(view: View) -> list[Post]:
            subjects = subjects_of(view)
            return subjects.retagged(posts) if subjects else [*posts]

        return self._store.read(work)

    def remove(self, progress: Progress = lambda done: None) -> bool:
        """Posts get back the tags that they were learnt with. False if there was no vocabulary."""

        def work(transaction: Transaction) -> bool:
            if was_there := VOCABULARY in transaction.state.settings:
                releases.switch(transaction, None)
            return was_there

        was_there = self._store.write(work)
        releases.catch_up(self._store, progress)
        self._refit()
        return was_there


def _summary(view: View) -> Summary:
    if not (subjects := subjects_of(view)):
        return Summary()
    header = subjects.header
    tags = sorted(view.nodes(Kind.TAG), key=lambda tag: (-tag.posts, tag.name))
    is_subject = subjects.holds(np.array([tag.id for tag in tags], np.int64)).tolist()
    others = [tag.name for tag, is_known in zip(tags, is_subject, strict=True) if not is_known]
    meanings = dict(zip(others, subjects.meanings(others), strict=True))
    return Summary(
        loaded=True,
        name=header.name,
        subjects=header.size,
        deprecated=header.deprecated,
        languages=header.languages,
        language=header.language,
        closed=header.closed,
        used=sum(is_subject),
        outside=[tag for tag in others if not meanings[tag]],
        ambiguous=[tag for tag in others if len(meanings[tag]) > 1],
    )
