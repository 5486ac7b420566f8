"""Where a collection lies in its database, and how it stood between two commits."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import neo4j

from tagrec.errors import StoreError, TagrecError
from tagrec.graph.names import DEFAULT_COLLECTION
from tagrec.graph.neo4j import posts
from tagrec.graph.neo4j.cypher import Runner, run
from tagrec.graph.store import State, check_format, horizon, latest_among, removed

WRITERS, COMMITS = "store", "gate"  # the nodes whose locks hold these back
NODES_AT_ONCE = 50_000  # in one step of a long job, such as removing a graph


@dataclass(frozen=True)
class Place:
    address: str
    collection: str = DEFAULT_COLLECTION
    space: int = 0  # the number that all its nodes carry

    @cached_property
    def given(self) -> dict[str, Any]:
        """Parameters of every query: above all, the names of its three TagrecStore nodes."""
        end = "" if self.collection == DEFAULT_COLLECTION else f"/{self.collection}"
        names = {"store": f"tagrec{end}", "gate": f"gate{end}", "commits": f"commits{end}"}
        return names | {"collection": self.collection, "space": self.space}

    def run(
        self, runner: Runner, files: str, seconds: int = 0, /, **given: Any
    ) -> list[neo4j.Record]:
        return run(runner, files, seconds, **self.given, **given)

    def gone(self) -> TagrecError:
        if self.collection != DEFAULT_COLLECTION:
            return removed(self.collection)
        return StoreError(f"The collection in {self.address} was deleted. Start tagrec again.")


@dataclass(frozen=True)
class Moment:
    place: Place
    state: State = field(default_factory=State)
    settings_version: int = -1
    commits: int = -1  # how many had begun

    def look(
        self, runner: Runner, lock: str, files: str = "state", /, **given: Any
    ) -> tuple["Moment", list[Any]]:
        """Take a lock. Gives the moment under it, and the posts of any `ids` that are given."""
        given |= {"settings_version": self.settings_version, "horizon": horizon()}
        reply = self.place.run(runner, files, lock=self.place.given[lock], **given)
        found = dict(reply[0].items()) if reply else {}
        check_format(found.get("format", 0), self.place.address)
        if found.get("space") != self.place.space:
            raise self.place.gone()
        settings = self.state.settings
        if found["settings"] is not None:
            settings = posts.values(found["settings"])
        latest = latest_among(found["last_times"])
        state = State(found["version"], found["posts"], found["tagged"], latest, settings)
        if (state, found["commits"]) == (self.state, self.commits):
            return self, found["records"]
        moment = Moment(self.place, state, found["settings_version"], found["commits"])
        return moment, found["records"]
