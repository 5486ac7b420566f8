"""What both stores offer. A store counts and traverses; it knows nothing of scoring."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime, timedelta
from operator import itemgetter
from typing import TYPE_CHECKING, Any, NamedTuple, Protocol, TypeVar

import numpy as np
from numpy.typing import NDArray

from tagrec.analysis.kinds import Ids, Kind
from tagrec.analysis.terms import Analyser, analyser_for
from tagrec.errors import NotFoundError, StoreError
from tagrec.post import Post

if TYPE_CHECKING:
    from tagrec.graph.counts import Packed

FORMAT_VERSION = 2
UPGRADING = "upgrading"
"""The setting of a store that has the new layout, but whose posts are yet to be filled in."""
COUNTING_VERSION = 2
"""Raise this whenever a post's terms change. Each store is then recounted as it is opened."""

_LONGEST_PAUSE = timedelta(weeks=8)
_CLOCK_SLACK = timedelta(days=1)  # for a time that was written in another zone
_LAST_SECOND = 253_402_300_799  # of the year 9999: a later fraction rounds up to no valid date

T = TypeVar("T")
Int32s = NDArray[np.int32]


class StaleError(Exception):
    """A store has changed since the moment that some work started from. The store catches it."""


class Edges(NamedTuple):
    """The strongest edges of some source nodes, valid until the `read` that gave them ends.

    Source i occurs in counts[i] posts and has degrees[i] edges. The strongest of them are at
    positions starts[i] to ends[i], ordered by weight and then by target id, largest first.
    The one at position p has weights[p], and leads to the node ids[targets[p]].
    """

    counts: Int32s
    degrees: Int32s
    starts: Ids
    ends: Ids
    targets: Int32s
    weights: Int32s
    ids: Ids

    def of_sources(self, places: Ids | slice) -> "Edges":
        counts, degrees, starts, ends, *shared = self
        return Edges._make([counts[places], degrees[places], starts[places], ends[places], *shared])

    def of(self, source: int) -> dict[int, int]:
        """The weight of each edge of the source at this index, by target id."""
        span = slice(self.starts[source], self.ends[source])
        targets = self.ids[self.targets[span]].tolist()
        return dict(zip(targets, self.weights[span].tolist(), strict=True))


class Dump(NamedTuple):
    """A whole graph: rows of (id, count) and of (source, target, weight), in no order."""

    nodes: Ids
    edges: Ids


class Node(NamedTuple):
    id: int
    name: str
    posts: int


class Record(NamedTuple):
    """A post as it is stored."""

    post: Post
    terms: bytes = b""  # the ids that it added 1 to, so that forgetting takes away just those
    counted_with: str = "{}"  # the text settings that gave these terms; empty if not counted yet
    notes: Mapping[str, Any] = {}  # JSON by topic, which is forgotten with the post
    history: bytes = b""  # JSON: what its sources said, and what imports did to it
    lookups: tuple[int, ...] = ()  # numbers other than its id by which it can be found
    position: int = 0  # its place in the order of learning, given by the store

    @property
    def counted_time(self) -> float | None:
        time = self.post.time
        return min(time.timestamp(), _LAST_SECOND) if time and self.terms else None


@dataclass(frozen=True)
class Selection:
    """Which posts to list. Every condition that is set must hold."""

    tag: int | None = None  # a node id
    terms: tuple[int, ...] = ()  # node ids
    lookup: int | None = None
    tagged: bool | None = None
    id_prefix: str = ""
    containing: tuple[str, ...] = ()  # each in the title or URL, in any letter case
    noted: bool = False
    newest_first: bool = False
    after: int | None = None  # the position of the last record of the page before
    limit: int = 5_000


@dataclass(frozen=True)
class State:
    """The collection at one moment."""

    version: int = 0  # rises with every write
    posts: int = 0
    tagged: int = 0
    latest: datetime | None = None  # its own "now", as `latest_among` gives it
    settings: Mapping[str, Any] = field(default_factory=dict)
    exists: bool = True  # False for a named collection that nothing has been written to

    @property
    def text_settings(self) -> str:
        return str(self.settings.get("text", "{}"))

    @property
    def counting_version(self) -> int:
        return int(self.settings.get("counting_version", 1))

    @property
    def analyser(self) -> Analyser:
        check_counting(self)
        return analyser_for(self.text_settings)


class Graph(Protocol):
    """All that a method needs to score a post."""

    @property
    def state(self) -> State: ...

    def traverse(self, sources: Ids, limit: int) -> Edges:
        """Each source's count and its `limit` strongest edges. Unknown sources count 0."""

    def names(self, nodes: Sequence[int]) -> list[str]:
        """The usual spelling of each tag or title word; empty for an unknown one."""


class Finder(Protocol):
    """What both a read and a write can look up."""

    @property
    def state(self) -> State:
        """In a write, the state from before it."""

    def records(self, ids: Sequence[str]) -> dict[str, Record]: ...

    def found_by(self, lookups: Sequence[int]) -> list[Record]:
        """The records that have any of these, in the order of learning."""

    def entries(self, names: Sequence[str]) -> dict[str, Any]:
        """JSON values by name. Unlike settings they may be many, and are read only on request."""

    def entries_under(self, prefix: str, after: str = "", limit: int = 5_000) -> dict[str, Any]:
        """A page of the entries whose names start so, in order of name."""


class View(Graph, Finder, Protocol):
    """A store, while it is being read."""

    def confirm(self) -> None:
        """Raise StaleError if a later moment has been seen, so that the read starts again."""

    def select(self, selection: Selection) -> list[Record]: ...

    def count(self, selection: Selection) -> int:
        """How many records all its pages have."""

    def nodes(self, kind: Kind) -> list[Node]:
        """Every tag, or every title word."""

    def words_of(self, tag: int, limit: int) -> dict[int, int]:
        """The weights of the strongest TITLE_TO_TAG edges into a tag, by word id."""

    def sizes(self) -> dict[str, int]:
        """The numbers of `tags`, `words` and `edges`."""

    def dump(self) -> Dump: ...


class Transaction(Finder, Protocol):
    """A store, while it is being written. There is one writer at a time."""

    def replace(self, old: Sequence[Record], new: Sequence[Record]) -> None:
        """Take away stored records and their counts, then add records as the newest."""

    def amend(self, records: Sequence[Record]) -> None:
        """Save the `notes`, `history` and `lookups` of stored records."""

    def set_entries(self, values: Mapping[str, Any]) -> None:
        """None removes an entry, as thoroughly as a forgotten post."""

    def configure(self, name: str, value: Any) -> None:
        """Save a JSON setting. None removes it."""

    def clear_counts(self) -> bool:
        """Remove some of the graph and of the posts' terms. True once none is left."""


class Store(Protocol):
    """One collection of a store. It shares no post, count, entry or setting with the others.

    `work` may be run more than once, so it must have no effect outside the store. Once the
    collection is removed, each read and write raises `removed`, even if its name is used again.
    """

    address: str
    collection: str
    batch_size: int  # how many posts to write in one transaction
    batch_edges: float  # and how many edges those may change

    @property
    def browser_url(self) -> str | None:
        """Where Neo4j Browser draws this graph, if it can."""

    def read(self, work: Callable[[View], T]) -> T: ...

    def write(self, work: Callable[[Transaction], T]) -> T: ...

    def settle(self, *, thoroughly: bool = False) -> None:
        """Tidy up after writes, if that is due. `thoroughly` wipes forgotten posts at once."""

    def warm_up(self) -> None:
        """Load now what a process that asks many questions would load in the middle of one."""

    def verify(self) -> None:
        """Raise DamagedStoreError if what lies beneath the posts and the graph is damaged."""

    def count_with(self, counter: Callable[[Sequence[bytes]], "Packed"]) -> None:
        """If most posts are yet to be counted, have `counter` make the graph of all their terms."""

    def portable_copy(self) -> bytes | None:
        """The store as a file for another machine to open. None if it can use the address."""

    def collections(self) -> dict[str, int]:
        """The number of posts in each of the store's collections, in order of name."""

    def beside(self, collection: str) -> "Store | None":
        """That collection, if it exists. It uses this one's connections, and leaves them open."""

    def make_collection(self, collection: str) -> None:
        """Add an empty one, unless it exists. Only named.py calls this, with a checked name."""

    def remove_collection(self, collection: str) -> bool:
        """Remove a named one, as thoroughly as a forgotten post. False if there is none."""

    def close(self) -> None: ...


def follow_relationships(graph: Graph) -> None:
    """For the rest of this read, walk a store's own relationships, if it has any.

    Neo4j also keeps packed copies of them, which give the same answers sooner.
    """
    if choose := getattr(graph, "follow_relationships", None):
        choose()


def scan(store: Store, selection: Selection = Selection()) -> Iterator[Record]:
    """Every selected record, read a page at a time."""
    while page := store.read(lambda view: view.select(selection)):  # noqa: B023
        yield from page
        if len(page) < selection.limit:
            return
        selection = replace(selection, after=page[-1].position)


def annotate(transaction: Transaction, notes: Mapping[str, Mapping[str, Any]]) -> list[str]:
    """Set notes by post id and topic, or remove them with None. Gives the ids that are unknown."""
    records = transaction.records([*notes])
    noted = [r._replace(notes=with_topics(r.notes, notes[key])) for key, r in records.items()]
    if changed := [record for record in noted if record != records[record.post.id]]:
        transaction.amend(changed)
    return [post_id for post_id in notes if post_id not in records]


def with_topics(notes: Mapping[str, Any], topics: Mapping[str, Any]) -> dict[str, Any]:
    return {topic: note for topic, note in {**notes, **topics}.items() if note is not None}


def scan_entries(store: Store, prefix: str) -> Iterator[tuple[str, Any]]:
    after = ""
    while page := store.read(lambda view: view.entries_under(prefix, after)):  # noqa: B023
        yield from page.items()
        after = next(reversed(page))


def horizon() -> float:
    """A post's time is believed up to this many seconds after 1970."""
    return (datetime.now(UTC) + _CLOCK_SLACK).timestamp()


def latest_among(last_two: Sequence[float]) -> datetime | None:
    """A collection's "now", from its tagged posts' last times within the horizon, latest first.

    A post that stands alone long after the rest may well be misdated, so it moves nothing.
    """
    times = [datetime.fromtimestamp(seconds, UTC) for seconds in last_two]
    if len(times) == 2 and times[0] - times[1] > _LONGEST_PAUSE:
        return times[1]
    return next(iter(times), None)


def count_tagged(records: Sequence[Record]) -> int:
    return sum(1 for record in records if record.terms)


def spelling_changes(old: Sequence[Record], new: Sequence[Record]) -> list[tuple[int, str, int]]:
    """Rows of (node, spelling, change in its uses) for replacing these records."""
    changes = defaultdict[tuple[int, str], int](int)
    for records, sign in ((new, 1), (old, -1)):
        for settings in {record.counted_with for record in records if record.terms}:
            posts = (record.post for record in records if record.counted_with == settings)
            for node, spelling, uses in analyser_for(settings).spellings(posts):
                changes[node, spelling] += sign * uses
    rows = [(node, spelling, uses) for (node, spelling), uses in changes.items() if uses]
    return sorted(rows, key=itemgetter(0))  # in index order, which writes fastest


def legacy_history(fingerprint: int) -> bytes:
    """Format 1 kept only a fingerprint of the copy that was last imported."""
    return b'{"legacy":%d}' % fingerprint if fingerprint else b""


def removed(collection: str) -> NotFoundError:
    return NotFoundError(f"The collection {collection!r} was removed while it was open.")


def check_counting(state: State) -> None:
    if state.counting_version > COUNTING_VERSION:
        raise StoreError("A newer tagrec has counted this store. Upgrade tagrec to use it.")


def check_format(found: int, address: str) -> None:
    if found > FORMAT_VERSION:
        raise StoreError(
            f"{address} was written by a newer tagrec (format {found}; this one reads"
            f" {FORMAT_VERSION}). Upgrade tagrec to open it."
        )
