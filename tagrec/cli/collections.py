import sys

import click

import tagrec
from tagrec.cli._shared import echo_json, json_option, open_whole, plural, whole_store_option


@click.group(invoke_without_command=True)
@json_option
@whole_store_option
@click.pass_context
def command(ctx: click.Context, as_json: bool, store: str | None) -> None:
    """List the store's collections, or add or remove one.

    Other commands choose one with --collection or TAGREC_COLLECTION. Learning makes it.

    \b
    Examples:
      tagrec learn papers.bib --collection papers
      tagrec collections
    """
    if ctx.invoked_subcommand:
        ctx.obj = store
        return
    with open_whole(store) as recommender:
        sizes = recommender.collections.sizes()
    if as_json:
        echo_json([{"name": name, "posts": posts} for name, posts in sizes.items()])
        return
    width = max(map(len, sizes))
    for name, posts in sizes.items():
        click.echo(f"{name:<{width}}  {plural(posts, 'post')}")


@command.command()
@click.argument("name")
@whole_store_option
@click.pass_context
def add(ctx: click.Context, name: str, store: str | None) -> None:
    """Make an empty collection.

    \b
    Example:
      tagrec collections add papers
    """
    with tagrec.open(_chosen(ctx, store), collection=name) as recommender:
        is_new = recommender.collections.add(name)
    click.echo(f"Made the collection {name}." if is_new else f"The collection {name} exists.")


@command.command()
@click.argument("name")
@click.option("--yes", is_flag=True, help="Do not ask first.")
@whole_store_option
@click.pass_context
def remove(ctx: click.Context, name: str, yes: bool, store: str | None) -> None:
    """Remove a collection, with its posts and settings. This cannot be undone.

    \b
    Example:
      tagrec collections remove papers
    """
    with open_whole(_chosen(ctx, store)) as recommender:
        posts = plural(recommender.collections.sizes(name)[name], "post")
        if not yes and sys.stdin.isatty():
            click.confirm(f"Remove {name} and its {posts}?", abort=True)
        recommender.collections.remove(name)
    click.echo(f"Removed the collection {name} and its {posts}.")


def _chosen(ctx: click.Context, store: str | None) -> str | None:
    """--store may come before the subcommand or after it."""
    is_typed = ctx.get_parameter_source("store") is click.core.ParameterSource.COMMANDLINE
    return store if is_typed else ctx.obj
