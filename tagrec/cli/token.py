import click

from tagrec.cli._idle_options import refuse
from tagrec.cli._shared import open_existing, store_option
from tagrec.server.token import given_token, kept_token, owners_token


@click.command()
@click.option("--suggest-only", is_flag=True, help="One that can only ask for suggestions.")
@click.option("--new", is_flag=True, help="Revoke it, and make another.")
@store_option
@click.pass_context
def command(ctx: click.Context, suggest_only: bool, new: bool, store: str | None) -> None:
    """Print the token that `tagrec serve` asks for.

    With --collection or --suggest-only, print one that reaches only one collection of the store.
    A new one of those works at once. A server takes a new owner's token at its next start.

    \b
    Examples:
      tagrec token
      tagrec token --collection papers --suggest-only
      curl -H "Authorization: Bearer $(tagrec token)" http://127.0.0.1:8000/api/status
    """
    is_typed = ctx.get_parameter_source("collection") is click.core.ParameterSource.COMMANDLINE
    if is_typed or suggest_only:
        from tagrec.maintenance import tokens

        scope = tokens.SUGGESTING if suggest_only else tokens.EVERYTHING
        with open_existing(store) as recommender:
            click.echo(tokens.issue(recommender, owners_token(), scope, new=new))
        return
    refuse(["store"], "needs --collection or --suggest-only")
    if new and given_token():
        raise click.ClickException("The token comes from TAGREC_TOKEN. Change or unset that.")
    click.echo(kept_token(new=True) if new else owners_token())
