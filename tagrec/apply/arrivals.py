"""Tag a service's new items as they arrive, and leave its older backlog alone."""

from typing import TYPE_CHECKING, Any

from tagrec.apply.plan import Plan, propose
from tagrec.apply.remote import Remote
from tagrec.apply.runs import write
from tagrec.apply.target import Outcome
from tagrec.collection import sources
from tagrec.services.service import Service
from tagrec.services.sync import Synced, source_of

if TYPE_CHECKING:
    from tagrec.recommender import Recommender


class Arrivals:
    def __init__(self, recommender: "Recommender", service: Service, **choices: Any) -> None:
        """`choices` are those of `propose`."""
        self._recommender, self._service, self._choices = recommender, service, choices
        self._waiting: list[str] = []
        # To the first sync of a service, all of its items are new.
        self._has_synced = sources.size(recommender.store, source_of(service).id) > 0

    def tag(self, synced: Synced) -> tuple[Plan, Outcome] | None:
        """One run, which `undo` takes back. None if no new item is ready.

        Items that are still being filled in or edited wait for the next call, as all do after an
        error.
        """
        if self._has_synced:
            self._waiting = [*dict.fromkeys([*self._waiting, *synced.arrived])]
        self._has_synced = True
        items = [item for item in self._service.items(self._waiting) if not item.names]
        self._waiting = [item.id for item in items]
        if not (ready := [item for item in items if item.ready]):
            return None
        target = Remote(self._recommender, self._service, among=ready)
        plan = propose(self._recommender, target, **self._choices)
        outcome = write(self._recommender, plan) if plan.proposals else Outcome()
        edited = target.keys(outcome.edited).values()
        self._waiting = [*(item.id for item in items if not item.ready), *edited]
        return (plan, outcome) if plan.untagged else None
