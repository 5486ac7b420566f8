"""Runs `learn` and the answering of `suggest_many` on a Dask cluster.

Every task can be run again, so losing a worker loses nothing. That holds for those that write too,
since a write compares its posts with the stored ones under the writers' lock.
"""

import logging
import math
import pickle
import tempfile
import warnings
import weakref
from collections import UserList, deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager, suppress
from dataclasses import dataclass
from itertools import chain
from operator import getitem
from pathlib import Path
from threading import Lock
from typing import Any, Protocol, TypeVar
from uuid import uuid4

from tagrec.analysis.terms import analyser_for
from tagrec.batching import batches
from tagrec.collection.ledger import Job, KnownTerms, Progress
from tagrec.collection.scorers import Scorers
from tagrec.errors import InputError, ServiceError, StoreError
from tagrec.graph import open_store, partitions
from tagrec.graph.counts import Packed
from tagrec.graph.store import COUNTING_VERSION, Finder, Store, Transaction
from tagrec.post import Post
from tagrec.suggestion import Suggestion

try:
    import distributed
except ImportError as error:
    raise InputError("A cluster needs Dask. Run `pip install 'tagrec[cluster]'`.") from error

T = TypeVar("T")

_WAIT_SECONDS = 20
_LARGEST_SHARD, _SHARDS_A_WORKER, _MOST_PARTITIONS = 20_000, 4, 64
_OPENING = Lock()

_log = logging.getLogger(__name__)


class Answerer(Protocol):
    @property
    def suggest_many(self) -> Callable[..., list[list[Suggestion]]]: ...

    def close(self) -> None: ...


@contextmanager
def connect(address: str) -> Iterator["Cluster"]:
    try:
        client = distributed.Client(address, timeout=_WAIT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise ServiceError(
            f"Cannot reach a Dask scheduler at {address}. Give an address like tcp://host:8786."
        ) from error
    with closing(client), warnings.catch_warnings():
        # Posts travel inside tasks on purpose: what is scattered dies with its worker.
        warnings.filterwarnings("ignore", "Sending large graph")
        try:
            client.wait_for_workers(1, timeout=_WAIT_SECONDS)
            yield Cluster(client)
        except TimeoutError as error:
            raise ServiceError(f"{address} has no workers. Run `dask worker {address}`.") from error
        except distributed.KilledWorker as error:
            raise ServiceError(
                f"Workers of {address} keep dying. Give them more memory."
            ) from error
        except (distributed.CancelledError, distributed.comm.CommClosedError) as error:
            raise ServiceError(f"Lost the cluster at {address}. Run the command again.") from error
        except ImportError as error:
            raise ServiceError(
                f"Install the same tagrec on the scheduler and workers of {address}: {error}."
            ) from error


class Cluster:
    def __init__(self, client: distributed.Client) -> None:
        self._client = client
        self._has_access = True  # to the store, as far as is known

    def write(self, store: Store, job: Job) -> Iterator[tuple[int, Any]]:
        """Whatever the workers cannot write themselves, they turn into terms for this process."""
        if not job.items:
            return
        settings, done = store.read(lambda view: view.state.text_settings), 0
        if self._can_write_to(store) and not job.is_stateful:
            with self._invitation_to(store) as invitation:
                for size, result in self._written(invitation, job, settings, store.batch_size):
                    done += size
                    yield size, result
        job = job._replace(items=job.items[done:])
        posts = job.posts_of(job.items)
        terms = chain.from_iterable(self._map(_terms_of, [*map(Post.dumps, posts)], settings))
        yield from job.write(store, {settings: dict(zip(posts, terms, strict=True))})

    def finish(self, store: Store, fit: bool) -> None:
        """Count a graph that is put off until the end, and fit the method where that is due."""
        store.count_with(self._graph)
        if fit and self._can_write_to(store) and store.read(lambda view: view.state.tagged):
            with self._invitation_to(store) as invitation:
                self._submit(_fit, invitation).result()

    def answers(
        self,
        store: Store,
        answerer: Callable[[Store], Answerer],
        posts: Sequence[Post],
        options: dict[str, Any],
        progress: Progress,
    ) -> list[list[Suggestion]]:
        """Each worker opens the store, makes an `answerer` of it, and asks that."""
        collection = self._submit(
            _Collection, store.address, store.collection, store.portable_copy(), answerer
        )
        answers = []
        for some in self._map(_answers_to, [*map(Post.dumps, posts)], collection, options):
            answers += some
            progress(len(some))
        return answers

    def _can_write_to(self, store: Store) -> bool:
        return self._has_access and "://" in store.address

    @contextmanager
    def _invitation_to(self, store: Store) -> Iterator["_Invitation"]:
        """If a worker cannot take it up, the block ends early, and its work falls to the caller."""
        invitation = _Invitation(store.address, store.collection, f"cluster/{uuid4().hex}")
        store.write(lambda transaction: transaction.set_entries({invitation.entry: True}))
        try:
            yield invitation
        except _NoAccessError as error:
            self._has_access = False
            _log.warning("A worker cannot write to the store, so this process does. %s", error)
        finally:
            with suppress(StoreError):  # It would hide the error that ended the work.
                store.write(lambda transaction: transaction.set_entries({invitation.entry: None}))

    def _written(
        self, invitation: "_Invitation", job: Job, settings: str, batch_size: int
    ) -> Iterator[tuple[int, Any]]:
        """Shards are analysed side by side, and written in turn, so that posts keep their order."""
        size = min(batch_size, math.ceil(len(job.items) / self._workers()))
        parcels = (pickle.dumps(job._replace(items=some)) for some in batches(job.items, size))
        analysed = deque(self._submit(_analyse, parcel, settings) for parcel in parcels)
        while analysed:
            yield from self._submit(_write, invitation, analysed.popleft(), settings).result()

    def _workers(self) -> int:
        return max(1, len(self._client.nthreads()))

    def _graph(self, terms: Sequence[bytes]) -> Packed:
        submit, shards = self._submit, self._shards(terms)
        number = min(len(shards), _MOST_PARTITIONS)
        counted = [submit(partitions.count, shard, number) for shard in shards]
        pieces = [[submit(getitem, shard, part) for shard in counted] for part in range(number)]
        nodes = [submit(partitions.merge_nodes, some) for some in pieces]
        found = [submit(partitions.targets_among, some) for some in nodes]
        targets = submit(partitions.number_targets, found)
        merged = [
            submit(partitions.merge_edges, *both, targets)
            for both in zip(pieces, nodes, strict=True)
        ]
        del counted, pieces  # Workers keep a result for as long as its future lives.
        return partitions.join(self._client.gather(merged))

    def _map(self, task: Callable[..., T], items: Sequence[bytes], *more: Any) -> Iterator[T]:
        futures = [self._submit(task, shard, *more) for shard in self._shards(items)]
        return (future.result() for future in futures)

    def _shards(self, items: Sequence[bytes]) -> list["_Shard"]:
        size = min(_LARGEST_SHARD, math.ceil(len(items) / self._workers() / _SHARDS_A_WORKER))
        return [*map(_Shard, batches(items, max(1, size)))]

    def _submit(self, task: Callable[..., Any], *arguments: Any) -> distributed.Future:
        key = f"{task.__name__.strip('_')}-{uuid4().hex}"
        return self._client.submit(_run, COUNTING_VERSION, task, *arguments, key=key)


class _Shard(UserList[bytes]):
    """Not a plain list, each of whose items Dask would search for futures."""


class _NoAccessError(Exception):
    """A worker cannot open the store, or finds another one at its address."""


@dataclass(frozen=True)
class _Invitation:
    """Lets a worker write for as long as the collection has this entry.

    On another machine the same address, such as localhost, may lead to another database.
    """

    address: str
    collection: str
    entry: str

    @contextmanager
    def open(self) -> Iterator[Store]:
        try:
            store = open_store(self.address, self.collection)
        except StoreError as error:
            raise _NoAccessError(str(error)) from None
        with closing(store):
            store.read(self.check)
            yield store

    def check(self, finder: Finder) -> None:
        if not finder.entries([self.entry]):
            raise _NoAccessError(f"It finds another database at {self.address}.")


class _Collection:
    """A worker's way to the store: Neo4j's address, or a copy of the file for this job."""

    def __init__(
        self, address: str, name: str, copy: bytes | None, answerer: Callable[[Store], Answerer]
    ) -> None:
        self._address, self._copy, self._answerer = address, copy, answerer
        self._name = name
        self._opened: Answerer | None = None

    def __reduce__(self) -> tuple[Any, ...]:
        return _Collection, (self._address, self._name, self._copy, self._answerer)

    def open(self) -> Answerer:
        with _OPENING:
            if not self._opened:
                stack, address = ExitStack(), self._address
                weakref.finalize(self, stack.close)
                if self._copy:
                    scratch = distributed.get_worker().local_directory
                    address = f"{stack.enter_context(tempfile.TemporaryDirectory(dir=scratch))}/db"
                    Path(address).write_bytes(self._copy)
                opened = self._answerer(open_store(address, self._name))
                self._opened = stack.enter_context(closing(opened))
            return self._opened


def _run(counting: int, task: Callable[..., T], *arguments: Any) -> T:
    if counting != COUNTING_VERSION:
        raise ServiceError("A worker counts in another way. Install the same tagrec on each.")
    return task(*arguments)


def _terms_of(posts: Sequence[bytes], settings: str) -> list[bytes]:
    return analyser_for(settings).counted([*map(Post.loads, posts)])


def _analyse(parcel: bytes, settings: str) -> tuple[bytes, list[bytes]]:
    job = pickle.loads(parcel)
    return parcel, analyser_for(settings).counted(job.posts_of(job.items))


def _write(
    invitation: _Invitation, analysed: tuple[bytes, list[bytes]], settings: str
) -> list[tuple[int, Any]]:
    parcel, terms = analysed
    job = pickle.loads(parcel)
    known = {settings: dict(zip(job.posts_of(job.items), terms, strict=True))}

    def invited(transaction: Transaction, batch: Sequence[Any], known: KnownTerms) -> Any:
        invitation.check(transaction)  # Nothing is written once the command has stopped.
        return job.work(transaction, batch, known=known)

    with invitation.open() as store:
        return [*job._replace(work=invited).write(store, known)]


def _fit(invitation: _Invitation) -> None:
    with invitation.open() as store:
        Scorers(store, None).settle()


def _answers_to(
    posts: Sequence[bytes], collection: _Collection, options: dict[str, Any]
) -> list[list[Suggestion]]:
    return collection.open().suggest_many(map(Post.loads, posts), **options)
