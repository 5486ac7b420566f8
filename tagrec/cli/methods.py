import click

from tagrec import methods
from tagrec.cli._shared import echo_json, json_option


@click.command()
@json_option
def command(as_json: bool) -> None:
    """List the methods that --method takes.

    \b
    Example:
      tagrec methods
    """
    described = methods.describe()
    if as_json:
        echo_json(described)
        return
    formatter = click.HelpFormatter(max_width=100)
    formatter.write_dl([(method["name"], method["summary"]) for method in described])
    click.echo(formatter.getvalue(), nl=False)
