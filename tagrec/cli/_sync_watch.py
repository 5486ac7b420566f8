"""Follows mirrors and services until it is interrupted."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict
from functools import partial
from time import monotonic
from typing import TYPE_CHECKING, Any

import click

from tagrec.apply import Arrivals, Outcome, Plan
from tagrec.cli._shared import plural, printable, progress_bar
from tagrec.cli._sync_jobs import SOURCE_ERRORS, echo_json_now, show_synced, succeeds, sync_mirror
from tagrec.collection.imports.mirrors import Mirror
from tagrec.collection.imports.watching import turns
from tagrec.errors import ConflictError, EmptyStoreError, ServiceError
from tagrec.services import Service
from tagrec.services.polling import Poller

if TYPE_CHECKING:
    from tagrec.recommender import Recommender


def watch(
    recommender: "Recommender",
    mirrors: Sequence[Mirror],
    services: Sequence[Service],
    every: float,
    tagging: Mapping[str, Any] | None,
    as_json: bool,
    **once: bool,
) -> None:
    """--force holds for the first reading alone, or a disk that is unmounted would empty it all."""
    followed = [_Followed(recommender, service, tagging, as_json) for service in services]
    due = monotonic()
    for number, changed in enumerate(turns(mirrors)):
        choices = {} if number else once
        for mirror in changed:
            succeeds(partial(sync_mirror, recommender, mirror, as_json, bool(number), **choices))
        if monotonic() >= due:
            for each in followed:
                each.poll(**choices)
            due = monotonic() + every


class _Followed:
    """A service. An error is shown once, however long it lasts."""

    def __init__(
        self,
        recommender: "Recommender",
        service: Service,
        tagging: Mapping[str, Any] | None,
        as_json: bool,
    ) -> None:
        self._service, self._as_json = service, as_json
        self._poller = Poller(recommender, service)
        self._arrivals = None if tagging is None else Arrivals(recommender, service, **tagging)
        self._error = ""
        self._is_quiet = False
        if self._arrivals and service.caution:
            click.echo(service.caution, err=True)

    def poll(self, **choices: bool) -> None:
        try:
            self._follow(**choices)
        except (*SOURCE_ERRORS, ConflictError, EmptyStoreError) as error:
            if str(error) != self._error:
                click.ClickException(f"{error} tagrec keeps trying.").show()
            # The first sync after an outage is shown, to tell that the outage is over.
            self._is_quiet = self._is_quiet and not isinstance(error, ServiceError)
            self._error = str(error)
            self._poller.reset()
        else:
            self._error = ""

    def _follow(self, **choices: bool) -> None:
        with progress_bar(f"Syncing {self._service.name}") as advance:
            synced = self._poller.poll(progress=advance, **choices)
        if not synced:
            return
        if synced.id or not self._is_quiet:
            show_synced(synced, self._service, self._as_json)
        self._is_quiet = True
        if self._arrivals and (tagged := self._arrivals.tag(synced)):
            self._show_tagged(*tagged)

    def _show_tagged(self, plan: Plan, outcome: Outcome) -> None:
        name = self._service.name
        if self._as_json:
            echo_json_now({"service": name, **asdict(outcome)})
            return
        for id, reason in outcome.failed.items():
            click.echo(printable(f"Left alone {id}: {reason}"), err=True)
        for kind, threshold in plan.thresholds.items():
            if threshold.confidence is None:
                click.echo(threshold.sentence(kind), err=True)
        for post in (each.post for each in plan.proposals if each.post.id in outcome.done):
            title, tags = (post.title or post.url or post.text)[:70], outcome.done[post.id]
            click.echo(printable(f"{title}  [{post.id}]  + {', '.join(tags)}"))
        summary = f"{name}: tagged {len(outcome.done):,} of {plural(plan.untagged, 'new item')}."
        if outcome.done:
            summary += f" `tagrec apply {name} --undo` takes the tags back."
        click.echo(summary)
