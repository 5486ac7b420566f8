"""The imports that can be undone, the latest first."""

import secrets
from collections.abc import Collection, Mapping, Sequence
from typing import Any, NamedTuple

from tagrec.collection import trash
from tagrec.collection.sources import Source
from tagrec.graph.store import Finder, Transaction

KEPT = 10
_ENTRY = "imports"


class Run(NamedTuple):
    id: str
    time: str
    # Each source that it read, as that was recorded before. None for one that was new.
    sources: Mapping[str, Any]
    addresses: Sequence[str]
    is_finished: bool = False


def stored(finder: Finder) -> list[Run]:
    return [Run(**fields) for fields in finder.entries([_ENTRY]).get(_ENTRY, ())]


def begin(
    transaction: Transaction, run_id: str, source: Source, before: Source | None
) -> list[Run]:
    """Add a source to an import, which then comes first. Without an id, one cut short goes on."""
    past = stored(transaction)
    cut_short = [run for run in past[:1] if not run.is_finished and source.id in run.sources]
    begun = [run for run in past if run.id == run_id] if run_id else cut_short
    run = begun[0] if begun else Run(run_id or secrets.token_hex(4), source.time, {}, [])
    run = run._replace(
        sources={source.id: before and before._asdict(), **run.sources},
        addresses=[*dict.fromkeys([*run.addresses, source.name])],
    )
    _save(transaction, runs := [run, *(each for each in past if each.id != run.id)])
    return runs


def finish(transaction: Transaction, run_id: str) -> None:
    runs = [r._replace(is_finished=True) if r.id == run_id else r for r in stored(transaction)]
    _save(transaction, runs[:KEPT])
    if runs[KEPT:]:
        trash.empty(transaction, but_for={run.id for run in runs[:KEPT]})


def strike(transaction: Transaction, run_ids: Collection[str]) -> None:
    """These can no longer be undone, so what they took away goes for good."""
    _save(transaction, runs := [run for run in stored(transaction) if run.id not in run_ids])
    trash.empty(transaction, but_for={run.id for run in runs})


def _save(transaction: Transaction, runs: Sequence[Run]) -> None:
    transaction.set_entries({_ENTRY: [run._asdict() for run in runs]})
