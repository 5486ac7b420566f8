"""The embedded store's reads."""

import sqlite3
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, Self, TypeVar

import numpy as np
import orjson

from tagrec.analysis.kinds import Ids, Kind
from tagrec.errors import TagrecError
from tagrec.graph.counts import Counts
from tagrec.graph.embedded import file, snapshot
from tagrec.graph.embedded.connection import Connection
from tagrec.graph.embedded.rows import RECORD, verified
from tagrec.graph.store import Dump, Edges, Node, Record, Selection

T = TypeVar("T")


class Reader(Connection):
    _begin = "BEGIN"

    def __init__(self, path: Path) -> None:
        sql, self._stamp = file.connect_to_read(path)
        super().__init__(path, sql)

    def run(self, work: Callable[[Self], T]) -> T:
        """With no locks, neither a result nor an error stands if the file changed meanwhile."""
        with self.lock:
            while self._stamp and not self._is_running:
                try:
                    if not self._is_stale():
                        result = super().run(work)
                        if not self._is_stale():
                            return result
                except (TagrecError, sqlite3.DatabaseError):
                    if not self._is_stale():
                        raise
                sql, stamp = file.connect_to_read(self._path)
                self.sql.close()
                self._use(sql)
                self._stamp = stamp
            return super().run(work)

    def _is_stale(self) -> bool:
        return self._stamp != file.stamp_of(self._path)

    def _use(self, sql: sqlite3.Connection) -> None:
        super()._use(sql)
        sql.create_function("mentions", 2, _mentions, deterministic=True)
        self.replica = snapshot.Replica()
        self._names: dict[int, str] = {}
        self._names_version = -1

    @property
    def counts(self) -> Counts:
        if self.replica.version != self.state.version:
            with file.decoding(self._path):
                self.replica.catch_up(self.sql)
        return self.replica.counts

    def traverse(self, sources: Ids, limit: int) -> Edges:
        return self.counts.traverse(sources, limit)

    def names(self, nodes: Sequence[int]) -> list[str]:
        if self._names_version != self.state.version:
            self._names, self._names_version = {}, self.state.version
        names = self._names
        if missing := [node for node in nodes if node not in names]:
            # The last row of a node wins: its most used spelling, and of those the first.
            rows = self.sql.execute(
                "SELECT node, spelling, checksum FROM spellings"
                " WHERE node IN (SELECT value FROM json_each(?))"
                " ORDER BY node, uses, spelling DESC",
                [orjson.dumps(missing).decode()],
            ).fetchall()
            with file.decoding(self._path):
                for node, spelling, expected in rows:
                    names[node] = verified(str.encode(spelling), expected).decode()
        return [names.get(node, "") for node in nodes]

    def select(self, selection: Selection) -> list[Record]:
        order = "DESC" if selection.newest_first else "ASC"
        selected, parameters = _selected(selection)
        query = f"{RECORD} {selected} ORDER BY position {order} LIMIT ?"
        return self._decoded(self.sql.execute(query, [*parameters, selection.limit]).fetchall())

    def count(self, selection: Selection) -> int:
        selected, parameters = _selected(selection)
        return int(self.sql.execute(f"SELECT count(*) FROM {selected}", parameters).fetchone()[0])

    def nodes(self, kind: Kind) -> list[Node]:
        ids = self.counts.ids(kind)
        counts = self.traverse(ids, 0).counts
        return [*map(Node, ids.tolist(), self.names(ids.tolist()), counts.tolist())]

    def words_of(self, tag: int, limit: int) -> dict[int, int]:
        words = self.counts.ids(Kind.WORD)
        weights = self.counts.weights_into(tag, words)
        strongest = np.lexsort((words, weights))[::-1][: min(limit, np.count_nonzero(weights))]
        return dict(zip(words[strongest].tolist(), weights[strongest].tolist(), strict=True))

    def sizes(self) -> dict[str, int]:
        tags, words = (len(self.counts.ids(kind)) for kind in (Kind.TAG, Kind.WORD))
        return {"tags": tags, "words": words, "edges": self.counts.edge_count()}

    def dump(self) -> Dump:
        return self.counts.dump()


def _selected(selection: Selection) -> tuple[str, list[Any]]:
    """What follows FROM, and its parameters."""
    conditions = [
        ("tag = ?", selection.tag),
        ("lookup = ?", selection.lookup),
        ("(length(terms) > 0) = ?", selection.tagged),
        ("instr(id, ?) = 1", selection.id_prefix or None),
        ("(notes IS NOT NULL) = ?", selection.noted or None),
        (f"position {'<' if selection.newest_first else '>'} ?", selection.after),
        *[("instr(terms, ?)", term.to_bytes(8, "little")) for term in selection.terms],
        *[("mentions(post, ?)", text) for text in selection.containing],
    ]
    clauses = [clause for clause, value in conditions if value is not None]
    indexes = {"taggings": selection.tag, "lookups": selection.lookup}
    first, *joined = *(index for index, value in indexes.items() if value is not None), "posts"
    tables = first + "".join(f" JOIN {table} USING (position)" for table in joined)
    parameters = [value for _, value in conditions if value is not None]
    return f"{tables} WHERE {' AND '.join(clauses) or 1}", parameters


def _mentions(stored: bytes, text: str) -> bool:
    post = orjson.loads(stored)
    return text.lower() in f"{post.get('title', '')}\n{post.get('url', '')}".lower()
