"""The Neo4j store: its connection and transactions, and its reads. Queries are in cypher/store/."""

import logging
import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from datetime import UTC, datetime
from functools import cached_property
from itertools import chain
from typing import Any, TypeVar
from urllib.parse import urlsplit

import neo4j
import numpy as np
import orjson
from neo4j import exceptions

from tagrec.errors import StoreError
from tagrec.graph import neo4j_rows as rows
from tagrec.graph.cypher import query
from tagrec.graph.kinds import Ids, Kind
from tagrec.graph.store import (
    FORMAT_VERSION,
    Dump,
    Edges,
    Node,
    Record,
    Selection,
    State,
    Transaction,
    View,
    check_format,
)

T = TypeVar("T")

_READS_WITHOUT_LOCK = 3
_ROWS_AT_ONCE = 20_000
_UNREACHABLE = (exceptions.ServiceUnavailable, exceptions.SessionExpired)

# Without a handler, Python would print the driver's retries ahead of our one-line error.
logging.getLogger("neo4j").addHandler(logging.NullHandler())


class _StaleError(Exception):
    """Someone wrote to the store after we last looked."""


class Neo4jStore:
    batch_size = 500

    def __init__(self, address: str) -> None:
        if "@" in address:
            raise StoreError("Give the user and password in NEO4J_USERNAME and NEO4J_PASSWORD.")
        self.address = address
        self._database = os.environ.get("NEO4J_DATABASE", "neo4j")
        self._known = (State(version=-1), -1)  # the last state seen, and its settings' version
        password = os.environ.get("NEO4J_PASSWORD")
        with self._explained():
            self._driver = neo4j.GraphDatabase.driver(
                address,
                auth=(os.environ.get("NEO4J_USERNAME", "neo4j"), password) if password else None,
                connection_timeout=10,
                notifications_min_severity="OFF",
                telemetry_disabled=True,
            )
            try:
                self._prepare()
            except BaseException:
                self._driver.close()
                raise

    def read(self, work: Callable[[View], T]) -> T:
        """Each query is one round trip. If a write comes between them, the work starts again."""
        with self._explained(), self._session() as session:
            for attempt in range(_READS_WITHOUT_LOCK):
                try:
                    if attempt:
                        self._look(session)
                    view = _Queries(session, self._known[0])
                    try:
                        return work(view)
                    finally:
                        if not view.is_confirmed and self._look(session) != view.state:
                            raise _StaleError
                except (_StaleError, *_UNREACHABLE):
                    continue
            return session.execute_write(lambda tx: work(self._locked(tx, step=0)))

    def write(self, work: Callable[[Transaction], T]) -> T:
        """The work reads what is stored under the lock, so a retry never counts a post twice."""

        def transact(tx: neo4j.ManagedTransaction) -> tuple[T, tuple[State, int]]:
            return work(self._locked(tx, step=1)), self._fetch_state(tx)

        with self._explained(), self._session() as session:
            try:
                result, self._known = session.execute_write(transact)
            except exceptions.IncompleteCommit:
                result, self._known = session.execute_write(transact)
            return result

    def settle(self, *, thoroughly: bool = False) -> None:
        """Neo4j's graph is always up to date."""

    def close(self) -> None:
        self._driver.close()

    @cached_property
    def browser_url(self) -> str:
        """NEO4J_BROWSER_URL, or else the address that the server gives out for its Browser."""
        if chosen := os.environ.get("NEO4J_BROWSER_URL"):
            return chosen
        with self._explained(), self._session() as session:
            return f"http://{session.run(query('browser_address')).value()[0]}/browser/"

    def _prepare(self) -> None:
        with self._session() as session:
            if session.run(query("state"), settings_version=-1).data():
                self._look(session)
                return
            for statement in query("schema").split(";"):
                session.execute_write(lambda tx: tx.run(statement).consume())  # noqa: B023
            session.run(query("create_store"), format=FORMAT_VERSION).consume()
            self._look(session)

    def _session(self) -> neo4j.Session:
        return self._driver.session(database=self._database, fetch_size=-1)

    def _locked(self, tx: neo4j.ManagedTransaction, step: int) -> "_Queries":
        tx.run(query("lock"), step=step)
        return _Queries(tx, self._fetch_state(tx)[0])

    def _look(self, session: neo4j.Session) -> State:
        known = self._known = self._fetch_state(session)
        return known[0]

    def _fetch_state(self, runner: neo4j.Session | neo4j.ManagedTransaction) -> tuple[State, int]:
        state, settings_version = self._known
        found = runner.run(query("state"), settings_version=settings_version).single()
        if found is None:
            raise StoreError(f"The collection in {self.address} was deleted. Start tagrec again.")
        check_format(found["format"], self.address)
        settings = state.settings
        if found["settings"] is not None:
            settings = {name: orjson.loads(value) for name, value in found["settings"]}
        latest = None if found["latest"] is None else datetime.fromtimestamp(found["latest"], UTC)
        state = State(found["version"], found["posts"], found["tagged"], latest, settings)
        return state, found["settings_version"]

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except exceptions.AuthError as error:
            raise StoreError(
                f"Neo4j at {self.address} refused the password."
                " Set NEO4J_USERNAME and NEO4J_PASSWORD."
            ) from error
        except _UNREACHABLE as error:
            raise StoreError(
                f"Cannot reach Neo4j at {urlsplit(self.address).netloc}."
                " Check the address, or start one with `tagrec neo4j`."
            ) from error
        except (exceptions.Neo4jError, exceptions.DriverError) as error:
            reason = (getattr(error, "message", None) or str(error)).partition("\n")[0]
            raise StoreError(f"Neo4j at {self.address} failed: {reason}") from error


class _Queries:
    """Both the View and the Transaction."""

    def __init__(self, runner: neo4j.Session | neo4j.ManagedTransaction, state: State) -> None:
        self._runner = runner
        self._names: dict[int, str] = {}
        self.state = state
        self.is_confirmed = False  # whether the last reply showed that `state` still holds

    def _run(self, text: str, **parameters: Any) -> list[neo4j.Record]:
        self.is_confirmed = False
        return list(self._runner.run(text, parameters))

    def traverse(self, sources: Ids, limit: int) -> Edges:
        asked, places = np.unique(sources, return_inverse=True)
        reply = self._run(query("traverse"), limit=limit, **rows.starts(asked))
        if not reply or reply[0]["version"] != self.state.version:
            raise _StaleError
        self.is_confirmed = True
        ids, counts, degrees, names, targets, weights = zip(
            *reply[0]["found"], (-1, 0, 0, "", [], [])
        )
        self._names.update(dict.fromkeys(asked.tolist(), "") | dict(zip(ids, names, strict=True)))
        # Sources that were not found take the empty row that ends the columns.
        row = np.full(len(asked), -1)
        row[np.searchsorted(asked, np.array(ids[:-1], np.int64))] = np.arange(len(ids) - 1)
        row = row[places]
        bounds = np.cumsum([0, *map(len, targets)])
        target_ids, slots = np.unique(np.fromiter(chain(*targets), np.int64), return_inverse=True)
        return Edges(
            np.array(counts, np.int32)[row],
            np.array(degrees, np.int32)[row],
            bounds[:-1][row],
            bounds[1:][row],
            slots.astype(np.int32),
            np.fromiter(chain(*weights), np.int32),
            target_ids,
        )

    def names(self, nodes: Sequence[int]) -> list[str]:
        if missing := [node for node in nodes if node not in self._names]:
            self.traverse(np.array(missing, np.int64), 0)
        return [self._names[node] or "" for node in nodes]

    def records(self, ids: Sequence[str]) -> dict[str, Record]:
        records = map(rows.record, self._run(query("get_posts"), ids=list(ids)))
        return {record.post.id: record for record in records}

    def select(self, selection: Selection) -> list[Record]:
        bounds = {"above": 0, "below": 2**62}
        if selection.after is not None:
            bounds["below" if selection.newest_first else "above"] = selection.after
        text = query("select_posts").replace("DIRECTION", "DESC" if selection.newest_first else "")
        return [*map(rows.record, self._run(text, **vars(selection), **bounds))]

    def nodes(self, kind: Kind) -> list[Node]:
        return [Node(*row) for row in self._run(query("list_nodes"), label=rows.LABELS[kind])]

    def words_of(self, tag: int, limit: int) -> dict[int, int]:
        return {row[0]: row[1] for row in self._run(query("words_of_tag"), tag=tag, limit=limit)}

    def sizes(self) -> dict[str, int]:
        return self._run(query("sizes"))[0].data()

    def dump(self) -> Dump:
        return rows.dump(self._run(query("dump")))

    def replace(self, old: Sequence[Record], new: Sequence[Record]) -> None:
        change = rows.GraphChange(old, new)
        self._in_batches(query("count_nodes"), change.nodes)
        for edge_type, edges in change.edges.items():
            self._in_batches(query("count_edges").replace("EDGE_TYPE", edge_type), edges)
        self._in_batches(query("count_spellings"), change.spellings)
        self._run(
            query("replace_posts"),
            old=[record.post.id for record in old],
            new=[*map(rows.post, new)],
            tagged=change.tagged,
        )
        self._in_batches(query("delete_unused_nodes"), change.lessened)

    def amend(self, records: Sequence[Record]) -> None:
        self._in_batches(query("amend_posts"), [rows.post(record)["fields"] for record in records])

    def configure(self, name: str, value: Any) -> None:
        stored = None if value is None else orjson.dumps(value).decode()
        self._run(query("configure"), name=name, value=stored)

    def _in_batches(self, text: str, all_rows: Sequence[Any]) -> None:
        for start in range(0, len(all_rows), _ROWS_AT_ONCE):
            self._run(text, rows=all_rows[start : start + _ROWS_AT_ONCE])
