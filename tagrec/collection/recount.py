"""Counts the stored posts anew. The job is noted in the store, so any process can finish it."""

from typing import Any

from tagrec.collection import ledger, releases
from tagrec.collection.ledger import Progress
from tagrec.graph.store import (
    COUNTING_VERSION,
    UPGRADING,
    State,
    Store,
    Transaction,
    check_counting,
    scan,
)

JOB = "recounting"


def ask_for(transaction: Transaction, *, afresh: bool = False) -> None:
    """`afresh` trusts nothing but the posts: every count is removed first."""
    earlier = transaction.state.settings.get(JOB, {})
    job = {"since": transaction.state.version, "afresh": afresh, "clearing": afresh}
    transaction.configure(JOB, {name: value or earlier.get(name, 0) for name, value in job.items()})


def afresh(store: Store, progress: Progress = lambda done: None) -> None:
    releases.remove_if_damaged(store)
    store.write(lambda transaction: ask_for(transaction, afresh=True))
    finish(store, progress)


def bring_up_to_date(store: Store) -> None:
    """Upgrade or recount a store of an older tagrec, or one whose repair was cut short."""
    state = _state(store)
    check_counting(state)
    if state.settings.get(UPGRADING):
        from tagrec.collection import upgrade

        upgrade.finish(store)
    if state.settings.get(JOB, {}).get("afresh"):
        finish(store)
        state = _state(store)
    if state.counting_version < COUNTING_VERSION:
        afresh(store)
    elif releases.is_behind(state):
        releases.catch_up(store)


def finish(store: Store, progress: Progress = lambda done: None) -> None:
    while (job := store.write(_clear_some)).get("clearing"):
        pass
    releases.catch_up(store)
    settings = _state(store).text_settings
    ids = [record.post.id for record in scan(store) if record.counted_with != settings]
    ledger.revise_each(store, ids, lambda kept: kept, progress)

    def close(transaction: Transaction) -> None:
        if transaction.state.settings.get(JOB) == job:  # or else another has been asked for
            transaction.configure(JOB, None)

    store.write(close)
    store.settle()


def _clear_some(transaction: Transaction) -> dict[str, Any]:
    job: dict[str, Any] = transaction.state.settings.get(JOB, {})
    if job.get("clearing") and transaction.clear_counts():
        job = job | {"clearing": False}
        transaction.configure(JOB, job)
        transaction.configure("counting_version", COUNTING_VERSION)
    return job


def _state(store: Store) -> State:
    return store.read(lambda view: view.state)
