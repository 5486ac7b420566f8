"""Puts a release of the vocabulary in place, whole or not at all, and keeps the posts in step.

A release's entries are written beside those of the one before. One small write then switches over,
and notes that the posts must follow, so any process can finish a load that was cut short.
"""

import logging
from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from itertools import islice
from typing import Any

from tagrec.analysis.settings import TextSettings
from tagrec.analysis.terms import analyser_for
from tagrec.batching import batches
from tagrec.collection import ledger
from tagrec.collection.history import Kept
from tagrec.collection.ledger import Progress
from tagrec.collection.ties import tied
from tagrec.errors import ConflictError, DamagedVocabularyError
from tagrec.graph.store import Finder, Selection, State, Store, Transaction, scan, scan_entries
from tagrec.graph.subjects import stored_subjects
from tagrec.graph.subjects.layout import PREFIX, VOCABULARY, Header, analysis_of
from tagrec.methods import FITTED
from tagrec.subject import Subject

WRITING = "vocabulary_writing"
"""The setting that names the release whose entries are being written."""

FOLLOWING = "vocabulary_following"
"""The setting that is there until the posts have followed a switch."""

_ENTRIES_AT_ONCE = 2_000


def install(
    store: Store,
    subjects: Sequence[Subject],
    text: TextSettings,
    choices: dict[str, Any],
    replacing: str | None = None,
) -> None:
    """`choices` are fields of the header. With `replacing`, only that release gives way to this."""
    from tagrec.graph.subjects.building import build

    analyser = analyser_for(text.dumps())
    header, entries = build(subjects, analyser, choices.get("language", ""))
    header = header._replace(**choices)

    def begin(transaction: Transaction) -> None:
        present = Header.of(transaction.state.settings)
        if replacing and (not present or present.release != replacing):
            raise _overtaken()
        transaction.configure(WRITING, header.release)

    def go_on(transaction: Transaction, names: Sequence[str] = ()) -> None:
        if transaction.state.settings.get(WRITING) != header.release:
            raise _overtaken()
        transaction.set_entries({name: entries[name] for name in names})

    def finish(transaction: Transaction) -> None:
        go_on(transaction)
        if not transaction.state.tagged and transaction.state.analyser.settings != text:
            transaction.configure("text", text.dumps())
        switch(transaction, header)

    store.write(begin)
    for names in batches([*entries], _ENTRIES_AT_ONCE):
        store.write(partial(go_on, names=names))
    store.write(finish)


def switch(transaction: Transaction, header: Header | None) -> None:
    transaction.configure(VOCABULARY, header and header._asdict())
    transaction.configure(WRITING, None)
    for name in [name for name in transaction.state.settings if name.startswith(FITTED)]:
        transaction.configure(name, None)  # It weighed the evidence of another vocabulary, or none.
    transaction.configure(FOLLOWING, {"since": transaction.state.version})


def is_behind(state: State) -> bool:
    return FOLLOWING in state.settings or _is_outdated(state)


def catch_up(store: Store, progress: Progress = lambda done: None) -> None:
    """Index the names again if the text settings have changed, and have the posts follow."""
    try:
        _catch_up(store, progress)
    except DamagedVocabularyError:
        remove_if_damaged(store)  # Or else another load has taken its place meanwhile.
        _catch_up(store, progress)


def missing_pieces(finder: Finder) -> int:
    header = Header.of(finder.state.settings)
    names = [*header.entries()] if header else []
    return len(names) - sum(len(finder.entries(some)) for some in batches(names, _ENTRIES_AT_ONCE))


def remove_if_damaged(store: Store) -> None:
    """No post could be saved or counted while the vocabulary lacks a piece."""

    def work(transaction: Transaction) -> int:
        if missing := missing_pieces(transaction):
            switch(transaction, None)
        return missing

    if VOCABULARY in _state(store).settings and store.write(work):
        logging.getLogger(__name__).warning("Removed the damaged vocabulary. Load it again.")


def _catch_up(store: Store, progress: Progress) -> None:
    if _is_outdated(state := _state(store)):
        index_again(store, state, [*(stored_subjects(store, state.settings) or ())])
        state = _state(store)
    if not (job := state.settings.get(FOLLOWING)):
        return
    ledger.revise_each(store, _posts_behind(store, state), lambda kept: kept, progress)
    _remove_other_releases(store)

    def close(transaction: Transaction) -> None:
        if transaction.state.settings.get(FOLLOWING) == job:
            transaction.configure(FOLLOWING, None)

    store.write(close)
    store.settle()


def _is_outdated(state: State) -> bool:
    header = Header.of(state.settings)
    return header is not None and header.analysis != analysis_of(state.analyser)


def index_again(store: Store, state: State, subjects: Sequence[Subject]) -> None:
    """Put these subjects in place of the vocabulary of this state, with the same choices."""
    if header := Header.of(state.settings):
        choices: dict[str, Any] = {"name": header.name, "closed": header.closed}
        if header.language_is_set:
            choices |= {"language": header.language, "language_is_set": True}
        with suppress(ConflictError):  # Another process is doing the same, or loading another.
            install(store, subjects, state.analyser.settings, choices, header.release)


def _posts_behind(store: Store, state: State) -> list[str]:
    subjects, records, ids = stored_subjects(store, state.settings), scan(store), []
    while page := [Kept(r.post, r.notes) for r in islice(records, Selection.limit)]:
        pairs = zip(page, tied(page, subjects), strict=True)
        ids += [old.post.id for old, new in pairs if old != new]
    return ids


def _remove_other_releases(store: Store) -> None:
    def remove(transaction: Transaction, names: Sequence[str]) -> None:
        settings = transaction.state.settings
        wanted = settings.get(VOCABULARY, {}).get("release"), settings.get(WRITING)
        transaction.set_entries({name: None for name in names if _release_of(name) not in wanted})

    def first_after(name: str) -> str | None:
        return next(iter(store.read(lambda view: view.entries_under(PREFIX, name, 1))), None)

    present, last = _state(store).settings.get(VOCABULARY, {}).get("release"), ""
    while first := first_after(last):
        folder = f"{PREFIX}{_release_of(first)}/"
        if _release_of(first) != present:
            for some in batches(
                [name for name, _ in scan_entries(store, folder)], _ENTRIES_AT_ONCE
            ):
                store.write(partial(remove, names=some))
        last = f"{folder}~"


def _release_of(entry: str) -> str:
    return entry.split("/")[1]


def _overtaken() -> ConflictError:
    return ConflictError("The vocabulary was changed meanwhile by someone else. Try again.")


def _state(store: Store) -> State:
    return store.read(lambda view: view.state)
