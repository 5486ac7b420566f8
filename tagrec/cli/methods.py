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
    formatter.write_dl([(method["name"], _summary(method)) for method in described])
    click.echo(formatter.getvalue(), nl=False)


def _summary(method: methods.Description) -> str:
    if method["installed"]:
        return method["summary"]
    return f"Not installed: pip install 'tagrec[{method['extra']}]'. {method['summary']}"
