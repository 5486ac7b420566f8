"""Runs the counting of `learn` and the answering of `suggest_many` on a Dask cluster.

Workers write to no store, and every task can be run again, so losing a worker loses nothing.
"""

import math
import tempfile
import warnings
import weakref
from collections import UserList
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from itertools import chain
from operator import getitem
from pathlib import Path
from threading import Lock
from typing import Any, Protocol, TypeVar
from uuid import uuid4

from tagrec.analysis.terms import analyser_for
from tagrec.batching import batches
from tagrec.collection.ledger import Progress
from tagrec.errors import InputError, ServiceError
from tagrec.graph import open_store, partitions
from tagrec.graph.counts import Packed
from tagrec.graph.store import COUNTING_VERSION, Store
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

    def terms(self, posts: Sequence[Post], settings: str) -> dict[Post, bytes]:
        """Each post's terms under these text settings, as they are stored."""
        shards = self._map(_terms_of, [*map(Post.dumps, posts)], settings)
        return dict(zip(posts, chain.from_iterable(shards), strict=True))

    def count(self, store: Store) -> None:
        store.count_with(self._graph)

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
        workers = max(1, len(self._client.nthreads()))
        size = min(_LARGEST_SHARD, math.ceil(len(items) / workers / _SHARDS_A_WORKER))
        return [*map(_Shard, batches(items, max(1, size)))]

    def _submit(self, task: Callable[..., Any], *arguments: Any) -> distributed.Future:
        key = f"{task.__name__.strip('_')}-{uuid4().hex}"
        return self._client.submit(_run, COUNTING_VERSION, task, *arguments, key=key)


class _Shard(UserList[bytes]):
    """Not a plain list, each of whose items Dask would search for futures."""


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


def _answers_to(
    posts: Sequence[bytes], collection: _Collection, options: dict[str, Any]
) -> list[list[Suggestion]]:
    return collection.open().suggest_many(map(Post.loads, posts), **options)
