import os

import click

from tagrec import formats
from tagrec.cli._read_options import read_options
from tagrec.cli._shared import (
    demo_option,
    open_recommender,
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
    help="Any address but loopback needs a secret in TAGREC_TOKEN.",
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
    demo: bool,
    store: str | None,
    options: formats.ReadOptions,
) -> None:
    """Serve the web page and the HTTP API, learning each FILE first.

    \b
    Examples:
      tagrec serve --demo
      tagrec serve bookmarks.html --port 8080
    """
    from tagrec.server import running

    token = os.environ.get("TAGREC_TOKEN")
    with running.listen(host, port, token) as listener, store_address(store, demo) as address:
        with open_recommender(address) as recommender:
            if files:
                learn_files(recommender, files, options)
        click.echo(f"Serving on {running.url_of(listener)} (Ctrl-C stops it)")
        running.run(listener, address, workers, token=token, fetch_private=fetch_private)
