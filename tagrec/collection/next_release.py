"""Prepares a vocabulary for loading: its language, and what it takes over from the present one."""

import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any, NamedTuple

from tagrec.analysis.language import LANGUAGES, code_of
from tagrec.analysis.settings import TextSettings
from tagrec.errors import DamagedVocabularyError, InputError
from tagrec.graph.store import State, Store
from tagrec.graph.subjects import stored_subjects
from tagrec.graph.subjects.naming import languages_of
from tagrec.subject import ANY_LANGUAGE, Subject, base_language

_STEMMED = {code_of(language): language for language in LANGUAGES}
_CODE = re.compile(r"[a-z]{2,3}(-[a-z0-9]{1,8})*")


class Prepared(NamedTuple):
    subjects: Sequence[Subject]
    text: TextSettings
    choices: dict[str, Any]  # fields of the header


class _Earlier(NamedTuple):
    tag: str
    labels: Mapping[str, str]
    former: Sequence[str]


def prepare(
    store: Store, subjects: Sequence[Subject], language: str | None, closed: bool | None
) -> Prepared:
    """A vocabulary that shares a subject with the present one keeps the choices made for that."""
    state, earlier = store.read(lambda view: view.state), dict[str, _Earlier]()
    if present := stored_subjects(store, state.settings):
        with suppress(DamagedVocabularyError):  # Loading it again is the cure.
            earlier = {old.key: _Earlier(old.tag, old.labels, old.former) for old in present}
    languages = languages_of(subjects)
    if present and any(subject.key in earlier for subject in subjects):
        header = present.header
        closed = header.closed if closed is None else closed
        if header.language_is_set and (header.language in languages or not languages):
            language = language or header.language
    choices: dict[str, Any] = {"closed": bool(subjects[0].uri) if closed is None else closed}
    if language:
        language = _code_among(languages, language)
        choices |= {"language": language, "language_is_set": True}
        subjects = subjects if languages else [_in_language(each, language) for each in subjects]
    if earlier:
        subjects = [_continued(subject, earlier.get(subject.key)) for subject in subjects]
    return Prepared(subjects, _text_settings(state, [language] if language else languages), choices)


def _code_among(languages: Sequence[str], language: str) -> str:
    code = code_of(language.lower()) if language.lower() in LANGUAGES else language.lower()
    if not _CODE.fullmatch(code):
        raise InputError(f"{language[:20]!r} is no language. Give a code such as en or fi.")
    if code in languages or not languages:
        return code
    if alike := [each for each in languages if base_language(each) == code]:
        return alike[0]
    raise InputError(f"The vocabulary has no labels in {code!r}. It has {', '.join(languages)}.")


def _in_language(subject: Subject, code: str) -> Subject:
    """For labels that name no language, as in Annif's TSV."""
    labels = subject.labels
    return subject._replace(labels={code: labels[ANY_LANGUAGE]}) if labels else subject


def _continued(subject: Subject, earlier: _Earlier | None) -> Subject:
    """With its tag and labels of earlier releases, which files may still have."""
    if not (earlier and subject.uri):
        return subject
    labels = subject.labels or earlier.labels  # Annif takes a deprecated subject's labels away.
    names = dict.fromkeys([earlier.tag, *earlier.labels.values(), *earlier.former])
    former = [name for name in names if name not in labels.values()]
    return subject._replace(tag=earlier.tag, labels=labels, former=former)


def _text_settings(state: State, languages: Sequence[str]) -> TextSettings:
    """Until there are posts to tell, they are taken to be in the vocabulary's language."""
    settings = state.analyser.settings
    spoken = [_STEMMED[code] for code in map(base_language, languages) if code in _STEMMED]
    is_known = state.tagged or state.settings.get("language_is_set")
    if is_known or not spoken or settings.language in spoken:
        return settings
    return replace(settings, language=spoken[0])
