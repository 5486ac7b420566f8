"""The embedded store: a collection in one SQLite file, laid out in schema.sql."""

import math
from collections.abc import Callable, Sequence
from typing import TypeVar

from tagrec.errors import StoreError
from tagrec.graph.counts import Packed
from tagrec.graph.embedded import backlog, catalog, file, snapshot
from tagrec.graph.embedded.catalog import Collection
from tagrec.graph.embedded.database import Database
from tagrec.graph.embedded.in_memory import InMemory
from tagrec.graph.embedded.reader import Reader
from tagrec.graph.names import IN_MEMORY
from tagrec.graph.store import Transaction, View

T = TypeVar("T")


class EmbeddedStore:
    batch_size = 10_000
    batch_edges: float = math.inf
    browser_url = None

    def __init__(self, database: Database, collection: Collection, owns_file: bool = False) -> None:
        self.address, self.collection = database.address, collection.name
        self._database, self._collection, self._owns_file = database, collection, owns_file

    @classmethod
    def open(cls, path: str) -> "EmbeddedStore":
        """The default collection."""
        if "://" in path:
            raise StoreError("A store is a file path, or an address like neo4j://localhost:7687.")
        database = InMemory() if path == IN_MEMORY else Database(path)
        return cls(database, database.default, owns_file=True)

    def read(self, work: Callable[[View], T]) -> T:
        return self._database.read(self._collection, work)

    def write(self, work: Callable[[Transaction], T]) -> T:
        return self._database.write(self._collection, work)

    def settle(self, *, thoroughly: bool = False) -> None:
        if thoroughly:
            self._database.wipe()
        else:
            self._database.settle(self._collection)

    def warm_up(self) -> None:
        self._database.read(self._collection, lambda reader: reader.counts)

    def verify(self) -> None:
        self._database.verify()

    def count_with(self, counter: Callable[[Sequence[bytes]], Packed]) -> None:
        """This starts from the posts as they are stored, so it is exact whoever else writes."""
        collection = self._collection

        def uncounted(reader: Reader) -> tuple[list[bytes], snapshot.Moment] | None:
            with file.decoding(self._database.path):
                (behind,) = collection.row(reader.sql, "changes - snapshot_changes")
                if not reader.state.tagged or 2 * behind < reader.state.posts:
                    return None
                terms = backlog.of_all_posts(reader.sql, collection)
                return terms, snapshot.Moment.now(reader.sql, collection)

        if found := self._database.read(collection, uncounted):
            terms, moment = found
            self._database.save(collection, counter(terms), moment)

    def portable_copy(self) -> bytes:
        return self._database.copy_of(self._collection)

    def flush(self) -> None:
        self._database.flush()

    def collections(self) -> dict[str, int]:
        database = self._database
        return database.read(database.default, lambda reader: catalog.sizes(reader.sql))

    def beside(self, collection: str) -> "EmbeddedStore | None":
        found = self._database.find(collection)
        return EmbeddedStore(self._database, found) if found else None

    def make_collection(self, collection: str) -> None:
        database = self._database
        database.write(database.default, lambda writer: catalog.make(writer.sql, collection))

    def remove_collection(self, collection: str) -> bool:
        return self._database.remove(collection)

    def close(self) -> None:
        if self._owns_file:
            self._database.close()
        else:
            self._database.mend(self._collection)
