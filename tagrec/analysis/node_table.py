"""A hash table from a node's id to its slot: its place in an array of ids.

The table holds each slot plus one, and 0 where it is empty. Stores save it, so a change to where
an id lies needs a new format of snapshot.
"""

import numpy as np
from numpy.typing import NDArray

from tagrec.analysis.kinds import KIND_MASK, Ids
from tagrec.kernels import Kernel

Table = NDArray[np.int32]


def table_for(nodes: int) -> Table:
    """An empty table with room for so many."""
    return np.zeros(1 << int(nodes + nodes // 2).bit_length(), np.int32)


def place_of(table: Table, ids: Ids, node: int, first_slot: int) -> int:
    """Where the table holds the node, or else the empty place that it would take.

    Slots before `first_slot` count as empty, so one table serves post after post without clearing.
    """
    mask = len(table) - 1
    place = ((node >> 8) + (node & KIND_MASK) * 1021) & mask
    while table[place] > first_slot and ids[table[place] - 1] != node:
        place = (place + 1) & mask
    return place


def slot_of(table: Table, ids: Ids, node: int) -> int:
    """-1 for a node that is not there."""
    return table[place_of(table, ids, node, 0)] - 1


@Kernel
def intern(terms: Ids, table: Table, ids: Ids, nodes: int, slots: NDArray[np.int32]) -> int:
    """Find each term's slot, adding the new ones. Gives the number of nodes."""
    for i in range(len(terms)):
        place = place_of(table, ids, terms[i], 0)
        if not table[place]:
            ids[nodes] = terms[i]
            nodes += 1
            table[place] = nodes
        slots[i] = table[place] - 1
    return nodes
