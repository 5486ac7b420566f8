"""Works out the rows and parts that a change leaves, reading as few of the parts as it can."""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from tagrec.analysis.kinds import EDGE_TYPES, KIND_MASK, Ids
from tagrec.graph.arrays import places_in
from tagrec.graph.neo4j import rows
from tagrec.graph.neo4j.change import Change, summed
from tagrec.graph.neo4j.rows import EdgeList, Rows

# A split row holds this many of its strongest edges. Methods ask for up to 50, and the rest lets
# some of them fall back before every part must be read to find the next.
LEAST_HELD, MOST_HELD = 50, 72
_LONGEST_ROW = 96
_PART_EDGES, _FULLEST_PART = 32, 48  # on average: when a row is split, and before it is split anew

_IS_RELATIONSHIP = np.isin(np.arange(KIND_MASK + 1), [*EDGE_TYPES])


class Rewriting:
    def __init__(
        self,
        change: Change,
        stored: dict[int, bytes],
        fetch: Callable[[list[int]], Mapping[int, bytes]],
    ) -> None:
        """`stored` has all of the change's rows that exist, and any parts. `fetch` gets more."""
        self._change, self._stored, self._fetch = change, stored, fetch
        self._old = Rows([stored.get(source, rows.ABSENT) for source in change.ids.tolist()])
        self._held = self._old.edges()

    def parameters(self) -> dict[str, Any]:
        """For change_rows.cypher."""
        old, (ids, _, changes) = self._old, self._change
        most_edges = old.degrees + self._number(changes.where(changes.weights > 0))
        is_whole = (old.parts == 0) | (most_edges > old.parts * _FULLEST_PART)
        while True:
            read_parts, edges, degrees = self._changed(is_whole)
            strongest = self._strongest(edges, read_parts, is_whole)
            is_short = self._number(strongest) < np.minimum(degrees, LEAST_HELD)
            if not (is_short & ~is_whole).any():
                break
            is_whole |= is_short

        counts = old.counts + self._change.counts
        parts = np.where(is_whole, _parts_for(degrees), old.parts)
        ranks = np.arange(len(strongest.owners)) - strongest.owners.searchsorted(strongest.owners)
        held = strongest.where((ranks < MOST_HELD) | (parts == 0)[strongest.owners])
        packed = rows.rows_of(counts, degrees, parts, held)

        written = dict.fromkeys(read_parts.tolist(), b"") | _parts(ids, parts, edges)
        written |= dict(zip(ids.tolist(), packed, strict=True))
        written |= dict.fromkeys(ids[counts <= 0].tolist(), b"")
        split = dict(zip(ids[parts > 0].tolist(), parts[parts > 0].tolist(), strict=True))
        more_edges = (degrees - old.degrees)[~_IS_RELATIONSHIP[ids & KIND_MASK]].sum()
        return self._differences(written, split) | {"more_clue_edges": int(more_edges)}

    def _changed(self, is_whole: np.ndarray) -> tuple[Ids, EdgeList, Ids]:
        """The parts that were read, the new edges of those and of unsplit rows, and the degrees."""
        old, (ids, _, changes) = self._old, self._change
        split = changes.where(~is_whole[changes.owners])
        touched = rows.part_holding(ids[split.owners], old.parts[split.owners], split.targets)
        owners, parts = rows.all_parts(ids, old.parts * is_whole)
        parts, firsts = np.unique(np.concatenate([parts, touched]), return_index=True)
        owners, wanted = np.concatenate([owners, split.owners])[firsts], parts.tolist()
        if missing := [part for part in wanted if part not in self._stored]:
            self._stored |= dict.fromkeys(missing, b"") | dict(self._fetch(missing))
        before = EdgeList.joined(
            self._held.where(old.parts[self._held.owners] == 0),
            rows.edges_of_parts([self._stored[part] for part in wanted], owners),
        )
        after = summed(EdgeList.joined(before, changes))
        after = after.where(after.weights > 0)
        unread = np.where(is_whole, 0, old.degrees - self._number(before))
        return parts, after, unread + self._number(after)

    def _strongest(self, edges: EdgeList, read_parts: Ids, is_whole: np.ndarray) -> EdgeList:
        """Of each row, the edges whose ranks are known.

        No edge in an unread part has changed. So one that the row did not hold is still weaker than
        the weakest that it did, and all that is at least as strong as that one is known.
        """
        old, held = self._old, self._held
        last = old.held.cumsum()[edges.owners] - 1
        # An empty row has no weakest edge, but it is whole.
        weight, target = np.append(held.weights, 0)[last], np.append(held.targets, 0)[last]
        is_above = (edges.weights > weight) | (edges.weights == weight) & (edges.targets >= target)
        held = held.where(~is_whole[held.owners])
        sources, parts = self._change.ids[held.owners], old.parts[held.owners]
        is_unread = places_in(read_parts, rows.part_holding(sources, parts, held.targets)) < 0
        known = edges.where(is_above | is_whole[edges.owners]), held.where(is_unread)
        return EdgeList.joined(*known).strongest_first()

    def _number(self, edges: EdgeList) -> Ids:
        return np.bincount(edges.owners, minlength=len(self._change.ids))

    def _differences(self, written: dict[int, bytes], split: dict[int, int]) -> dict[str, Any]:
        new, changed, spent = list[Any](), list[Any](), list[int]()
        for node, data in written.items():
            if data == (before := self._stored.get(node, b"")):
                continue
            if data:
                (changed if before else new).append((node, data, split.get(node)))
            else:
                spent.append(node)
        return {"new_rows": new, "changed_rows": changed, "spent_rows": spent}


def _parts_for(degrees: Ids) -> Ids:
    return np.where(degrees > _LONGEST_ROW, -(-degrees // _PART_EDGES), 0)


def _parts(ids: Ids, parts: Ids, edges: EdgeList) -> dict[int, bytes]:
    split = edges.where(parts[edges.owners] > 0)
    homes = rows.part_holding(ids[split.owners], parts[split.owners], split.targets)
    part_ids, owners = np.unique(homes, return_inverse=True)
    by_part = split._replace(owners=owners).where(np.argsort(owners, kind="stable"))
    return dict(zip(part_ids.tolist(), by_part.packed(len(part_ids)), strict=True))
