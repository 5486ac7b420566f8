"""Learns a list of posts, or an import, alone or with a cluster's help."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from typing import TYPE_CHECKING, Any

from tagrec.collection import refit, saving
from tagrec.collection.ledger import Learnt, Progress
from tagrec.graph.store import State, Store
from tagrec.post import Post

if TYPE_CHECKING:
    from tagrec.collection.imports.run import ImportRun


def learn(
    store: Store, posts: list[Post], cluster: str | None, progress: Progress, fit: bool
) -> tuple[Learnt, State | None]:
    """Empties `posts`, as counting needs the memory. Gives the state if it is known already."""
    with workers_of(cluster) as workers:
        # One post is written first, which tells the state and so saves two reads of it.
        if is_bulk := len(posts) != 1:
            refit.follow_language(store, store.read(lambda view: view.state), posts)
        learnt, state = saving.save_all(store, posts, progress, workers)
        if not is_bulk:
            refit.follow_language(store, state, posts)
        posts.clear()
        if workers:
            workers.finish(store, fit)
    return learnt, None if is_bulk else state


@contextmanager
def import_run(
    store: Store, cluster: str | None, fit: bool, **choices: Any
) -> Iterator["ImportRun"]:
    from tagrec.collection.imports.run import ImportRun

    with workers_of(cluster) as workers:
        yield ImportRun(store, workers=workers, **choices)
        if workers:
            workers.finish(store, fit)


def workers_of(cluster: str | None) -> AbstractContextManager[Any]:
    if not cluster:
        return nullcontext()
    from tagrec.collection.cluster import connect

    return connect(cluster)
