"""`tagrec neo4j`: run a Neo4j server for tagrec, without Docker."""

import os
import secrets
import shlex
import signal
from contextlib import suppress
from pathlib import Path

import click
from platformdirs import user_data_path

from tagrec.errors import StoreError

_PORT = click.IntRange(1, 65535)


@click.command()
@click.option(
    "--home",
    type=click.Path(file_okay=False, writable=True, path_type=Path),
    help="Folder for the server's data.  [default: in your data folder]",
)
@click.option("--bolt-port", type=_PORT, default=7687, show_default=True, help="Port for tagrec.")
@click.option("--http-port", type=_PORT, default=7474, show_default=True, help="Port for Browser.")
def command(home: Path | None, bolt_port: int, http_port: int) -> None:
    """Run Neo4j and Neo4j Browser on this machine, until Ctrl-C.

    Needs Java 17 or 21, and Maven for the first start, which downloads Neo4j. The server listens
    on loopback only. Its password is NEO4J_PASSWORD, or else one that is generated and kept with
    the data. Paste the printed lines into another terminal to point tagrec at it.

    \b
    Example:
      tagrec neo4j --bolt-port 7688 --http-port 7475
    """
    from rich.console import Console

    from tagrec.graph.neo4j.local_server import USERNAME, LocalNeo4j

    home = (home or user_data_path("tagrec") / "neo4j").resolve()
    password_file = home / "password"
    chosen = os.environ.get("NEO4J_PASSWORD")
    server = LocalNeo4j(home, chosen or _kept_password(password_file), bolt_port, http_port)
    # A plain `kill` must stop the server too, not leave it running alone.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with suppress(KeyboardInterrupt):
        try:
            with Console(stderr=True).status("Starting Neo4j (the first start downloads it)"):
                server.start()
            click.echo(f"export TAGREC_STORE={server.uri}\nexport NEO4J_USERNAME={USERNAME}")
            # The password itself stays out of terminals and logs.
            if chosen:
                click.echo("# Export the same NEO4J_PASSWORD as here.")
            else:
                click.echo(f'export NEO4J_PASSWORD="$(cat {shlex.quote(str(password_file))})"')
            click.echo(f"# Neo4j Browser is at {server.browser_url} and Ctrl-C stops the server.")
            server.wait()
            raise StoreError(f"Neo4j stopped by itself. See {server.log}.")
        finally:
            server.stop()


def _kept_password(file: Path) -> str:
    if not file.exists():
        if (file.parent / "data/databases").exists():
            raise StoreError(f"Set NEO4J_PASSWORD to the password of the Neo4j in {file.parent}.")
        file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        file.touch(mode=0o600)
        file.write_text(secrets.token_hex(16))
    return file.read_text().strip()
