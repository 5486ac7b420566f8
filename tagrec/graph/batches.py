"""Writes many posts in transactions whose memory is bounded, whatever the posts hold."""

import math
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Any, TypeVar

import numpy as np

from tagrec.analysis.kinds import CLUE_KINDS, KIND_MASK, NAME_KINDS, Kind
from tagrec.analysis.term_arrays import Terms
from tagrec.errors import StoreError
from tagrec.graph.store import Record, Store, Transaction

T = TypeVar("T")
Item = TypeVar("Item")

_HEADROOM = 0.85  # so that a slightly heavier batch than the last need not be tried twice


class OutOfMemoryError(StoreError):
    """A store's server lacks the memory for a transaction, and has saved none of it."""


def write_in_batches(
    store: Store, items: Sequence[Item], work: Callable[[Transaction, Sequence[Item]], T]
) -> Iterator[tuple[int, T]]:
    """Give each batch's size and result. No batch of several passes `store.batch_edges`."""
    most_edges = store.batch_edges

    def weighed(transaction: Transaction, batch: Sequence[Item]) -> tuple[T, int]:
        if len(batch) == 1 or most_edges == math.inf:
            return work(transaction, batch), 0
        scale = _Scale(transaction, most_edges)
        return work(scale, batch), scale.edges

    done, size = 0, store.batch_size
    while batch := items[done : done + size]:
        try:
            result, edges = store.write(partial(weighed, batch=batch))
        except _TooHeavyError as error:
            (edges,) = error.args
        except OutOfMemoryError:
            if len(batch) == 1:
                raise
            size = store.batch_size = len(batch) // 2
            continue
        else:
            done += len(batch)
            yield len(batch), result
        fitting = _HEADROOM * most_edges * len(batch) / edges if edges else 4 * size
        size = max(1, int(min(fitting, store.batch_size)))


class _TooHeavyError(Exception):
    """Rolls a transaction back before it writes too many edges."""


class _Scale:
    """A transaction that weighs what it is asked to write."""

    def __init__(self, transaction: Transaction, most_edges: float) -> None:
        self._transaction, self._most_edges = transaction, most_edges
        self.edges = 0

    def __getattr__(self, name: str) -> Any:
        return getattr(self._transaction, name)

    def replace(self, old: Sequence[Record], new: Sequence[Record]) -> None:
        self.edges += _edges_at_most([*old, *new])
        if self.edges > self._most_edges:
            raise _TooHeavyError(self.edges)
        self._transaction.replace(old, new)


def _edges_at_most(records: Sequence[Record]) -> int:
    ids, offsets = Terms.unpack([record.terms for record in records])
    kinds = ids & KIND_MASK

    def in_each(*wanted: Kind) -> np.ndarray:
        return np.diff(np.flatnonzero(np.isin(kinds, wanted)).searchsorted(offsets))

    words, tags = in_each(Kind.WORD), in_each(Kind.TAG)
    clues, names = in_each(*CLUE_KINDS), in_each(*NAME_KINDS)
    return int(clues @ tags + words @ words + names.sum())
