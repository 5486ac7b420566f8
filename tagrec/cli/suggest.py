from dataclasses import replace
from pathlib import Path
from typing import Any

import click

from tagrec import formats
from tagrec.cli._idle_options import refuse
from tagrec.cli._read_options import READ_OPTIONS, read_options
from tagrec.cli._shared import (
    cluster_option,
    collector_paused,
    demo_option,
    echo_json,
    json_option,
    open_existing,
    printable,
    progress_bar,
    store_option,
)
from tagrec.errors import InputError
from tagrec.post import Post, clues_from, united_clues
from tagrec.suggestion import Suggestion, answer_json

_REASONS_SHOWN = 3


@click.command()
@click.argument("title", nargs=-1)
@click.option("--text", help="The post's description or body.")
@click.option("--url", help="Its address. Nothing is fetched without --fetch.")
@click.option("--fetch", is_flag=True, help="Fetch the URL and read that page.")
@click.option(
    "--file",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    help="Read an HTML, PDF, Word or text document.",
)
@click.option("--user", help="Who is tagging, in a collection with several users.")
@click.option("--resource", help="What the post is about, such as a DOI.")
@click.option(
    "--clue",
    "clues",
    multiple=True,
    metavar="NAME=VALUE",
    help="Other evidence, such as author=Lovelace or folder=Recipes. Repeatable.",
)
@click.option("--tag", "tags", multiple=True, help="A tag that is already chosen. Repeatable.")
@click.option("--only", multiple=True, metavar="TAG", help="Choose among these tags. Repeatable.")
@click.option("--batch", metavar="FILE", help="Answer every post of a file; its tags are not read.")
@click.option("-k", type=click.IntRange(1), help="Show the best K. [default: those worth showing]")
@click.option("--method", help="A method from `tagrec methods`.")
@click.option("--new-tags/--no-new-tags", default=None, help="Allow tags that you have never used.")
@click.option("--language", metavar="CODE", help="Show the vocabulary's labels in this language.")
@click.option("--explain", is_flag=True, help="Show the reasons, with example posts.")
@json_option
@demo_option
@cluster_option
@store_option
@read_options
@collector_paused()
def command(
    *,
    batch: str | None,
    k: int | None,
    method: str | None,
    new_tags: bool | None,
    language: str | None,
    only: tuple[str, ...],
    explain: bool,
    as_json: bool,
    demo: bool,
    cluster: str | None,
    store: str | None,
    options: formats.ReadOptions,
    **about: Any,
) -> None:
    """Suggest tags for a title, a document, or every post of a file.

    \b
    Examples:
      tagrec suggest "Getting started with jQuery plugins" --explain
      tagrec suggest --file paper.pdf --tag biology
      tagrec suggest --batch backlog.jsonl -k 5 --json
    """
    if batch and any(about.values()):
        raise click.UsageError("--batch takes its posts from the file, so give no other post.")
    if not batch:
        refuse([*READ_OPTIONS, "cluster"], "needs --batch")
    if about["file"]:
        refuse(["fetch"], "does not go with --file")
    posts = _read_batch(batch, options) if batch else [_one_post(**about)]
    with (
        open_existing(store, demo) as recommender,
        progress_bar("Suggesting", len(posts)) as bar,
    ):
        answers = recommender.suggest_many(
            posts,
            k=k,
            method=method,
            explain=explain,
            new_tags=new_tags,
            language=language,
            only=only or None,
            chosen=not batch,
            cluster=cluster,
            progress=bar,
        )
    for post, suggestions in zip(posts, answers, strict=True):
        if as_json:
            echo_json(answer_json(post.id, suggestions))
            continue
        if batch:
            click.secho(printable(post.title or post.url or post.id or post.text[:80]), bold=True)
        _show(suggestions, indent="  " if batch else "")


def _read_batch(file: str, options: formats.ReadOptions) -> list[Post]:
    if options.vocabulary:
        click.echo(
            "--vocabulary labels a file's tags, which are not read here."
            " To suggest from a vocabulary, run `tagrec vocabulary load`.",
            err=True,
        )
    reading = formats.read(file, replace(options, vocabulary=None))
    if reading.skipped:
        # Leaving a row out would pair every later answer with the wrong row.
        raise InputError(f"{file}: {reading.skipped[0]}")
    for warning in reading.warnings:
        if warning.startswith("--"):  # The others are mostly about tags, which are not read.
            click.echo(printable(f"{file}: {warning}"), err=True)
    return reading.posts


def _one_post(title: tuple[str, ...], fetch: bool, file: Path | None, **fields: Any) -> Post:
    post = Post.from_json(
        {"title": " ".join(title), **fields, "clues": clues_from(fields["clues"])}
    )
    if not (title or file or any(fields.values())):
        raise click.UsageError("Give a title, --text, --url, --file or --batch.")
    if not post.url and post.title.startswith(("http://", "https://")) and " " not in post.title:
        post = replace(post, title="", url=post.title)
    if file:
        from tagrec.documents import DOCUMENT_BYTES, read_document

        with file.open("rb") as opened:
            read = read_document(opened.read(DOCUMENT_BYTES + 1), file.name).to_post()
    elif fetch:
        if not post.url:
            raise click.UsageError("--fetch needs a --url.")
        from tagrec.fetch import fetch as fetch_document

        read = fetch_document(post.url, allow_private=True).to_post()
    else:
        return post
    text, clues = f"{post.text}\n{read.text}".strip(), united_clues(post.clues, read.clues)
    return replace(post, title=post.title or read.title, text=text, clues=clues)


def _show(suggestions: list[Suggestion], indent: str) -> None:
    if not suggestions:
        click.echo(f"{indent}No tag is likely enough. -k 5 shows the best five anyway.", err=True)
    width = max((len(each.label or each.tag) for each in suggestions), default=0)
    for suggestion in suggestions:
        tag = click.style(printable(suggestion.label or suggestion.tag).ljust(width), bold=True)
        remark = "(new)" if suggestion.new else printable(suggestion.uri)
        click.echo(f"{indent}{tag}  {suggestion.score:.2f}  {remark}".rstrip())
        for reason in suggestion.reasons[:_REASONS_SHOWN]:
            click.echo(f"{indent}    {printable(reason.text)}")
        for example in suggestion.examples:
            like = printable(example.title or example.url or example.text)
            click.secho(f"{indent}    like: {like[:88]}", dim=True)
