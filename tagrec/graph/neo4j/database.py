"""What the collections of a database have in common: its schema, and the list of them."""

import re
from typing import Any

import neo4j

from tagrec.graph.names import DEFAULT_COLLECTION
from tagrec.graph.neo4j import moments, upgrade
from tagrec.graph.neo4j.cypher import query, run
from tagrec.graph.neo4j.moments import COMMITS, WRITERS, Moment, Place
from tagrec.graph.store import FORMAT_VERSION, check_format

_REGISTRY = "registry"
_SCHEMA_RULE = re.compile(r"^(\w+ (?:INDEX|CONSTRAINT) (\w+)[^;]*);", re.MULTILINE)


def prepare(session: neo4j.Session, default: Place) -> None:
    """Make whatever is missing, and finish whatever a crash has left undone."""
    online = {row[0] for row in run(session, "online_indexes")}
    if missing := {name: text for name, text in _rules("schema").items() if name not in online}:
        for text in missing.values():
            _apply(session, text)
        run(session, "await_indexes", names=[*missing])

    store, registry = _stores(session, default.given[WRITERS], _REGISTRY)
    if not store:
        make(session, default)
    check_format(store.get("format", FORMAT_VERSION), default.address)
    if is_old := upgrade.is_due(store):
        upgrade.begin(session, default)
    # 0.2.0 makes its indexes again whenever it is pointed at the database, even as it refuses it.
    for name, text in _rules("drop_schema", "upgrade").items():
        if name in online:
            _apply(session, text)
    if is_old:
        upgrade.finish(session, default)
    for space in registry.get("removed", ()):
        _sweep(session, space)


def find(session: neo4j.Session, address: str, collection: str) -> Place | None:
    (store,) = _stores(session, Place(address, collection).given[WRITERS])
    return Place(address, collection, store["space"]) if store else None


def sizes(session: neo4j.Session) -> dict[str, int]:
    return dict(sorted(map(tuple, run(session, "list_collections"))))


def make(session: neo4j.Session, place: Place) -> None:
    given = {"format": FORMAT_VERSION, "is_default": place.collection == DEFAULT_COLLECTION}
    session.execute_write(place.run, "lock_registry create_store", **given)


def remove(session: neo4j.Session, place: Place) -> None:
    """The collection goes in one commit, and its nodes in as many as they need."""

    def unlist(transaction: neo4j.ManagedTransaction) -> None:
        for lock in (WRITERS, COMMITS):
            Moment(place).look(transaction, lock)
        place.run(transaction, "lock_registry remove_store")

    session.execute_write(unlist)
    _sweep(session, place.space)


def _sweep(session: neo4j.Session, space: int) -> None:
    def delete_some(transaction: neo4j.ManagedTransaction) -> bool:
        given = {"space": space, "limit": moments.NODES_AT_ONCE}
        run(transaction, "lock_registry mark_swept", swept=[])  # Another process may sweep too.
        parts = "some_of_graph", "some_of_rest"
        if is_done := all(run(transaction, f"{part} delete_some", **given)[0][0] for part in parts):
            run(transaction, "lock_registry mark_swept", swept=[space])
        return is_done

    while not session.execute_write(delete_some):
        pass


def _stores(session: neo4j.Session, *names: str) -> list[dict[str, Any]]:
    found = {row[0]: row[1] for row in run(session, "get_stores", names=names)}
    return [found.get(name, {}) for name in names]


def _rules(file: str, folder: str = "store") -> dict[str, str]:
    return {name: text for text, name in _SCHEMA_RULE.findall(query(file, folder))}


def _apply(session: neo4j.Session, rule: str) -> None:
    def apply(transaction: neo4j.ManagedTransaction) -> None:
        transaction.run(rule).consume()

    try:
        session.execute_write(apply)
    except neo4j.exceptions.Neo4jError as error:
        if ".Schema." not in (error.code or ""):
            raise
        # IF NOT EXISTS and IF EXISTS miss what another process does at the same moment.
        session.execute_write(apply)
