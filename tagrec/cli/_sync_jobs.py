"""Syncs one source, and prints what came of it."""

import sys
from collections.abc import Callable
from typing import TYPE_CHECKING

import click

from tagrec.cli._import_report import show_details
from tagrec.cli._shared import echo_json, plural, printable, progress_bar
from tagrec.errors import InputError, NotFoundError, ServiceError

if TYPE_CHECKING:
    from tagrec.collection.imports.mirrors import Mirror
    from tagrec.collection.imports.report import Imported
    from tagrec.recommender import Recommender
    from tagrec.services import Service
    from tagrec.services.sync import Synced

SOURCE_ERRORS = (InputError, NotFoundError, ServiceError)


def succeeds(job: Callable[[], None]) -> bool:
    """One source that cannot be read does not hold up the others."""
    try:
        job()
    except SOURCE_ERRORS as error:
        click.ClickException(str(error)).show()
        return False
    return True


def sync_mirror(
    recommender: "Recommender",
    mirror: "Mirror",
    as_json: bool,
    quietly: bool = False,
    **choices: bool,
) -> None:
    with progress_bar(f"Syncing {mirror.source.path.name!r}") as advance:
        synced = recommender.imports.sync(mirror, progress=advance, **choices)
    if synced.id or not quietly:
        _show(synced, "path", mirror.source.name, as_json)


def sync_service(
    recommender: "Recommender", service: "Service", as_json: bool, **choices: bool
) -> None:
    from tagrec.services.sync import sync

    with progress_bar(f"Syncing {service.name}") as advance:
        synced = sync(recommender, service, progress=advance, **choices)
    show_synced(synced, service, as_json)


def show_synced(synced: "Synced", service: "Service", as_json: bool) -> None:
    _show(synced, "service", service.name, as_json)
    for id, reason in () if as_json else synced.skipped.items():
        click.echo(printable(f"Skipped {id}: {reason}"), err=True)


def echo_json_now(value: object) -> None:
    echo_json(value)
    sys.stdout.buffer.flush()


def _show(synced: "Imported", kind: str, name: str, as_json: bool) -> None:
    if as_json:
        echo_json_now({kind: name, **synced.to_json()})
        return
    show_details(synced)
    if synced.missing:
        click.echo(
            f"Kept {plural(synced.missing, 'post')} that may be in the rows that cannot be read."
            " Mend those, or add --force.",
            err=True,
        )
    click.echo(
        f"{printable(name)}: {synced.added:,} added, {synced.replaced:,} replaced, "
        f"{synced.unchanged:,} unchanged, {synced.forgotten:,} forgotten."
    )
