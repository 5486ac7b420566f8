"""The way to one Neo4j database, which all of its collections share."""

import logging
import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import cached_property
from threading import Lock
from typing import TypeVar
from urllib.parse import urlsplit

import neo4j
from neo4j import exceptions

from tagrec import forks
from tagrec.errors import StoreError
from tagrec.graph.batches import OutOfMemoryError
from tagrec.graph.neo4j.cypher import run

T = TypeVar("T")

UNREACHABLE = (
    exceptions.ServiceUnavailable,
    exceptions.SessionExpired,
    exceptions.DatabaseUnavailable,
)

# Without a handler, Python would print the driver's retries ahead of our one-line error.
logging.getLogger("neo4j").addHandler(logging.NullHandler())


class Connection:
    def __init__(self, address: str) -> None:
        if "@" in address:
            raise StoreError("Give the user and password in NEO4J_USERNAME and NEO4J_PASSWORD.")
        self.address = address
        password = os.environ.get("NEO4J_PASSWORD")
        self._account = (os.environ.get("NEO4J_USERNAME", "neo4j"), password) if password else None
        self._database = os.environ.get("NEO4J_DATABASE") or None
        self._driver: neo4j.Driver | None = None
        self._connecting, self._is_closed = Lock(), False
        self._gate = forks.Gate(address, self._disconnect)

    def find_database(self) -> None:
        """The account's home database is looked up once, or the driver would ask each session."""
        self._database = self._database or self.in_session(
            lambda session: session.run("RETURN 1").consume().database
        )

    def in_session(self, work: Callable[[neo4j.Session], T]) -> T:
        def connected() -> T:
            try:
                with self.session() as session:
                    return work(session)
            except Exception:
                self._check_open()  # Closed under it, the driver fails in any number of ways.
                raise

        with self._explained():
            return self._gate.through(connected)

    def session(self) -> neo4j.Session:
        """A further one, for work that is already `in_session`."""
        with self._connecting:
            self._check_open()
            driver = self._driver = self._driver or _connect(self.address, self._account)
        return driver.session(database=self._database, fetch_size=-1)

    @cached_property
    def browser_url(self) -> str | None:
        """NEO4J_BROWSER_URL, or else the address that the server gives out for its Browser."""
        return os.environ.get("NEO4J_BROWSER_URL") or self.in_session(_advertised_browser)

    def close(self) -> None:
        self._is_closed = True
        if self._gate.is_usable:
            self._gate.through(self._disconnect)

    def _check_open(self) -> None:
        if self._is_closed:
            raise StoreError(f"The store {self.address} is closed. Open it again.")

    def _disconnect(self) -> None:
        with self._connecting:
            driver, self._driver = self._driver, None
        if driver:
            driver.close()

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except exceptions.IncompleteCommit as error:
            raise StoreError(
                f"Lost Neo4j at {self.address} while saving."
                " Try again once it is back; no post will be counted twice."
            ) from error
        except UNREACHABLE as error:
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
            failure = OutOfMemoryError if code.endswith("OutOfMemoryError") else StoreError
            raise failure(f"Neo4j at {self.address} failed: {reason}") from error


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
