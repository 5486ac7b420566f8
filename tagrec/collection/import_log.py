"""The imports that can be undone, the latest first."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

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


def save(transaction: Transaction, runs: Sequence[Run]) -> None:
    transaction.set_entries({_ENTRY: [run._asdict() for run in runs]})
