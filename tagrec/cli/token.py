import click

from tagrec.server.token import given_token, kept_token, owners_token


@click.command()
@click.option("--new", is_flag=True, help="Replace it. A server takes it at its next start.")
def command(new: bool) -> None:
    """Print the token that `tagrec serve` asks for.

    \b
    Examples:
      tagrec token
      curl -H "Authorization: Bearer $(tagrec token)" http://127.0.0.1:8000/api/status
    """
    if new and given_token():
        raise click.ClickException("The token comes from TAGREC_TOKEN. Change or unset that.")
    click.echo(kept_token(new=True) if new else owners_token())
