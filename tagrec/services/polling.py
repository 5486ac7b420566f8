"""Keep a collection up to date with a server that sends no word of its changes."""

from typing import TYPE_CHECKING, Any

from tagrec.services.service import Service
from tagrec.services.sync import Synced, sync

if TYPE_CHECKING:
    from tagrec.recommender import Recommender

# A stamp misses some changes, such as a renamed tag, so every so many polls list everything.
_POLLS_PER_LISTING = 10


class Poller:
    def __init__(self, recommender: "Recommender", service: Service) -> None:
        self._recommender = recommender
        self._service = service
        self._stamp: str | None = None
        self._quiet_polls = 0

    def poll(self, **choices: Any) -> Synced | None:
        """Sync, unless nothing seems to have changed. `choices` are those of `sync`."""
        # Taken first, so that a change during the sync shows at the next poll.
        stamp = self._service.stamp()
        self._quiet_polls += 1
        if stamp == self._stamp and self._quiet_polls < _POLLS_PER_LISTING:
            return None
        synced = sync(self._recommender, self._service, **choices)
        self._stamp, self._quiet_polls = stamp, 0
        return synced

    def reset(self) -> None:
        """Let the next poll sync in any case."""
        self._stamp = None
