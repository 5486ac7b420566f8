"""The methods that serve one collection: which is its own, and keeping them fitted."""

import logging
from collections.abc import Callable
from functools import lru_cache, partial
from threading import Thread

from tagrec import forks, methods
from tagrec.collection import refit, shared_labels
from tagrec.errors import InputError, NotFoundError, TagrecError
from tagrec.graph.store import State, Store
from tagrec.methods.base import Method

_log = logging.getLogger(__name__)


class Background:
    """Runs the fits of a store's collections one at a time, which bounds their memory."""

    def __init__(self) -> None:
        self._waiting: dict[str, Callable[[], None]] = {}
        self._running = forks.Lock()

    def add(self, collection: str, job: Callable[[], None]) -> None:
        self._waiting[collection] = job
        self._start()

    def finish(self, collection: str) -> None:
        """Wait for that collection's job. The others are due again at their next write."""
        for other in self._waiting.copy().keys() - {collection}:
            self._waiting.pop(other, None)
        with self._running:
            self._waiting.clear()

    def _start(self) -> None:
        if self._waiting and self._running.acquire(blocking=False):
            Thread(target=self._work, daemon=True).start()

    def _work(self) -> None:
        try:
            while waiting := [*self._waiting]:
                if job := self._waiting.pop(waiting[0], None):
                    job()
        finally:
            self._running.release()
        self._start()  # One may have come after the last look.


class Scorers:
    def __init__(self, store: Store, background: Background | None) -> None:
        self._store, self._background = store, background
        self._others = lru_cache(maxsize=64)(methods.create)
        self._lasting: dict[str, Method] = {}
        self._last_own = ""

    def named(self, name: str) -> Method:
        method = self._lasting.get(name) or self._others(name)
        return (
            self._lasting.setdefault(method.name, method) if method.follows_forgetting else method
        )

    def own(self, state: State | None = None) -> Method:
        """Without a state it is the one last seen, which saves a read of the store."""
        if self._last_own and not state:
            return self.named(self._last_own)
        own = self.named(methods.own_in((state or self._state()).settings))
        self._last_own = own.name
        return own

    def choose(self, name: str) -> None:
        """Make a method the collection's own, once it has shown that it can work."""
        method = self.named(name)
        method.prepare(self._store)
        chosen = None if method.name == methods.DEFAULT else method.name
        self._store.write(lambda transaction: transaction.configure(methods.OWN, chosen))
        self.settle()

    def settle(self, fit: bool = True, state: State | None = None) -> None:
        """After learning: fit the collection's own method if that is due, and tidy the store."""
        if shared_labels.is_due(state := state or self._state()):
            shared_labels.settle(self._store)
            state = self._state()
        if fit:
            try:
                if refit.is_due(own := self.own(state), state):
                    self.fit_soon(own)
            except (InputError, NotFoundError) as error:  # The posts are saved all the same.
                _log.warning("Could not fit %s: %s", methods.own_in(state.settings), error)
        self._store.settle()

    def let_go(self) -> None:
        """Some methods keep the words of forgotten posts in memory."""
        self._others.cache_clear()

    def fit_soon(self, method: Method) -> None:
        if self._background:
            self._background.add(self._store.collection, partial(self._try_to_fit, method))
        else:
            self._try_to_fit(method)

    def _state(self) -> State:
        return self._store.read(lambda view: view.state)

    def _try_to_fit(self, method: Method) -> None:
        """Every method answers unfitted too, so a fit that fails fails no call."""
        try:
            if refit.is_due(method, self._state()):  # It may have waited for the same fit.
                refit.fit(self._store, method)
        except TagrecError as error:
            _log.warning("Could not fit %s: %s", method.name, error)
