"""A hash table from a node's id to its slot: its number in order of arrival."""

from tagrec.analysis.kinds import KIND_MASK, Ids
from tagrec.graph.store import Int32s
from tagrec.kernels import Kernel


def slot_of(table: Int32s, ids: Ids, node: int) -> int:
    """-1 for a node that is not there."""
    return table[_place(table, ids, node)] - 1


@Kernel
def intern(table: Int32s, ids: Ids, nodes: int, terms: Ids, slots: Int32s) -> int:
    """Find each term's slot, adding the new ones. Gives the number of nodes."""
    for i in range(len(terms)):
        place = _place(table, ids, terms[i])
        if not table[place]:
            ids[nodes] = terms[i]
            nodes += 1
            table[place] = nodes
        slots[i] = table[place] - 1
    return nodes


def _place(table: Int32s, ids: Ids, node: int) -> int:
    """Where the table holds the node's slot plus one, or the 0 that would be its place."""
    mask = len(table) - 1
    place = ((node >> 8) + (node & KIND_MASK) * 1021) & mask
    while table[place] and ids[table[place] - 1] != node:
        place = (place + 1) & mask
    return place
