"""Lets a process fork while it has stores open and threads at work.

A child cannot use, or even close, its parent's connections. SQLite would believe that the child
holds the parent's locks, on any new connection to that file too, and Neo4j would get two clients
on one socket. So a fork waits until no thread is using a store, and closes the connections first.
Parent and child then each connect again when they need to.
"""

# Logging, kernels and thread pools each take a lock before a fork, which a thread in a store may be
# about to need. Hooks run in reverse order of import, so importing them first lets it finish.
import logging  # noqa: F401
import os
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from typing import TypeVar
from weakref import WeakMethod, WeakSet

from tagrec import kernels  # noqa: F401
from tagrec.errors import StoreError

with suppress(RuntimeError):  # Once the main thread has ended, there can be no pool.
    import concurrent.futures.thread  # noqa: F401

T = TypeVar("T")

_WAIT_SECONDS = 300
# New work gives way to a fork, but only for a while: work under way may be waiting for it.
_GIVE_WAY_SECONDS = 1


class Gate:
    """All use of one store's connections goes through its gate."""

    def __init__(self, address: str, disconnect: Callable[[], None]) -> None:
        """`disconnect` is a method of the store, which the gate does not keep alive."""
        self.address = address
        self.disconnect = WeakMethod(disconnect)
        self.is_connected = False
        with _process.lock:
            _gates.add(self)

    @property
    def is_usable(self) -> bool:
        return self.address not in _unusable

    def through(self, work: Callable[[], T]) -> T:
        if not self.is_usable:
            raise StoreError(
                f"This process was forked in the middle of a read or write of {self.address}, so"
                " it cannot use that store. Fork between calls, or start processes with 'spawn'."
            )
        process, visit = _process, _Visit(threading.get_ident(), self.address)
        if process.forking and not process.is_visited_by(visit.thread):
            _wait_until(lambda: not process.forking, _GIVE_WAY_SECONDS)
        try:
            with process.lock:
                process.visits.add(visit)
                self.is_connected = True
            return work()
        finally:
            process.visits.discard(visit)


class Lock:
    """A lock that a child finds free, since the thread that held it is not in the child."""

    def __init__(self) -> None:
        self._by_process: dict[int, threading.Lock] = {}

    def acquire(self, blocking: bool = True) -> bool:
        return self._own().acquire(blocking)

    def release(self) -> None:
        self._own().release()

    def __enter__(self) -> None:
        self.acquire()

    def __exit__(self, *_: object) -> None:
        self.release()

    def _own(self) -> threading.Lock:
        return self._by_process.setdefault(os.getpid(), threading.Lock())


@dataclass(eq=False, slots=True)
class _Visit:
    thread: int
    address: str


class _Process:
    def __init__(self) -> None:
        self.lock = threading.RLock()  # Held across a fork, so that no visit starts.
        self.visits: set[_Visit] = set()
        self.forking: set[int] = set()  # the threads that are about to

    def is_visited_by(self, thread: int) -> bool:
        return any(visit.thread == thread for visit in self.visits.copy())

    def lock_if_idle(self) -> bool:
        self.lock.acquire()
        if self.visits:
            self.lock.release()
            return False
        return True


_process = _Process()
_gates = WeakSet[Gate]()
_unusable: set[str] = set()


def _wait_until(is_done: Callable[[], bool], seconds: float) -> bool:
    deadline = time.monotonic() + seconds
    while not is_done():
        if time.monotonic() >= deadline:
            return False
        time.sleep(0.001)
    return True


def _before_fork() -> None:
    thread = threading.get_ident()
    _process.forking.add(thread)
    if _process.is_visited_by(thread) or not _wait_until(_process.lock_if_idle, _WAIT_SECONDS):
        _process.lock.acquire()
    busy = {visit.address for visit in _process.visits.copy()}
    for gate in [*_gates]:
        if gate.address not in busy and (disconnect := gate.disconnect()):
            disconnect()
            gate.is_connected = False


def _in_parent() -> None:
    _process.forking.discard(threading.get_ident())
    with suppress(RuntimeError):  # Ctrl-C ended the wait for it.
        _process.lock.release()


def _in_child() -> None:
    global _process
    _process = _Process()
    for gate in [*_gates]:
        if gate.is_connected and (disconnect := gate.disconnect()):
            import ctypes

            _unusable.add(gate.address)
            # Freeing the store, even at exit, would close its connections and undo their work.
            ctypes.pythonapi.Py_IncRef(ctypes.py_object(disconnect))


if hasattr(os, "register_at_fork"):
    os.register_at_fork(before=_before_fork, after_in_parent=_in_parent, after_in_child=_in_child)
