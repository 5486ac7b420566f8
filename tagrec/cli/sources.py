import click

from tagrec.cli._shared import (
    echo_json,
    json_option,
    open_existing,
    plural,
    printable,
    progress_bar,
    store_option,
)


@click.group(invoke_without_command=True)
@json_option
@store_option
@click.pass_context
def command(ctx: click.Context, as_json: bool, store: str | None) -> None:
    """List where posts came from, or forget a source.

    \b
    Examples:
      tagrec sources
      tagrec sources forget old-export.html
    """
    if ctx.invoked_subcommand:
        if ctx.get_parameter_source("store") is click.core.ParameterSource.COMMANDLINE:
            raise click.UsageError("Put --store after the name of the source.")
        return
    with open_existing(store) as recommender:
        sources = recommender.imports.sources()
    if as_json:
        echo_json(sources)
        return
    for source in sources:
        excluded = f", without {', '.join(source.exclude)}" if source.exclude else ""
        facts = f"{plural(source.posts, 'post')}{', mirrored' * source.mirror}{excluded}"
        click.echo(printable(f"{source.id}  {source.time[:10]:10}  {source.address} ({facts})"))
    if not sources:
        click.echo("No post came from a file or a service.", err=True)


@command.command()
@click.argument("source", metavar="ID|PATH")
@click.option("--keep-posts", is_flag=True, help="Only stop following it.")
@store_option
def forget(source: str, keep_posts: bool, store: str | None) -> None:
    """Forget a source, and the posts that came from it alone.

    \b
    Example:
      tagrec sources forget old-export.html
    """
    with open_existing(store) as recommender, progress_bar("Forgetting"):
        forgotten, kept = recommender.imports.forget_source(source, keep_posts=keep_posts)
    reason = "" if keep_posts else " that you also have from elsewhere"
    click.echo(f"Forgot {plural(forgotten, 'post')}{f', and kept {kept:,}{reason}' * bool(kept)}.")
