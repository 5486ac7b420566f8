"""Keeps the language and the fitted methods in step with a collection as it grows."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import islice

from tagrec import methods
from tagrec.analysis.language import detect_language
from tagrec.analysis.settings import TextSettings
from tagrec.collection import recount
from tagrec.graph.store import Record, Selection, State, Store, Transaction, scan
from tagrec.graph.subjects import stored_subjects
from tagrec.graph.subjects.layout import VOCABULARY
from tagrec.methods.base import Method
from tagrec.post import Post
from tagrec.threads import with_chore

_LANGUAGE_SAMPLE = 500
_FITTING_POSTS = 60_000
_GROWTH = 1.25


def is_due(method: Method, state: State) -> bool:
    """Whether the collection has grown or shrunk by a quarter since the method was fitted."""
    stored = state.settings.get(methods.FITTED + method.name, {})
    has_lapsed = stored.get("model") is not None and method.fitted(state.settings) is None
    fitted_on = 0 if has_lapsed else stored.get("posts", 0)
    return method.fits and not fitted_on / _GROWTH <= state.tagged <= fitted_on * _GROWTH


def fit(store: Store, method: Method) -> None:
    """Fit on the latest posts. No lock is held meanwhile, so answers and writes go on."""
    method.prepare(store)
    state = store.read(lambda view: view.state)
    records = _latest_records(store, _FITTING_POSTS)[::-1]
    if 2 * sum(1 for record in records if record.post.time) > len(records):
        records.sort(key=lambda record: record.counted_time or 0)
    # After a large `learn`, counting and saving the graph takes about as long as a fit.
    subjects = stored_subjects(store, state.settings)
    model = with_chore(lambda: method.fit(records, state.settings, subjects), store.settle)
    fitted = {"posts": state.tagged, "model": model}

    def save(transaction: Transaction) -> None:
        for surplus in methods.surplus_fits(transaction.state.settings, method.name):
            transaction.configure(surplus, None)
        transaction.configure(methods.FITTED + method.name, fitted)

    store.write(save)


def follow_language(store: Store, state: State, arriving: Sequence[Post]) -> None:
    """Look at the language again whenever the collection doubles, unless the user has set it."""
    if state.settings.get(recount.JOB):
        recount.finish(store)
    arriving = [post for post in arriving if post.tags]
    size = state.tagged + len(arriving)
    if state.settings.get("language_is_set") or size.bit_length() == state.tagged.bit_length():
        return
    step = size // _LANGUAGE_SAMPLE + 1
    stored = [record.post for record in _latest_records(store, state.tagged // step)]
    settings = state.analyser.settings
    # A change recounts every post, which a close vote is not worth in a large collection,
    # or in one whose vocabulary would be indexed again.
    is_large = state.tagged >= _LANGUAGE_SAMPLE or VOCABULARY in state.settings
    present = settings.language if is_large else None
    language = detect_language([*stored, *arriving[::step]], present)
    use_text_settings(store, replace(settings, language=language))


def use_text_settings(store: Store, settings: TextSettings) -> None:
    """Count every post anew. If this is cut short, the next `learn` finishes it."""
    if store.read(lambda view: view.state.analyser.settings) != settings:

        def begin(transaction: Transaction) -> None:
            transaction.configure("text", settings.dumps())
            recount.ask_for(transaction)

        store.write(begin)
        recount.finish(store)


def _latest_records(store: Store, number: int) -> list[Record]:
    page = Selection(tagged=True, newest_first=True, limit=min(number, Selection.limit))
    return [*islice(scan(store, page), number)]
