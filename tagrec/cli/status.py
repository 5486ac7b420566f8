import click

from tagrec.cli._shared import demo_option, echo_json, json_option, open_to_show, store_option


@click.command()
@json_option
@demo_option
@store_option
def command(as_json: bool, demo: bool, store: str | None) -> None:
    """Show how much has been learnt, and what is fitted.

    \b
    Example:
      tagrec status --json
    """
    with open_to_show(store, demo) as recommender:
        status, vocabulary = recommender.status(), recommender.vocabulary.show()
    if as_json:
        echo_json(status)
        return
    fitted = [f"{name} on {fit['posts']:,} posts" for name, fit in status["fitted"].items()]
    status["fitted"] = ", ".join(fitted) or "nothing yet; the built-in ranker answers"
    if vocabulary.loaded:
        status["subjects"] = vocabulary.subjects
    for name, value in status.items():
        click.echo(f"{name:<12}{value:,}" if isinstance(value, int) else f"{name:<12}{value}")
    if not (status["tagged"] or vocabulary.loaded):
        click.echo("\nThere is nothing to suggest from yet. Run `tagrec learn FILE`.")
