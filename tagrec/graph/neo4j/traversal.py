"""Fetches the sources that a read asks for, unless an earlier read of the same moment has."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, TypeVar

import numpy as np

from tagrec.analysis.kinds import KIND_MASK, Kind
from tagrec.graph.neo4j import relationships, rows
from tagrec.graph.neo4j.moments import Moment
from tagrec.graph.neo4j.rewriting import LEAST_HELD
from tagrec.graph.neo4j.rows import Rows
from tagrec.graph.store import Edges

Kept = TypeVar("Kept", bytes, str)

_REMEMBERED_BYTES = 16_000_000
_SOURCE_BYTES = 150  # what Python spends on one, besides its row
_TAG, _WORD = Kind.TAG.value, Kind.WORD.value


@dataclass
class Fetched:
    """Every source is kept in the form of a row."""

    commits: int
    rows: dict[int, bytes] = field(default_factory=dict)
    names: dict[int, str] = field(default_factory=dict)
    followed: dict[int, dict[int, bytes]] = field(default_factory=lambda: defaultdict(dict))


class Memory:
    """What has been fetched at each collection's last moment, within one bound for them all."""

    def __init__(self) -> None:
        self._by_space: dict[int, Fetched] = {}
        self._bytes = 0

    def of(self, moment: Moment) -> Fetched:
        fetched = self._by_space.get(moment.place.space)
        if not fetched or fetched.commits != moment.commits:
            fetched = self._by_space[moment.place.space] = Fetched(moment.commits)
        return fetched

    def keep(self, known: dict[int, Kept], found: Mapping[int, Kept]) -> None:
        """Past the bound, later reads start afresh. Those under way keep what they have."""
        known.update(found)
        self._bytes += len(found) * _SOURCE_BYTES + sum(map(len, found.values()))
        if self._bytes > _REMEMBERED_BYTES:
            self._by_space, self._bytes = {}, 0


class Traversal:
    def __init__(self, known: Fetched, memory: Memory, ask: Callable[..., Sequence[Any]]) -> None:
        """`ask` runs a file, and gives its reply only if no commit has begun since the moment."""
        self._memory, self._ask = memory, ask
        self._known = known  # Other threads add to it too.

    def names(self, nodes: Sequence[int]) -> list[str]:
        names = self._known.names
        if missing := [n for n in nodes if n not in names and n & KIND_MASK in (_TAG, _WORD)]:
            self._fetch([], missing)
        return [names.get(node, "") for node in nodes]

    def edges(self, sources: list[int], limit: int, followed_kinds: set[Kind]) -> Edges:
        """Those of some kinds come from their relationships, and the rest from their rows."""
        known, followed = self._known.rows, self._known.followed[limit]
        to_follow = {source for source in sources if source & KIND_MASK in followed_kinds}
        if missing := [source for source in to_follow if source not in followed]:
            self._follow(missing, limit)
        if missing := [source for source in {*sources} - to_follow if source not in known]:
            tags = [source for source in missing if source & KIND_MASK == _TAG]
            self._fetch([source for source in missing if source & KIND_MASK != _TAG], tags)
        if limit > LEAST_HELD:
            self._complete([*{*sources} - to_follow], limit)
        found = [followed[each] if each in to_follow else known[each] for each in sources]
        return Rows(found).as_traversed(limit)

    def _fetch(self, sources: list[int], nodes: list[int]) -> None:
        ids, data, named = self._ask("traverse", rows=sources, nodes=nodes)
        found = dict.fromkeys(sources, rows.ABSENT) | dict(zip(ids, data, strict=True))
        found |= {node: rows.ABSENT for node in nodes if node & KIND_MASK == _TAG}
        found |= {node: rows.row_of(count) for node, count, _ in named if node & KIND_MASK == _TAG}
        names = dict.fromkeys(nodes, "") | {node: name or "" for node, _, name in named}
        self._memory.keep(self._known.names, names)
        self._memory.keep(self._known.rows, found)

    def _follow(self, sources: list[int], limit: int) -> None:
        (reply,) = self._ask("follow", limit=limit, **relationships.starts(sources))
        found = {source: rows.row_of(*rest) for source, *rest in reply}
        self._memory.keep(self._known.followed[limit], dict.fromkeys(sources, rows.ABSENT) | found)

    def _complete(self, sources: list[int], limit: int) -> None:
        """Read the parts of the split rows that hold fewer edges than are wanted."""
        found = Rows([self._known.rows[source] for source in sources])
        if (is_short := found.held < np.minimum(found.degrees, limit)).any():
            short = np.array(sources)[is_short]
            owners, parts = rows.all_parts(short, found.parts[is_short])
            ids, data, _ = self._ask("traverse", rows=parts.tolist(), nodes=[])
            stored = dict(zip(ids, data, strict=True))
            edges = rows.edges_of_parts([stored.get(part, b"") for part in parts.tolist()], owners)
            headers = found.counts[is_short], found.degrees[is_short], found.parts[is_short]
            whole = rows.rows_of(*headers, edges.strongest_first())
            self._memory.keep(self._known.rows, dict(zip(short.tolist(), whole, strict=True)))
