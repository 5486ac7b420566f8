"""Searching and summing over many nodes or edges at once."""

import numpy as np

from tagrec.analysis.kinds import Ids


def add_up(keys: Ids, values: Ids) -> tuple[Ids, Ids]:
    """Each key once and in order, with the sum of its values. No key is negative."""
    order = np.argsort(keys)
    keys = keys[order]
    firsts = np.flatnonzero(np.diff(keys, prepend=-1))
    return keys[firsts], np.add.reduceat(values[order], firsts)


def distinct(keys: Ids) -> Ids:
    """Each key once and in order. `np.unique` hashes them, which takes many times as long."""
    keys = np.sort(keys)
    return keys[np.diff(keys, prepend=-1) != 0]


def places_in(ordered: Ids, values: Ids) -> Ids:
    """Where each value is, or -1."""
    if not len(ordered):
        return np.full(len(values), -1)
    places = ordered.searchsorted(values)
    return np.where(ordered.take(places, mode="clip") == values, places, -1)


def spans(starts: Ids, sizes: Ids) -> tuple[Ids, Ids]:
    """For every position in these spans, the number of its span, and the position."""
    owners = np.arange(len(sizes)).repeat(sizes)
    return owners, np.arange(len(owners)) + (starts + sizes - sizes.cumsum())[owners]
