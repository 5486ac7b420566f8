"""The collections that a worker has open. Past a budget, the least lately used are let go."""

from collections import OrderedDict
from contextlib import suppress
from threading import Lock
from typing import NamedTuple

from tagrec.errors import NotFoundError
from tagrec.explore.browse import KINDS
from tagrec.explore.completion import Completer
from tagrec.recommender import Recommender, State
from tagrec.server import limits
from tagrec.server.batching import batched


class Served:
    """A collection, with what a worker keeps in order to answer from it quickly."""

    def __init__(self, recommender: Recommender) -> None:
        self.recommender, self.name = recommender, recommender.store.collection
        self.completers = {name: Completer(recommender.store, kind) for name, kind in KINDS.items()}
        self.suggest_many = batched(recommender)


class Found(NamedTuple):
    served: Served
    state: State


class OpenCollections:
    """They share the connections of the home collection, so one that is let go needs no closing."""

    def __init__(self, home: Recommender) -> None:
        self.home = Served(home)
        self._kept = OrderedDict[str, tuple[Served, int]]()
        self._weight = 0
        self._lock = Lock()

    def find(self, name: str) -> Found:
        """It may not exist. Finding keeps nothing, so a request that is refused costs no memory."""
        if name == self.home.name:
            return Found(self.home, self.home.recommender.state)
        if kept := self._kept.get(name):
            with suppress(NotFoundError):  # It was removed, and may have been made again.
                return Found(kept[0], kept[0].recommender.state)
            self.let_go(name)
        recommender = self.home.recommender.collections.open(name)
        return Found(Served(recommender), recommender.state)

    def keep(self, found: Found) -> None:
        served, state = found
        if served is self.home or not state.exists:
            return
        weight = limits.POSTS_IN_MEMORY // limits.OPEN_COLLECTIONS + state.tagged
        with self._lock:
            self._drop(served.name)
            while self._kept and self._weight + weight > limits.POSTS_IN_MEMORY:
                self._drop(next(iter(self._kept)))
            self._kept[served.name] = served, weight
            self._weight += weight

    def let_go(self, name: str) -> None:
        with self._lock:
            self._drop(name)

    def _drop(self, name: str) -> None:
        if kept := self._kept.pop(name, None):
            self._weight -= kept[1]
