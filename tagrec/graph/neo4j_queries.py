"""The Neo4j store's reads and writes. Each runs a file in cypher/store/."""

from collections.abc import Sequence
from datetime import UTC, datetime
from typing import Any, NamedTuple

import neo4j
import numpy as np
import orjson

from tagrec.graph import neo4j_rows as rows
from tagrec.graph.cypher import query
from tagrec.graph.kinds import Ids, Kind
from tagrec.graph.store import Dump, Edges, Node, Record, Selection, State, count_tagged

Runner = neo4j.Session | neo4j.ManagedTransaction

_ROWS_AT_ONCE = 50_000


class StaleError(Exception):
    """A commit has begun since the moment that a read started from."""


class Moment(NamedTuple):
    """The store as it was seen between two commits."""

    state: State = State()
    settings_version: int = -1
    commits: int = -1  # how many had begun

    def updated(self, found: neo4j.Record) -> "Moment":
        settings = self.state.settings
        if found["settings"] is not None:
            settings = {name: orjson.loads(value) for name, value in found["settings"]}
        latest = None if found["latest"] is None else datetime.fromtimestamp(found["latest"], UTC)
        state = State(found["version"], found["posts"], found["tagged"], latest, settings)
        return Moment(state, found["settings_version"], found["commits"])


def run(runner: Runner, file: str, seconds: int = 0, /, **given: Any) -> list[neo4j.Record]:
    """Planning takes far longer than running, so each query is planned just once.

    Neo4j would plan it anew as the graph grows, and for each type and size of its parameters.
    Hints make the first plan the right one, and the parameters travel as one map.
    """
    text = f"CYPHER replan=skip\n{query(file)}"
    limited: Any = neo4j.Query(text, timeout=seconds) if seconds else text
    return list(runner.run(limited, {"given": given}))


class Queries:
    """Both the View and the Transaction."""

    def __init__(self, runner: Runner, moment: Moment) -> None:
        self._runner = runner
        self._traversed: dict[int, dict[int, rows.Source]] = {}  # by limit, then by id
        self._is_confirmed = False
        self.moment = moment
        self.state = moment.state
        self.has_written = False

    def confirm(self) -> None:
        """Raise StaleError if a commit has begun. A traversal's reply has already told."""
        if not self._is_confirmed:
            self._check(self._run("commits_begun"))

    def traverse(self, sources: Ids, limit: int) -> Edges:
        asked, places = np.unique(sources, return_inverse=True)
        known, ids = self._traversed.setdefault(limit, {}), asked.tolist()
        if missing := [source for source in ids if source not in known]:
            reply = self._run("traverse", limit=limit, **rows.starts(np.array(missing, np.int64)))
            self._check(reply)
            known.update(dict.fromkeys(missing, rows.UNKNOWN))
            known.update((row[0], row) for row in reply[0]["found"])
        return rows.edges([known[source] for source in ids], places)

    def names(self, nodes: Sequence[int]) -> list[str]:
        seen = self._traversed.values()
        if missing := [node for node in nodes if not any(node in known for known in seen)]:
            self.traverse(np.array(missing, np.int64), 0)
        return [
            next(known[node][rows.NAME] or "" for known in seen if node in known) for node in nodes
        ]

    def records(self, ids: Sequence[str]) -> dict[str, Record]:
        records = map(rows.record, self._run("get_posts", ids=list(ids)))
        return {record.post.id: record for record in records}

    def select(self, selection: Selection) -> list[Record]:
        order, start = ("newest", 2**62) if selection.newest_first else ("oldest", 0)
        if selection.tag is not None:
            order += "_of_tag"
        after = {order: start if selection.after is None else selection.after}
        return [*map(rows.record, self._run("select_posts", **vars(selection) | {"after": after}))]

    def nodes(self, kind: Kind) -> list[Node]:
        return [Node(*row) for row in self._run("list_nodes", label=rows.LABELS[kind])]

    def words_of(self, tag: int, limit: int) -> dict[int, int]:
        return {row[0]: row[1] for row in self._run("words_of_tag", tag=tag, limit=limit)}

    def sizes(self) -> dict[str, int]:
        return self._run("sizes")[0].data()

    def dump(self) -> Dump:
        return rows.dump(self._run("dump"))

    def replace(self, old: Sequence[Record], new: Sequence[Record]) -> None:
        change = rows.GraphChange(old, new)
        for start in range(0, len(change.nodes), _ROWS_AT_ONCE):
            some = change.nodes[start : start + _ROWS_AT_ONCE]
            change.note_counted(self._write("count_nodes", rows=some)[0][0])
        for given in change.edges_to_look_up(_ROWS_AT_ONCE):
            change.note_found(self._write("reweigh_edges", **given)[0][0])
        for given in change.edges_to_create(_ROWS_AT_ONCE):
            self._write("create_edges", **given)
        self._write(
            "replace_posts",
            old=[record.post.id for record in old],
            new=[*map(rows.post, new)],
            tagged=count_tagged(new) - count_tagged(old),
            unused=change.unused_nodes(),
        )

    def amend(self, records: Sequence[Record]) -> None:
        self._write("amend_posts", rows=[*map(rows.amendable, records)])

    def configure(self, name: str, value: Any) -> None:
        stored = None if value is None else orjson.dumps(value).decode()
        self._write("configure", name=name, value=stored)

    def clear_counts(self) -> bool:
        return bool(self._write("clear_counts", limit=_ROWS_AT_ONCE)[0][0])

    def _run(self, file: str, /, **given: Any) -> list[neo4j.Record]:
        self._is_confirmed = False
        return run(self._runner, file, **given)

    def _write(self, file: str, /, **given: Any) -> list[neo4j.Record]:
        self.has_written = True
        return self._run(file, **given)

    def _check(self, reply: Sequence[neo4j.Record]) -> None:
        if not reply or reply[0][0] != self.moment.commits:
            raise StaleError
        self._is_confirmed = True
