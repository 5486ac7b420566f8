"""Loading, showing and removing a collection's vocabulary."""

import io
import os
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import IO, Any, cast

import numpy as np

from tagrec import formats
from tagrec.analysis.kinds import Kind
from tagrec.analysis.language import LANGUAGES, code_of
from tagrec.analysis.settings import TextSettings
from tagrec.collection import releases
from tagrec.collection.ledger import Progress
from tagrec.errors import DamagedVocabularyError, InputError
from tagrec.formats import vocabularies
from tagrec.graph.store import State, Store, Transaction, View
from tagrec.graph.subjects import stored_subjects, subjects_of
from tagrec.graph.subjects.layout import VOCABULARY
from tagrec.graph.subjects.naming import languages_of
from tagrec.post import Post
from tagrec.subject import ANY_LANGUAGE, Subject, base_language

_STEMMED = {code_of(language): language for language in LANGUAGES}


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
        all that is suggested, which is the default if it has URIs.
        """
        options = formats.ReadOptions(encoding=encoding)
        subjects: Sequence[Subject]
        if isinstance(source, str | os.PathLike):
            subjects, name = vocabularies.read(Path(source), options), name or Path(source).name
        elif isinstance(source, io.IOBase):
            subjects = vocabularies.read_stream(
                cast(IO[bytes], source), name or "vocabulary", options
            )
        else:
            subjects = vocabularies.checked(cast(Iterable[str | Subject], source))
        state = self._store.read(lambda view: view.state)
        if closed is None:
            closed = any(subject.uri for subject in subjects)
        choices: dict[str, Any] = {"name": name, "closed": closed}
        if language:
            subjects, language = _in_language(subjects, language)
            choices |= {"language": language, "language_is_set": True}
        text = _text_settings(state, [language] if language else languages_of(subjects))
        releases.install(self._store, self._continued(subjects, state), text, choices)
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

    def _continued(self, subjects: Sequence[Subject], state: State) -> list[Subject]:
        """With their tags and labels of earlier releases, which files may still have."""
        earlier: dict[str, tuple[str, ...]] = {}
        with suppress(DamagedVocabularyError):  # Loading it again is the cure.
            for old in stored_subjects(self._store, state.settings) or ():
                earlier[old.uri] = (old.tag, *old.labels.values(), *old.former)

        def continued(subject: Subject) -> Subject:
            if not (subject.uri and (names := earlier.get(subject.uri))):
                return subject
            former = [name for name in dict.fromkeys(names) if name not in subject.labels.values()]
            return subject._replace(tag=names[0], former=former)

        return [*map(continued, subjects)]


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


def _in_language(subjects: Sequence[Subject], language: str) -> tuple[Sequence[Subject], str]:
    """Labels that name no language, as in Annif's TSV, are taken to be in this one."""
    code = code_of(language.lower()) if language.lower() in LANGUAGES else language.lower()
    if not (languages := languages_of(subjects)):
        return [
            each._replace(labels={code: each.labels[ANY_LANGUAGE]}) if each.labels else each
            for each in subjects
        ], code
    alike = [each for each in languages if base_language(each) == code]
    if code not in languages and not alike:
        raise InputError(
            f"The vocabulary has no labels in {language[:20]!r}. It has {', '.join(languages)}."
        )
    return subjects, code if code in languages else alike[0]


def _text_settings(state: State, languages: Sequence[str]) -> TextSettings:
    """Until there are posts to tell, they are taken to be in the vocabulary's language."""
    settings = state.analyser.settings
    spoken = [_STEMMED[code] for code in map(base_language, languages) if code in _STEMMED]
    is_known = state.tagged or state.settings.get("language_is_set")
    if is_known or not spoken or settings.language in spoken:
        return settings
    return replace(settings, language=spoken[0])
