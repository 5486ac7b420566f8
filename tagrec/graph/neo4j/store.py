"""The Neo4j store and its transactions. docs/architecture.md explains the layout and the locks."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import TypeVar

import neo4j

from tagrec.graph.counts import Packed
from tagrec.graph.neo4j import database
from tagrec.graph.neo4j.connection import UNREACHABLE, Connection
from tagrec.graph.neo4j.cypher import Runner
from tagrec.graph.neo4j.moments import COMMITS, Moment, Place
from tagrec.graph.neo4j.queries import Reads, Writes
from tagrec.graph.neo4j.traversal import Memory
from tagrec.graph.store import StaleError, Transaction, View

T = TypeVar("T")
Access = TypeVar("Access", Reads, Writes)

_READS_WITHOUT_LOCK = 3
_ASIDE_SECONDS = 30


class _Collection:
    batch_size = 5_000
    batch_edges: float = 400_000  # Larger batches load faster, but choke a server's small heap.

    def __init__(self, connection: Connection, memory: Memory, place: Place) -> None:
        self.address, self.collection = place.address, place.collection
        self._connection, self._memory, self._place = connection, memory, place
        self._known = Moment(place)

    def read(self, work: Callable[[View], T]) -> T:
        """Each query is one round trip. If a commit begins meanwhile, the work starts again."""

        def read_in(session: neo4j.Session) -> T:
            for attempt in range(_READS_WITHOUT_LOCK):
                try:
                    known = self._look(session) if attempt else self._known
                    return _checked(work, Reads(session, known, self._memory))
                except StaleError:
                    continue
                except UNREACHABLE:
                    if attempt:  # The first may have been an idle connection to a restarted server.
                        raise
            return session.execute_write(lambda tx: work(Reads(tx, self._look(tx), self._memory)))

        return self._connection.in_session(read_in)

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
            with self._connection.session() as aside:
                # Neo4j cannot see a deadlock that spans our two transactions, hence the limit.
                (begun,) = self._place.run(aside, "begin_commit", _ASIDE_SECONDS)
            return result, replace(after, commits=begun[0])

        result, self._known = self._connection.in_session(lambda s: s.execute_write(transact))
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

    @property
    def browser_url(self) -> str | None:
        return self._connection.browser_url

    def collections(self) -> dict[str, int]:
        return self._connection.in_session(database.sizes)

    def beside(self, collection: str) -> "_Collection | None":
        def find(session: neo4j.Session) -> _Collection | None:
            if not (place := database.find(session, self.address, collection)):
                return None
            found = _Collection(self._connection, self._memory, place)
            found._look(session)
            return found

        return self._connection.in_session(find)

    def make_collection(self, collection: str) -> None:
        place = Place(self.address, collection)
        self._connection.in_session(lambda session: database.make(session, place))

    def remove_collection(self, collection: str) -> bool:
        def remove(session: neo4j.Session) -> bool:
            if place := database.find(session, self.address, collection):
                database.remove(session, place)
            return place is not None

        return self._connection.in_session(remove)

    def close(self) -> None:
        """The connections belong to the store that was opened."""

    def _look(self, runner: Runner) -> Moment:
        known = self._known = self._known.look(runner, COMMITS)[0]
        return known


class Neo4jStore(_Collection):
    """The default collection, with connections of its own."""

    def __init__(self, address: str) -> None:
        super().__init__(Connection(address), Memory(), Place(address))
        try:
            self._connection.find_database()
            self._connection.in_session(self._prepare)
        except BaseException:
            self.close()
            raise

    def close(self) -> None:
        self._connection.close()

    def _prepare(self, session: neo4j.Session) -> None:
        database.prepare(session, self._place)
        self._look(session)


def _checked(work: Callable[[Access], T], view: Access) -> T:
    """Neither a result nor an error stands, unless what the work read was all of one moment."""
    try:
        result = work(view)
    except (StaleError, *UNREACHABLE):
        raise
    except Exception:
        view.confirm()
        raise
    view.confirm()
    return result
