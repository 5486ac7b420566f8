"""The embedded store's reads."""

import sqlite3
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, Self, TypeVar

import numpy as np
import orjson

from tagrec.analysis.kinds import Ids, Kind
from tagrec.graph.counts import Counts
from tagrec.graph.embedded import file
from tagrec.graph.embedded.catalog import LAST_POSITION, Collection
from tagrec.graph.embedded.connection import Connection, LastState
from tagrec.graph.embedded.on_demand import OnDemand, TooMuchError
from tagrec.graph.embedded.replica import Replica, SharedReplica
from tagrec.graph.embedded.rows import RECORD, verified
from tagrec.graph.store import Dump, Edges, Node, Record, Selection, StaleError

T = TypeVar("T")

# A process that asks the graph more than one command would is better off loading all of it.
_ASKS_ON_DEMAND, _MOST_SOURCES_ON_DEMAND = 20, 10_000
# A small collection is mostly backlog, all of which each question on demand would go through.
_READS_OF_A_BUSY_PROCESS, _SMALL_COLLECTION = 200, 2_000


class Shared:
    """What a process remembers of a collection, for all its readers."""

    def __init__(self, reads_before: int = 0) -> None:
        self.is_in_busy_process = reads_before > _READS_OF_A_BUSY_PROCESS
        self.last_state = LastState()
        self.replica = SharedReplica()
        self.names: tuple[int, dict[int, str]] = -1, {}  # with their version
        self.asks = 0
        self.newest_version = -1


class Reader(Connection):
    _begin = "BEGIN"
    _shared: Shared  # while a read lasts
    may_start_again = True

    def __init__(self, path: Path, sql: sqlite3.Connection, stamp: file.Stamp | None) -> None:
        super().__init__(path, sql)
        self._stamp = stamp
        self._replica: Replica | None = None
        self._on_demand: OnDemand | None = None

    def run(self, collection: Collection, shared: Shared, work: Callable[[Self], T]) -> T:
        self._shared, self._replica, self._on_demand = shared, None, None
        try:
            return self._run(collection, shared.last_state, work)
        finally:
            replica, self._replica, self._on_demand = self._replica, None, None
            if replica:
                replica.users.discard(self)
            del self._shared

    @property
    def is_stale(self) -> bool:
        return bool(self._stamp) and self._stamp != file.stamp_of(self._path)

    @property
    def counts(self) -> Counts:
        """The whole graph."""
        if not self._replica:
            self._replica = self._shared.replica.borrow_or_make(self, self.state.version)
        return self._replica.counts(self.sql, self.collection, self._path)

    def confirm(self) -> None:
        if self.may_start_again and self.state.version < self._shared.newest_version:
            raise StaleError

    def traverse(self, sources: Ids, limit: int) -> Edges:
        if len(sources) > _MOST_SOURCES_ON_DEMAND:
            return self.counts.traverse(sources, limit)
        return self._ask(lambda graph: graph.traverse(sources, limit))

    def names(self, nodes: Sequence[int]) -> list[str]:
        version, names = self._shared.names
        if version != self.state.version:
            _, names = self._shared.names = self.state.version, {}
        if missing := [node for node in nodes if node not in names]:
            # The last row of a node wins: its most used spelling, and of those the first.
            rows = self.sql.execute(
                "SELECT node, spelling, checksum FROM spellings"
                " WHERE collection = ? AND node IN (SELECT value FROM json_each(?))"
                " ORDER BY node, uses, spelling DESC",
                [self.collection.number, orjson.dumps(missing).decode()],
            ).fetchall()
            with file.decoding(self._path):
                # All at once, since other threads must not find a node's lesser spelling.
                names |= {
                    node: verified(str.encode(spelling), expected).decode()
                    for node, spelling, expected in rows
                }
        return [names.get(node, "") for node in nodes]

    def select(self, selection: Selection) -> list[Record]:
        order = "DESC" if selection.newest_first else "ASC"
        selected, parameters = _selected(selection, self.collection)
        query = f"{RECORD} {selected} ORDER BY place {order} LIMIT ?"
        return self._decoded(self.sql.execute(query, [*parameters, selection.limit]).fetchall())

    def count(self, selection: Selection) -> int:
        selected, parameters = _selected(selection, self.collection)
        return int(self.sql.execute(f"SELECT count(*) FROM {selected}", parameters).fetchone()[0])

    def nodes(self, kind: Kind) -> list[Node]:
        ids, counts = self._ask(lambda graph: graph.nodes_of(kind), needs_edges=False)
        return [*map(Node, ids.tolist(), self.names(ids.tolist()), counts.tolist())]

    def words_of(self, tag: int, limit: int) -> dict[int, int]:
        words, _ = self.counts.nodes_of(Kind.WORD)
        weights = self.counts.weights_into(tag, words)
        strongest = np.lexsort((words, weights))[::-1][: min(limit, np.count_nonzero(weights))]
        return dict(zip(words[strongest].tolist(), weights[strongest].tolist(), strict=True))

    def sizes(self) -> dict[str, int]:
        def of(graph: Counts | OnDemand) -> dict[str, int]:
            edges = graph.edge_count()
            tags, words = (len(graph.nodes_of(kind)[0]) for kind in (Kind.TAG, Kind.WORD))
            return {"tags": tags, "words": words, "edges": edges}

        return self._ask(of)

    def dump(self) -> Dump:
        return self.counts.dump()

    def _refresh(self, last: LastState) -> None:
        super()._refresh(last)
        self._shared.newest_version = max(self._shared.newest_version, self.state.version)

    def _ask(self, question: Callable[[Counts | OnDemand], T], needs_edges: bool = True) -> T:
        if self._answers_on_demand(needs_edges):
            # Loading the whole graph mends damage, or says what it is.
            with suppress(TooMuchError, *file.UNDECODABLE):
                self._on_demand = self._on_demand or OnDemand(self.sql, self.collection)
                return question(self._on_demand)
        return question(self.counts)

    def _answers_on_demand(self, needs_edges: bool) -> bool:
        """At first, and later if a long read keeps the graph in memory at an earlier version."""
        if self._replica:
            return False
        shared = self._shared
        if not shared.replica.newest:
            shared.asks += 1
            is_cheap_to_load = shared.is_in_busy_process and self.state.tagged <= _SMALL_COLLECTION
            return shared.asks <= _ASKS_ON_DEMAND and not (needs_edges and is_cheap_to_load)
        if not self._on_demand:
            self._replica = shared.replica.borrow(self, self.state.version)
        return not self._replica


def _selected(selection: Selection, collection: Collection) -> tuple[str, list[Any]]:
    """What follows FROM, and its parameters."""
    first, last = collection.places
    if selection.after is not None:
        after = collection.place(max(0, min(selection.after, LAST_POSITION)))
        first, last = (first, after) if selection.newest_first else (after, last)
    conditions = [
        ("place > ?", first),
        ("place < ?", last),
        ("tag = ?", selection.tag),
        ("lookup = ?", selection.lookup),
        ("(length(terms) > 0) = ?", selection.tagged),
        ("instr(id, ?) = 1", selection.id_prefix or None),
        ("(notes IS NOT NULL) = ?", selection.noted or None),
        *[("instr(terms, ?)", term.to_bytes(8, "little")) for term in selection.terms],
        *[("mentions(post, ?)", text) for text in selection.containing],
    ]
    clauses = [clause for clause, value in conditions if value is not None]
    indexes = {"taggings": selection.tag, "lookups": selection.lookup}
    start, *joined = *(index for index, value in indexes.items() if value is not None), "posts"
    tables = start + "".join(f" CROSS JOIN {table} USING (place)" for table in joined)  # in order
    parameters = [value for _, value in conditions if value is not None]
    return f"{tables} WHERE {' AND '.join(clauses)}", parameters


def add_functions(sql: sqlite3.Connection) -> None:
    """Those that a reader's queries call."""
    sql.create_function("mentions", 2, _mentions, deterministic=True)


def _mentions(stored: bytes, text: str) -> bool:
    post = orjson.loads(stored)
    return text.lower() in f"{post.get('title', '')}\n{post.get('url', '')}".lower()
