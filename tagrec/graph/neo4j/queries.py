"""The Neo4j store's reads and writes. Their queries are the files in cypher/store/."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from typing import Any

import neo4j
import orjson

from tagrec.analysis.kinds import EDGE_TYPES, KIND_MASK, Ids, Kind
from tagrec.graph import labels
from tagrec.graph.neo4j import dumping, moments, posts, relationships
from tagrec.graph.neo4j.change import Change, has_node
from tagrec.graph.neo4j.cypher import Runner
from tagrec.graph.neo4j.moments import COMMITS, WRITERS, Moment
from tagrec.graph.neo4j.rewriting import Rewriting
from tagrec.graph.neo4j.traversal import Memory, Traversal
from tagrec.graph.store import (
    Dump,
    Edges,
    Node,
    Record,
    Selection,
    StaleError,
    State,
    count_tagged,
    spelling_changes,
)

_REPLACE = "raise_version change_rows change_graph remove_lookups replace_posts state"
_FEW_TAGS = 16


def _given(selection: Selection) -> dict[str, Any]:
    order, start = ("newest", 2**62) if selection.newest_first else ("oldest", 0)
    if selection.tag is not None:
        order += "_of_tag"
    elif selection.lookup is not None and not selection.newest_first:
        order += "_of_lookup"
    return vars(selection) | {"after": {order: selection.after or start}}


def _by_id(found: Sequence[Sequence[Any]]) -> dict[str, Record]:
    return {record.post.id: record for record in map(posts.record, found)}


class _Finder(ABC):
    @abstractmethod
    def _run(self, files: str, /, **given: Any) -> list[neo4j.Record]: ...

    def found_by(self, lookups: Sequence[int]) -> list[Record]:
        return [*map(posts.record, self._run("find_posts", lookups=list(lookups)))]

    def entries(self, names: Sequence[str]) -> dict[str, Any]:
        return posts.values(self._run("get_entries", names=list(names)))

    def entries_under(self, prefix: str, after: str = "", limit: int = 5_000) -> dict[str, Any]:
        bounds = {"after": after or prefix, "before": f"{prefix}\U0010ffff"}
        return posts.values(self._run("list_entries", limit=limit, **bounds))


class Reads(_Finder):
    """The View. What it gives stands only once `confirm` has passed."""

    def __init__(self, runner: Runner, moment: Moment, memory: Memory) -> None:
        self._runner, self._moment = runner, moment
        self._memory, self._fetched = memory, memory.of(moment)
        self._followed = {Kind.WORD_WORDS}  # These have no rows.
        self._is_confirmed = False
        self.state = moment.state

    def confirm(self) -> None:
        """Raise StaleError if a commit has begun. A traversal's reply has already told."""
        if not self._is_confirmed:
            self._ask("commits_begun")

    def traverse(self, sources: Ids, limit: int) -> Edges:
        return self._traversal().edges(sources.tolist(), limit, self._followed)

    def follow_relationships(self) -> None:
        self._followed = {*EDGE_TYPES}

    def names(self, nodes: Sequence[int]) -> list[str]:
        return self._traversal().names(nodes)

    def records(self, ids: Sequence[str]) -> dict[str, Record]:
        return _by_id(self._run("get_posts", ids=list(ids)))

    def select(self, selection: Selection) -> list[Record]:
        return [*map(posts.record, self._run("select_posts list_selected", **_given(selection)))]

    def count(self, selection: Selection) -> int:
        return int(self._run("select_posts count_selected", **_given(selection))[0][0])

    def nodes(self, kind: Kind) -> list[Node]:
        return [Node(*row) for row in self._run("list_nodes", kind=kind.value)]

    def words_of(self, tag: int, limit: int) -> dict[int, int]:
        return {row[0]: row[1] for row in self._run("words_of_tag", tag=tag, limit=limit)}

    def sizes(self) -> dict[str, int]:
        return self._run("sizes")[0].data()

    def dump(self) -> Dump:
        ids, data = self._run("dump_rows")[0]
        return dumping.dump(dict(zip(ids, data, strict=True)), self._run("dump_nodes"))

    def _traversal(self) -> Traversal:
        return Traversal(self._fetched, self._memory, self._ask)

    def _run(self, files: str, /, **given: Any) -> list[neo4j.Record]:
        self._is_confirmed = False
        return self._moment.place.run(self._runner, files, **given)

    def _ask(self, file: str, /, **given: Any) -> Sequence[Any]:
        """For a query whose reply starts with the number of commits."""
        reply = self._run(file, **given)
        if not reply or reply[0][0] != self._moment.commits:
            raise StaleError
        self._is_confirmed = True
        return reply[0].values()[1:]


class Writes(_Finder):
    """The Transaction. Its first query takes the writers' lock, so until then `state` is a guess.

    If the guess was wrong, that query raises StaleError. Nothing has been written, the lock is
    held and `state` is right, so the work can start again.
    """

    def __init__(self, transaction: neo4j.ManagedTransaction, guess: Moment) -> None:
        self._transaction, self._place, self.before = transaction, guess.place, guess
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
            return _by_id(self._run("get_posts", ids=list(ids)))
        return _by_id(self._lock(list(ids)))

    def replace(self, old: Sequence[Record], new: Sequence[Record]) -> None:
        """This is usually the last step of a write, so its query ends by closing the gate."""
        self._begin_change()
        self._after, _ = self.before.look(
            self._transaction,
            COMMITS,
            _REPLACE,
            **self._graph_change(old, new),
            old=[record.post.id for record in old],
            new=[*map(posts.post, new)],
            tagged=count_tagged(new) - count_tagged(old),
            post_label=labels.post_label(self._place.collection),
        )

    def amend(self, records: Sequence[Record]) -> None:
        ids, rows = [record.post.id for record in records], [*map(posts.amendable, records)]
        self._write("remove_lookups amend_posts", old=ids, rows=rows)

    def set_entries(self, values: Mapping[str, Any]) -> None:
        kept = [(name, orjson.dumps(v).decode()) for name, v in values.items() if v is not None]
        self._write("set_entries", entry_names=[*values], entries=kept)

    def configure(self, name: str, value: Any) -> None:
        stored = None if value is None else orjson.dumps(value).decode()
        self._write("configure", name=name, value=stored)

    def clear_counts(self) -> bool:
        ((has_no_terms,),) = self._write("clear_terms", limit=moments.NODES_AT_ONCE)
        ((has_no_graph,),) = self._run("some_of_graph delete_some", limit=moments.NODES_AT_ONCE)
        return bool(has_no_terms and has_no_graph)

    def _graph_change(self, old: Sequence[Record], new: Sequence[Record]) -> dict[str, Any]:
        change = Change.of(old, new)
        of_rows, nodes = change.of_rows(), change.ids[has_node(change.ids)]
        # Asking for every row's part for every tag saves a round trip, but suits only a few tags.
        tags = nodes[nodes & KIND_MASK == Kind.TAG].tolist()
        targets = tags if len(tags) <= _FEW_TAGS else []
        stored, found = self._get_graph(of_rows.ids.tolist(), nodes.tolist(), targets)
        rewriting = Rewriting(of_rows, stored, lambda parts: self._get_graph(parts, [], [])[0])
        return rewriting.parameters() | relationships.parameters(
            change, spelling_changes(old, new), found, self._place
        )

    def _get_graph(
        self, rows: list[int], nodes: list[int], targets: list[int]
    ) -> tuple[dict[int, bytes], list[Any]]:
        ids, data, found = self._run("get_graph", rows=rows, nodes=nodes, targets=targets)[0]
        return dict(zip(ids, data, strict=True)), found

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
        return self._place.run(self._transaction, files, **given)

    def _write(self, files: str, /, **given: Any) -> list[neo4j.Record]:
        self._begin_change()
        return self._run(f"raise_version {files}", **given)
