from contextlib import ExitStack, suppress
from functools import partial
from typing import Any

import click

from tagrec import services
from tagrec.cli._idle_options import refuse
from tagrec.cli._import_report import bring_back_option
from tagrec.cli._read_options import read_options
from tagrec.cli._shared import json_option, open_recommender, store_option
from tagrec.cli._sync_jobs import succeeds, sync_mirror, sync_service
from tagrec.formats import ReadOptions


@click.command("sync")
@click.argument("name", metavar="[PATH|SERVICE]", required=False)
@click.argument("address", default="")
@click.option(
    "--exclude",
    multiple=True,
    metavar="GLOB",
    help="Leave out the files or folders that fit. Repeatable; '' clears the list.",
)
@click.option("--watch", is_flag=True, help="Go on following, until Ctrl-C.")
@click.option(
    "--every",
    type=click.IntRange(1, 86_400),
    metavar="SECONDS",
    default=60,
    show_default=True,
    help="With --watch, how often a service is asked.",
)
@click.option(
    "--tag-new", is_flag=True, help="With --watch, write tags to a service's items as they arrive."
)
@click.option(
    "--confidence",
    type=click.FloatRange(0, 1),
    help="With --tag-new, the least score that a tag needs. The default is that of `apply`.",
)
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
    every: int,
    tag_new: bool,
    confidence: float | None,
    user: str,
    options: ReadOptions,
    store: str | None,
    **choices: Any,
) -> None:
    """Mirror a file, a folder or a service: linkding, paperless, karakeep or zotero.

    Renames and removed tags are followed, and what was deleted there is forgotten. A path's options
    are remembered. A service's address and token are read from variables such as LINKDING_URL and
    LINKDING_TOKEN. With no argument, every mirror is synced, and each service whose address is set.

    \b
    Examples:
      tagrec sync notes/ --exclude 'drafts/*' --watch
      tagrec sync linkding https://links.example.org
      tagrec sync paperless --watch --tag-new
      tagrec sync
    """
    is_path = name and name not in services.SERVICES
    chosen = None if options == ReadOptions() else options
    servers = [] if is_path else [name] if name else services.configured()
    if is_path and (address or user):
        raise click.UsageError(
            f"Give one path, or one of {', '.join(services.SERVICES)} and its address."
        )
    if not is_path and (exclude or chosen):
        raise click.UsageError("--exclude and the reading options are for a file or folder.")
    if not (watch and servers):
        refuse(["every", "tag_new"], "needs --watch and a service")
    if not tag_new:
        refuse(["confidence"], "needs --tag-new")
    with ExitStack() as stack:
        connections = [stack.enter_context(services.connect(s, address, user)) for s in servers]
        recommender = stack.enter_context(open_recommender(store))
        if name and is_path:
            mirrors = [recommender.imports.mirror(name, chosen, exclude or None)]
        else:
            mirrors = [] if name else recommender.imports.mirrors()
        if not (mirrors or connections):
            raise click.UsageError("Name a file, a folder or a service, as in: tagrec sync notes/")
        if watch:
            from tagrec.cli import _sync_watch

            tagging = {"confidence": confidence} if tag_new else None
            with suppress(KeyboardInterrupt):
                _sync_watch.watch(recommender, mirrors, connections, every, tagging, **choices)
            return
        jobs = [partial(sync_service, recommender, each, **choices) for each in connections]
        jobs += [partial(sync_mirror, recommender, each, **choices) for each in mirrors]
        has_failed = not all([*map(succeeds, jobs)])
    if has_failed:
        raise SystemExit(1)
