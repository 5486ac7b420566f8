from dataclasses import asdict

import click

from tagrec.cli._shared import echo_json, json_option, open_recommender, progress_bar, store_option


@click.command("sync")
@click.argument("name", metavar="[SERVICE]", required=False)
@click.argument("address", default="")
@click.option("--user", default="", help="A name for this account, if one server has several.")
@click.option("--force", is_flag=True, help="Go on even if the server lists none of its old items.")
@json_option
@store_option
def command(
    name: str | None, address: str, user: str, force: bool, as_json: bool, store: str | None
) -> None:
    """Learn from a linkding or paperless server.

    What was deleted there is forgotten. The token is read from LINKDING_TOKEN or PAPERLESS_TOKEN,
    and the address, if none is given, from LINKDING_URL or PAPERLESS_URL. With no SERVICE, each one
    whose address is set is synced.

    \b
    Example:
      export LINKDING_TOKEN=...
      tagrec sync linkding https://links.example.org
    """
    from tagrec import services
    from tagrec.services.sync import sync

    if not (names := [name] if name else services.configured()):
        raise click.UsageError("Name a service, as in: tagrec sync linkding https://example.org")
    connections = [services.connect(name, address, user) for name in names]
    with open_recommender(store) as recommender:
        for service in connections:
            with service, progress_bar(f"Syncing {service.name}") as advance:
                synced = sync(recommender, service, force=force, progress=advance)
            if as_json:
                echo_json({"service": service.name, **asdict(synced)})
                continue
            click.echo(
                f"{service.name}: {synced.added:,} added, {synced.replaced:,} replaced, "
                f"{synced.unchanged:,} unchanged, {synced.forgotten:,} forgotten."
            )
            for id, reason in synced.skipped.items():
                click.echo(f"Skipped {id}: {reason}", err=True)
