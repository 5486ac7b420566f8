from urllib.parse import quote

import click

from tagrec import formats
from tagrec.cli._idle_options import refuse
from tagrec.cli._read_options import READ_OPTIONS, read_options
from tagrec.cli._shared import (
    chosen_collection,
    demo_option,
    open_recommender,
    open_to_show,
    store_address,
    store_option,
)
from tagrec.cli.learn import learn_files


@click.command()
@click.argument("files", nargs=-1, metavar="[FILE]...")
@click.option(
    "--host",
    default="127.0.0.1",
    show_default=True,
    help="The address to listen on.",
)
@click.option(
    "--port", type=click.IntRange(0, 65535), default=8000, show_default=True, help="0 is any."
)
@click.option(
    "--workers", type=click.IntRange(1), default=1, show_default=True, help="Processes that answer."
)
@click.option(
    "--fetch-private", is_flag=True, help="Let the Fetch button reach your own network too."
)
@click.option(
    "--no-token",
    is_flag=True,
    help="Let every user of this machine in, unless TAGREC_TOKEN is set.",
)
@click.option(
    "--allow-origin",
    "origins",
    multiple=True,
    metavar="URL",
    help="Let this site's pages call the API from a browser, or with * any site's. Repeatable.",
)
@demo_option
@store_option
@read_options
def command(
    *,
    files: tuple[str, ...],
    host: str,
    port: int,
    workers: int,
    fetch_private: bool,
    no_token: bool,
    origins: tuple[str, ...],
    demo: bool,
    store: str | None,
    options: formats.ReadOptions,
) -> None:
    """Serve the web page and the HTTP API, learning each FILE first.

    It prints a link that signs in. Scripts get the same token from `tagrec token`.
    Each collection is served under /collections/NAME/, and the chosen one under / too.

    \b
    Examples:
      tagrec serve --demo
      tagrec serve bookmarks.html --port 8080
    """
    if not files:
        refuse(READ_OPTIONS, "needs a FILE to learn")
    from tagrec.server import running
    from tagrec.server.cross_origin import checked_origins
    from tagrec.server.guard import is_loopback
    from tagrec.server.token import given_token, kept_token

    is_only_the_demo = demo and not files and is_loopback(host)
    given = given_token()
    kept = None if given or no_token or is_only_the_demo else kept_token()
    token = given or kept
    checked_origins(origins, bool(token))
    with running.listen(host, port, token) as listener, store_address(store, demo) as address:
        with (open_recommender if files else open_to_show)(address) as recommender:
            if files:
                learn_files(recommender, files, options)
        url = running.url_of(listener)
        click.echo(f"Serving on {url} (Ctrl-C stops it)")
        if kept:  # A secret that was given is never printed, as this may go to a log.
            click.echo(f"Sign in at {url}#token={quote(kept, safe='')}")
        running.run(
            listener,
            address,
            workers,
            chosen_collection(),
            token=token,
            fetch_private=fetch_private,
            allow_origins=origins,
        )
