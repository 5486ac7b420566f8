import sys
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from typing import TYPE_CHECKING, Any

import click

from tagrec import services
from tagrec.cli._import_report import bring_back_option, show_details
from tagrec.cli._read_options import read_options
from tagrec.cli._shared import (
    echo_json,
    json_option,
    open_recommender,
    plural,
    printable,
    progress_bar,
    store_option,
)
from tagrec.errors import InputError, NotFoundError, ServiceError
from tagrec.formats import ReadOptions

if TYPE_CHECKING:
    from tagrec.collection.imports.mirrors import Mirror
    from tagrec.collection.imports.report import Imported
    from tagrec.recommender import Recommender


@click.command("sync")
@click.argument("name", metavar="[PATH|SERVICE]", required=False)
@click.argument("address", default="")
@click.option(
    "--exclude",
    multiple=True,
    metavar="GLOB",
    help="Leave out the files or folders that fit. Repeatable; '' clears the list.",
)
@click.option("--watch", is_flag=True, help="Go on following the files, until Ctrl-C.")
@click.option(
    "--force", is_flag=True, help="Forget posts even if the source seems empty or broken."
)
@click.option("--user", default="", help="A name for this account, if one server has several.")
@bring_back_option
@read_options
@json_option
@store_option
def command(
    name: str | None,
    address: str,
    exclude: tuple[str, ...],
    watch: bool,
    user: str,
    options: ReadOptions,
    store: str | None,
    **choices: Any,
) -> None:
    """Mirror a file, a folder, or a linkding or paperless server.

    Renames and removed tags are followed, and what was deleted there is forgotten. A path's options
    are remembered. With no argument, every mirror is synced, and each server whose address is in
    LINKDING_URL or PAPERLESS_URL. A server's token is read from LINKDING_TOKEN or PAPERLESS_TOKEN.

    \b
    Examples:
      tagrec sync notes/ --exclude 'drafts/*' --watch
      tagrec sync linkding https://links.example.org
      tagrec sync
    """
    is_path, chosen = (
        name and name not in services.SERVICES,
        None if options == ReadOptions() else options,
    )
    if is_path and (address or user):
        raise click.UsageError(
            f"Give one path, or one of {', '.join(services.SERVICES)} and its address."
        )
    if not is_path and (exclude or chosen or (watch and name)):
        raise click.UsageError(
            "--exclude, --watch and the reading options are for a file or folder."
        )
    servers = [] if is_path else [name] if name else services.configured()
    connections = [services.connect(server, address, user) for server in servers]
    with open_recommender(store) as recommender:
        if name and is_path:
            mirrors = [recommender.imports.mirror(name, chosen, exclude or None)]
        else:
            mirrors = [] if name else recommender.imports.mirrors()
        if not (mirrors or (connections and not watch)):
            raise click.UsageError("Name a file, a folder or a service, as in: tagrec sync notes/")
        jobs = [partial(_sync_service, recommender, each, **choices) for each in connections]
        if not watch:
            jobs += [partial(_sync_mirror, recommender, each, **choices) for each in mirrors]
        has_failed = not all([*map(_succeeds, jobs)])
        if watch:
            with suppress(KeyboardInterrupt):
                _watch(recommender, mirrors, **choices)
    if has_failed:
        raise SystemExit(1)


def _watch(
    recommender: "Recommender", mirrors: list["Mirror"], as_json: bool, **once: bool
) -> None:
    """--force holds for the first reading alone, or a disk that is unmounted would empty it all."""
    changed: Iterator[Mirror] = recommender.imports.watch(mirrors)
    for number, mirror in enumerate(changed):
        choices = once if number < len(mirrors) else {}
        _succeeds(
            partial(_sync_mirror, recommender, mirror, as_json, quietly=not choices, **choices)
        )


def _succeeds(job: Callable[[], None]) -> bool:
    """One source that cannot be read does not hold up the others."""
    try:
        job()
    except (InputError, NotFoundError, ServiceError) as error:
        click.ClickException(str(error)).show()
        return False
    return True


def _sync_mirror(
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


def _sync_service(
    recommender: "Recommender", service: services.Service, as_json: bool, **choices: bool
) -> None:
    from tagrec.services.sync import sync

    with service, progress_bar(f"Syncing {service.name}") as advance:
        synced = sync(recommender, service, progress=advance, **choices)
    _show(synced, "service", service.name, as_json)
    for id, reason in () if as_json else synced.skipped.items():
        click.echo(f"Skipped {id}: {reason}", err=True)


def _show(synced: "Imported", kind: str, name: str, as_json: bool) -> None:
    if as_json:
        echo_json({kind: name, **synced.to_json()})
        sys.stdout.buffer.flush()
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
