"""The whole graph in a process's memory, kept in step with the file and shared by its threads."""

import sqlite3
import time
from pathlib import Path
from threading import Lock

from tagrec.graph.counts import Counts
from tagrec.graph.embedded import backlog, file
from tagrec.graph.embedded.catalog import Collection
from tagrec.graph.embedded.snapshot import Snapshot

_POSTS_AT_ONCE = 100_000
_FEWEST_TO_RELOAD = 1_000  # removed posts
_SHORT_READ_SECONDS = 0.005


class Replica:
    """It changes in place, so all who use it at one time must be reading the same version."""

    def __init__(self, version: int) -> None:
        self.wanted = version
        self.users: set[object] = set()
        self.found_damage = False
        self.seconds_to_load = 0.0
        self._lock = Lock()
        self._counts: Counts | None = None
        self._version = self._position = 0
        self._removed = 0  # posts counted out since loading, whose nodes still take up room

    def counts(self, sql: sqlite3.Connection, collection: Collection, path: Path) -> Counts:
        """The graph that the connection's open transaction sees, which is of the wanted version."""
        with self._lock:
            if not self._counts or self._version != self.wanted:
                with file.decoding(path):
                    self._counts = self._catch_up(sql, collection)
            return self._counts

    def _catch_up(self, sql: sqlite3.Connection, collection: Collection) -> Counts:
        # If this is interrupted, the counts are half-changed, and must be loaded anew.
        counts, self._counts, start = self._counts, None, time.monotonic()
        version, last, posts, saved = collection.row(
            sql, "version, last_position, posts, snapshot_version"
        )
        is_kept = bool(counts) and saved <= self._version
        if not counts or not is_kept or self._removed >= max(_FEWEST_TO_RELOAD, posts):
            del counts
            counts, is_kept = self._load(sql, collection), False
        changed = backlog.since(sql, collection, self._version, self._position, _POSTS_AT_ONCE)
        for terms, sign in changed:
            counts.add(terms, sign)
            self._removed += len(terms.offsets) - 1 if is_kept and sign < 0 else 0
        self._version, self._position = version, last
        if not is_kept:
            self.seconds_to_load = time.monotonic() - start
        return counts

    def _load(self, sql: sqlite3.Connection, collection: Collection) -> Counts:
        """With a damaged snapshot, every post is in the backlog."""
        self._version = self._position = self._removed = 0
        try:
            snapshot = Snapshot(sql, collection)
            graph = snapshot.load()
        except file.UNDECODABLE:
            self.found_damage = True
            return Counts()
        self._version, self._position = snapshot.version, snapshot.position
        return Counts(graph)


class SharedReplica:
    """Lends the replica to reads. None of them waits long for another, or sees its version."""

    def __init__(self) -> None:
        self.newest: Replica | None = None
        self._lock = Lock()

    def borrow(self, user: object, version: int) -> Replica | None:
        """None if it is past that version, or a long read still needs an earlier one."""
        return self._wait_for(user, version, _SHORT_READ_SECONDS)

    def borrow_or_make(self, user: object, version: int) -> Replica:
        """A second replica is worth making once waiting for the first has taken as long."""
        patience = self.newest.seconds_to_load if self.newest else 0
        if replica := self._wait_for(user, version, patience):
            return replica
        with self._lock:
            replica = self._lend(user, version) or Replica(version)
            replica.users.add(user)
            if not self.newest or self.newest.wanted < version:
                self.newest = replica  # The old one is freed when its last read ends.
            return replica

    def _wait_for(self, user: object, version: int, seconds: float) -> Replica | None:
        deadline = time.monotonic() + seconds
        while self.newest and self.newest.wanted <= version:
            with self._lock:
                replica = self._lend(user, version)
            if replica or time.monotonic() >= deadline:
                return replica
            time.sleep(0.0005)
        return None

    def _lend(self, user: object, version: int) -> Replica | None:
        if not (replica := self.newest):
            return None
        replica.users.discard(user)  # Ctrl-C may have kept its last read from leaving.
        if replica.wanted > version or (replica.wanted < version and replica.users):
            return None
        replica.wanted = version
        replica.users.add(user)
        return replica
