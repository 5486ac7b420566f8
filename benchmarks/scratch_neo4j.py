"""A throwaway Neo4j database for measuring. It must start empty, because it is wiped after use."""

import os
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from tagrec.graph.neo4j.cypher import query

if TYPE_CHECKING:
    from tagrec.graph.neo4j.local_server import LocalNeo4j


def connect(uri: str) -> Any:
    # Imported late, so that it counts towards no figure of memory.
    import neo4j

    account = os.environ.get("NEO4J_USERNAME", "neo4j"), os.environ.get("NEO4J_PASSWORD", "")
    return neo4j.GraphDatabase.driver(uri, auth=account)


@contextmanager
def own_server(home: Path) -> Iterator["LocalNeo4j"]:
    """A new server on free ports, whose account this process and its children then use."""
    from benchmarks.processes import free_port
    from tagrec.graph.neo4j.local_server import USERNAME, LocalNeo4j

    server = LocalNeo4j(home, os.urandom(12).hex(), free_port(), free_port())
    os.environ.update(NEO4J_USERNAME=USERNAME, NEO4J_PASSWORD=server.password)
    os.environ.pop("NEO4J_DATABASE", None)
    with server:
        yield server


def db_hits(driver: Any, file: str, /, **given: Any) -> int:
    """Run a file of cypher/store under PROFILE, and roll it back."""
    with driver.session() as session, closing(session.begin_transaction()) as transaction:
        return total_hits(transaction.run(f"PROFILE\n{query(file)}", given=given).consume().profile)


def total_hits(plan: dict[str, Any]) -> int:
    return int(plan.get("dbHits", 0) + sum(map(total_hits, plan.get("children", ()))))


def require_empty(uri: str) -> None:
    from neo4j.exceptions import DriverError, Neo4jError

    try:
        with connect(uri) as driver, driver.session() as session:
            nodes = session.run("MATCH (n) RETURN count(n)").value()[0]
    except (DriverError, Neo4jError) as error:
        reason = str(error).partition("\n")[0]
        raise click.ClickException(f"Check --neo4j and NEO4J_PASSWORD: {reason}") from None
    if nodes:
        raise click.ClickException(f"{uri} holds {nodes:,} nodes. Give --neo4j an empty database.")


@contextmanager
def borrowed(uri: str | None) -> Iterator[None]:
    """If there is a database, see that it is empty, and leave it so."""
    if uri:
        require_empty(uri)
    try:
        yield
    finally:
        if uri:
            clear(uri)


def clear(uri: str) -> None:
    with connect(uri) as driver, driver.session() as session:
        # Edges go first, since one node can have more of them than a transaction should hold.
        for pattern in ("()-[x]->()", "(x)"):
            session.run(f"MATCH {pattern} CALL (x) {{ DELETE x }} IN TRANSACTIONS").consume()
