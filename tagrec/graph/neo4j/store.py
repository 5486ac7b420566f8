"""The Neo4j store: its connection and transactions. docs/architecture.md explains the locks."""

import logging
import os
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import cached_property, partial
from threading import Lock
from typing import NoReturn, TypeVar
from urllib.parse import urlsplit

import neo4j
from neo4j import exceptions

from tagrec import forks
from tagrec.errors import StoreError
from tagrec.graph.counts import Packed
from tagrec.graph.names import DEFAULT_COLLECTION
from tagrec.graph.neo4j.cypher import query
from tagrec.graph.neo4j.queries import COMMITS, Moment, Reads, Runner, Writes, run
from tagrec.graph.store import FORMAT_VERSION, UPGRADING, StaleError, Transaction, View

T = TypeVar("T")
Access = TypeVar("Access", Reads, Writes)

_READS_WITHOUT_LOCK = 3
_ASIDE_SECONDS = 30
_UNREACHABLE = (
    exceptions.ServiceUnavailable,
    exceptions.SessionExpired,
    exceptions.DatabaseUnavailable,
)
_SCHEMA_RULE = re.compile(r"^(CREATE \w+ (\w+)[^;]*);", re.MULTILINE)

# Without a handler, Python would print the driver's retries ahead of our one-line error.
logging.getLogger("neo4j").addHandler(logging.NullHandler())


class Neo4jStore:
    collection = DEFAULT_COLLECTION
    batch_size = 2_000
    batch_edges: float = 250_000

    def __init__(self, address: str) -> None:
        if "@" in address:
            raise StoreError("Give the user and password in NEO4J_USERNAME and NEO4J_PASSWORD.")
        self.address = address
        password = os.environ.get("NEO4J_PASSWORD")
        self._account = (os.environ.get("NEO4J_USERNAME", "neo4j"), password) if password else None
        self._database = os.environ.get("NEO4J_DATABASE") or None
        self._known = Moment(address)
        self._driver: neo4j.Driver | None = None
        self._connecting, self._is_closed = Lock(), False
        self._gate = forks.Gate(address, self._disconnect)
        try:
            self._in_session(self._prepare)
        except BaseException:
            self.close()
            raise

    def read(self, work: Callable[[View], T]) -> T:
        """Each query is one round trip. If a commit begins meanwhile, the work starts again."""

        def read_in(session: neo4j.Session) -> T:
            for attempt in range(_READS_WITHOUT_LOCK):
                try:
                    known = self._look(session) if attempt else self._known
                    return _checked(work, Reads(session, known))
                except StaleError:
                    continue
                except _UNREACHABLE:
                    if attempt:  # The first may have been an idle connection to a restarted server.
                        raise
            return session.execute_write(lambda tx: work(Reads(tx, self._look(tx))))

        return self._in_session(read_in)

    def write(self, work: Callable[[Transaction], T]) -> T:
        """The work reads what is stored under the lock, so a retry never counts a post twice."""

        def transact(tx: neo4j.ManagedTransaction) -> tuple[T, Moment]:
            writes = Writes(tx, self._known)
            try:
                result = _checked(work, writes)
            except StaleError:
                result = work(writes)
            if not writes.has_written:
                return result, writes.before
            after = writes.close_gate()
            with self._session() as aside:
                # Neo4j cannot see a deadlock that spans our two transactions, hence the limit.
                (begun,) = run(aside, "begin_commit", _ASIDE_SECONDS)
            return result, Moment(self.address, after.state, after.settings_version, begun[0])

        result, self._known = self._in_session(lambda session: session.execute_write(transact))
        return result

    def settle(self, *, thoroughly: bool = False) -> None:
        """Neo4j's graph is always up to date."""

    def warm_up(self) -> None:
        """The graph stays in Neo4j."""

    def verify(self) -> None:
        """Its files are Neo4j's own to check."""

    def count_with(self, counter: Callable[[Sequence[bytes]], Packed]) -> None:
        """A post is counted as it is written."""

    def portable_copy(self) -> None:
        """Every machine can use the address."""

    def collections(self) -> dict[str, int]:
        return {self.collection: self.read(lambda view: view.state.posts)}

    def beside(self, collection: str) -> NoReturn:
        raise StoreError("Neo4j cannot hold named collections yet.")

    make_collection = remove_collection = beside

    def close(self) -> None:
        self._is_closed = True
        if self._gate.is_usable:
            self._gate.through(self._disconnect)

    @cached_property
    def browser_url(self) -> str | None:
        """NEO4J_BROWSER_URL, or else the address that the server gives out for its Browser."""
        if chosen := os.environ.get("NEO4J_BROWSER_URL"):
            return chosen
        return self._in_session(_advertised_browser)

    def _prepare(self, session: neo4j.Session) -> None:
        """Make whatever is missing, be it all of the schema or what a crash left undone."""
        # The account's home database is looked up once, or the driver would ask for each session.
        self._database = self._database or session.run("RETURN 1").consume().database
        online = {row[0] for row in run(session, "online_indexes")}
        rules = _SCHEMA_RULE.findall(query("schema"))
        if missing := {name: text for text, name in rules if name not in online}:
            for text in missing.values():
                session.execute_write(partial(_add_rule, text=text))
            run(session, "await_indexes", names=[*missing])
        if not run(session, "commits_begun"):
            session.execute_write(run, "create_store", format=FORMAT_VERSION)
        if self._look(session).format < FORMAT_VERSION:
            session.execute_write(run, "upgrade", format=FORMAT_VERSION, name=UPGRADING)
            self._look(session)

    def _in_session(self, work: Callable[[neo4j.Session], T]) -> T:
        def connected() -> T:
            with self._session() as session:
                return work(session)

        with self._explained():
            return self._gate.through(connected)

    def _session(self) -> neo4j.Session:
        with self._connecting:
            if self._is_closed:
                raise StoreError(f"The store {self.address} is closed. Open it again.")
            driver = self._driver = self._driver or _connect(self.address, self._account)
        return driver.session(database=self._database, fetch_size=-1)

    def _disconnect(self) -> None:
        with self._connecting:
            driver, self._driver = self._driver, None
        if driver:
            driver.close()

    def _look(self, runner: Runner) -> Moment:
        known = self._known = self._known.look(runner, COMMITS)[0]
        return known

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except exceptions.IncompleteCommit as error:
            raise StoreError(
                f"Lost Neo4j at {self.address} while saving."
                " Try again once it is back; no post will be counted twice."
            ) from error
        except _UNREACHABLE as error:
            raise StoreError(
                f"Cannot reach Neo4j at {self.address}."
                " Check the address, or start one with `tagrec neo4j`."
            ) from error
        except (exceptions.Neo4jError, exceptions.DriverError) as error:
            code = getattr(error, "code", None) or ""
            if code.endswith((".Unauthorized", ".AuthenticationRateLimit")):
                raise StoreError(
                    f"Neo4j at {self.address} refused the password."
                    " Set NEO4J_USERNAME and NEO4J_PASSWORD."
                ) from error
            reason = (getattr(error, "message", None) or str(error)).partition("\n")[0]
            raise StoreError(f"Neo4j at {self.address} failed: {reason}") from error


def _connect(address: str, account: tuple[str, str] | None) -> neo4j.Driver:
    try:
        _ = urlsplit(address).port  # The driver would take any word for a port.
        return neo4j.GraphDatabase.driver(
            address,
            auth=account,
            connection_timeout=5,
            max_connection_pool_size=-1,  # A writer needs a second one while others wait for it.
            # Long enough for a dropped connection or a deadlock; by default it is half a minute.
            max_transaction_retry_time=2,
            initial_retry_delay=0.1,
            notifications_min_severity="OFF",
            telemetry_disabled=True,
        )
    except (ValueError, exceptions.ConfigurationError) as error:
        raise StoreError(f"{address} is not an address like neo4j://localhost:7687.") from error


def _advertised_browser(session: neo4j.Session) -> str | None:
    """An ordinary account may be refused the settings, or be shown none."""
    with suppress(exceptions.ClientError):
        for (address,) in run(session, "browser_address"):
            return f"http://{address}/browser/" if address else None
    return None


def _add_rule(tx: neo4j.ManagedTransaction, text: str) -> None:
    tx.run(text).consume()


def _checked(work: Callable[[Access], T], view: Access) -> T:
    """Neither a result nor an error stands, unless what the work read was all of one moment."""
    try:
        result = work(view)
    except (StaleError, *_UNREACHABLE):
        raise
    except Exception:
        view.confirm()
        raise
    view.confirm()
    return result
