"""The Neo4j store's reads and writes. Their queries are the files in cypher/store/."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from typing import Any

import neo4j
import numpy as np
import orjson

from tagrec.analysis.kinds import Ids, Kind
from tagrec.errors import StoreError
from tagrec.graph.neo4j import rows
from tagrec.graph.neo4j.cypher import query
from tagrec.graph.store import (
    FORMAT_VERSION,
    Dump,
    Edges,
    Node,
    Record,
    Selection,
    StaleError,
    State,
    check_format,
    count_tagged,
    horizon,
    latest_among,
)

Runner = neo4j.Session | neo4j.ManagedTransaction

WRITERS, COMMITS = "tagrec", "gate"  # the nodes whose locks hold these back

_ROWS_AT_ONCE = 50_000
_REMEMBERED_BYTES = 16_000_000
_SOURCE_BYTES, _EDGE_BYTES = 250, 12
_REPLACE = "change_graph change_spellings remove_lookups replace_posts state"


class Traversed:
    """The sources that the reads of one moment have fetched, which its later reads need not."""

    def __init__(self) -> None:
        self.by_limit: dict[int, dict[int, rows.Source]] = {}
        self._bytes = 0

    def grew(self, sources: int, edges: int) -> None:
        """Past the bound, later reads start afresh. Those under way keep what they have."""
        self._bytes += sources * _SOURCE_BYTES + edges * _EDGE_BYTES
        if self._bytes > _REMEMBERED_BYTES:
            self.by_limit, self._bytes = {}, 0


@dataclass(frozen=True)
class Moment:
    """A store as it was seen between two commits."""

    address: str
    state: State = field(default_factory=State)
    settings_version: int = -1
    commits: int = -1  # how many had begun
    format: int = FORMAT_VERSION
    traversed: Traversed = field(default_factory=Traversed)

    def look(
        self, runner: Runner, lock: str, files: str = "state", /, **given: Any
    ) -> tuple["Moment", list[Any]]:
        """Take a lock. Gives the moment under it, and the posts of any `ids` that are given."""
        given |= {"settings_version": self.settings_version, "horizon": horizon()}
        reply = run(runner, files, lock=lock, **given)
        if not reply:
            raise StoreError(f"The collection in {self.address} was deleted. Start tagrec again.")
        found = dict(reply[0].items())
        check_format(found["format"], self.address)
        settings = self.state.settings
        if found["settings"] is not None:
            settings = rows.values(found["settings"])
        latest = latest_among(found["last_times"])
        state = State(found["version"], found["posts"], found["tagged"], latest, settings)
        if (state, found["commits"]) == (self.state, self.commits):
            return self, found["records"]
        moment = Moment(
            self.address, state, found["settings_version"], found["commits"], found["format"]
        )
        return moment, found["records"]


def run(runner: Runner, files: str, seconds: int = 0, /, **given: Any) -> list[neo4j.Record]:
    """Run one file, or several as one query. Planning takes far longer, so it is done just once.

    Neo4j would plan a query anew as the graph grows, and for each type and size of its parameters.
    Hints make the first plan the right one, and the parameters travel as one map.
    """
    limited: Any = neo4j.Query(_text(files), timeout=seconds) if seconds else _text(files)
    return list(runner.run(limited, {"given": given}))


@cache
def _text(files: str) -> str:
    return "".join(["CYPHER replan=skip\n", *map(query, files.split())])


def _given(selection: Selection) -> dict[str, Any]:
    order, start = ("newest", 2**62) if selection.newest_first else ("oldest", 0)
    if selection.tag is not None:
        order += "_of_tag"
    elif selection.lookup is not None and not selection.newest_first:
        order += "_of_lookup"
    return vars(selection) | {"after": {order: selection.after or start}}


def _by_id(found: Sequence[Sequence[Any]]) -> dict[str, Record]:
    return {record.post.id: record for record in map(rows.record, found)}


class _Finder(ABC):
    @abstractmethod
    def _run(self, files: str, /, **given: Any) -> list[neo4j.Record]: ...

    def found_by(self, lookups: Sequence[int]) -> list[Record]:
        return [*map(rows.record, self._run("find_posts", lookups=list(lookups)))]

    def entries(self, names: Sequence[str]) -> dict[str, Any]:
        return rows.values(self._run("get_entries", names=list(names)))

    def entries_under(self, prefix: str, after: str = "", limit: int = 5_000) -> dict[str, Any]:
        bounds = {"after": after or prefix, "before": f"{prefix}\U0010ffff"}
        return rows.values(self._run("list_entries", limit=limit, **bounds))


class Reads(_Finder):
    """The View. What it gives stands only once `confirm` has passed."""

    def __init__(self, runner: Runner, moment: Moment) -> None:
        self._runner, self._moment = runner, moment
        self._traversed = moment.traversed.by_limit  # Other threads add to it too.
        self._is_confirmed = False
        self.state = moment.state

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
            known.update(found := rows.sources(missing, reply[0]["found"]))
            self._moment.traversed.grew(len(found), sum(len(s.targets) for s in found.values()))
        return rows.edges([known[source] for source in ids], places)

    def names(self, nodes: Sequence[int]) -> list[str]:
        names: dict[int, str] = {}
        for known in [*self._traversed.values()]:
            names |= {node: known[node].name for node in nodes if node in known}
        if missing := [node for node in nodes if node not in names]:
            self.traverse(np.array(missing, np.int64), 0)
            names |= {node: self._traversed[0][node].name for node in missing}
        return [names[node] for node in nodes]

    def records(self, ids: Sequence[str]) -> dict[str, Record]:
        return _by_id(self._run("get_posts", ids=list(ids)))

    def select(self, selection: Selection) -> list[Record]:
        return [*map(rows.record, self._run("select_posts list_selected", **_given(selection)))]

    def count(self, selection: Selection) -> int:
        return int(self._run("select_posts count_selected", **_given(selection))[0][0])

    def nodes(self, kind: Kind) -> list[Node]:
        return [Node(*row) for row in self._run("list_nodes", label=rows.LABELS[kind])]

    def words_of(self, tag: int, limit: int) -> dict[int, int]:
        return {row[0]: row[1] for row in self._run("words_of_tag", tag=tag, limit=limit)}

    def sizes(self) -> dict[str, int]:
        return self._run("sizes")[0].data()

    def dump(self) -> Dump:
        return rows.dump(self._run("dump"))

    def _run(self, files: str, /, **given: Any) -> list[neo4j.Record]:
        self._is_confirmed = False
        return run(self._runner, files, **given)

    def _check(self, reply: Sequence[neo4j.Record]) -> None:
        if not reply or reply[0][0] != self._moment.commits:
            raise StaleError
        self._is_confirmed = True


class Writes(_Finder):
    """The Transaction. Its first query takes the writers' lock, so until then `state` is a guess.

    If the guess was wrong, that query raises StaleError. Nothing has been written, the lock is
    held and `state` is right, so the work can start again.
    """

    def __init__(self, transaction: neo4j.ManagedTransaction, guess: Moment) -> None:
        self._transaction, self.before = transaction, guess
        self._after: Moment | None = None
        self._is_locked = self.has_written = False

    @property
    def state(self) -> State:
        return self.before.state

    def confirm(self) -> None:
        if not self._is_locked:
            self._lock([])

    def close_gate(self) -> Moment:
        """Hold readers back until the commit, and give the store as they will then find it."""
        return self._after or self.before.look(self._transaction, COMMITS)[0]

    def records(self, ids: Sequence[str]) -> dict[str, Record]:
        if self._is_locked:
            return _by_id(run(self._transaction, "get_posts", ids=list(ids)))
        return _by_id(self._lock(list(ids)))

    def replace(self, old: Sequence[Record], new: Sequence[Record]) -> None:
        """This is usually the last step of a write, so its query ends by closing the gate."""
        self._begin_change()
        self._after, _ = self.before.look(
            self._transaction,
            COMMITS,
            _REPLACE,
            **rows.graph_change(old, new),
            spellings=rows.spellings(old, new),
            old=[record.post.id for record in old],
            new=[*map(rows.post, new)],
            tagged=count_tagged(new) - count_tagged(old),
        )

    def amend(self, records: Sequence[Record]) -> None:
        ids = [record.post.id for record in records]
        self._write("remove_lookups amend_posts", old=ids, rows=[*map(rows.amendable, records)])

    def set_entries(self, values: Mapping[str, Any]) -> None:
        removed = [name for name, value in values.items() if value is None]
        kept = [(name, orjson.dumps(v).decode()) for name, v in values.items() if v is not None]
        self._write("set_entries", removed=removed, rows=kept)

    def configure(self, name: str, value: Any) -> None:
        stored = None if value is None else orjson.dumps(value).decode()
        self._write("configure", name=name, value=stored)

    def clear_counts(self) -> bool:
        return bool(self._write("clear_counts", limit=_ROWS_AT_ONCE)[0][0])

    def _lock(self, ids: list[str]) -> list[Any]:
        self._is_locked, guess = True, self.state
        self.before, found = self.before.look(self._transaction, WRITERS, ids=ids)
        if self.state != guess:
            raise StaleError
        return found

    def _begin_change(self) -> None:
        self.confirm()
        self.has_written, self._after = True, None

    def _run(self, files: str, /, **given: Any) -> list[neo4j.Record]:
        self.confirm()
        return run(self._transaction, files, **given)

    def _write(self, file: str, /, **given: Any) -> list[neo4j.Record]:
        self._begin_change()
        return run(self._transaction, file, **given)
