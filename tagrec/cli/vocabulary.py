import sys
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from tagrec.cli._shared import (
    collector_paused,
    echo_json,
    json_option,
    open_existing,
    open_recommender,
    plural,
    printable,
    progress_bar,
    store_option,
)
from tagrec.errors import NotFoundError

if TYPE_CHECKING:
    from tagrec.collection.vocabulary import Summary

_TAGS_NAMED = 5
_NONE = "There is no vocabulary. Load one with `tagrec vocabulary load FILE`."


@click.group()
def command() -> None:
    """Take tags from a list, or from a vocabulary of subjects with URIs.

    \b
    Examples:
      tagrec vocabulary load tags.txt
      tagrec vocabulary load yso.ttl --language fi
      tagrec vocabulary show
    """


@command.command()
@click.argument("file", type=click.Path(dir_okay=False, allow_dash=True))
@click.option(
    "--language", metavar="CODE", help="Whose labels are the tags. [default: that of the posts]"
)
@click.option(
    "--closed/--open",
    default=None,
    help="Whether only its subjects are suggested. [default: closed if it has URIs]",
)
@click.option("--encoding", metavar="NAME", help="That of a file that is not Unicode.")
@json_option
@store_option
@collector_paused()
def load(file: str, as_json: bool, store: str | None, **choices: Any) -> None:
    """Load SKOS, Annif's TSV or CSV, or one tag a line, in place of the present vocabulary.

    \b
    Example:
      tagrec vocabulary load tags.txt
    """
    source = sys.stdin.buffer if file == "-" else Path(file)
    with open_recommender(store) as recommender, progress_bar("Loading the vocabulary"):
        _show(recommender.vocabulary.load(source, **choices), as_json)


@command.command()
@click.argument("name", metavar="[LABEL|URI]", required=False)
@json_option
@store_option
def show(name: str | None, as_json: bool, store: str | None) -> None:
    """Describe the vocabulary, or one of its subjects.

    \b
    Example:
      tagrec vocabulary show "rye bread"
    """
    from tagrec.explore.subjects import described

    with open_existing(store) as recommender:
        if name is None:
            _show(recommender.vocabulary.show(), as_json)
            return
        subjects = described(recommender.store, name)
    if as_json:
        echo_json({"subjects": subjects})
    else:
        click.echo("\n\n".join(map(_subject_text, subjects)))


@command.command()
@store_option
def remove(store: str | None) -> None:
    """Remove the vocabulary. Posts get back the tags that they were learnt with.

    \b
    Example:
      tagrec vocabulary remove
    """
    with open_existing(store) as recommender, progress_bar("Removing the vocabulary"):
        if not recommender.vocabulary.remove():
            raise NotFoundError("There is no vocabulary to remove.")
    click.echo("Removed the vocabulary.")


def _show(summary: "Summary", as_json: bool) -> None:
    if as_json:
        echo_json(summary)
    else:
        click.echo("\n".join(map(printable, _sentences(summary))) if summary.loaded else _NONE)


def _sentences(summary: "Summary") -> list[str]:
    retired = f" and {summary.deprecated:,} deprecated" if summary.deprecated else ""
    lines = [
        f"{summary.name or 'The vocabulary'} has {plural(summary.subjects, 'subject')}{retired}."
        f" Your posts use {summary.used:,}."
    ]
    if len(summary.languages) > 1:
        lines.append(
            f"It has labels in {', '.join(summary.languages)}."
            f" Those in {summary.language} are the tags."
        )
    lines.append(
        "It is closed: only its subjects are suggested."
        if summary.closed
        else "It is open: other tags are suggested too."
    )
    if summary.outside:
        fate = ", and so not suggested unless you load it with --open" if summary.closed else ""
        lines.append(f"Tags that are not in it{fate}: {_some(summary.outside)}.")
    if summary.ambiguous:
        lines.append(
            "Tags that could mean several subjects, and so have no URI:"
            f" {_some(summary.ambiguous)}. Choose one with `tagrec tags merge TAG --into URI`."
        )
    return lines


def _some(tags: list[str]) -> str:
    more = f" and {len(tags) - _TAGS_NAMED:,} more" if len(tags) > _TAGS_NAMED else ""
    return ", ".join(tags[:_TAGS_NAMED]) + more


def _subject_text(subject: dict[str, Any]) -> str:
    rows = {
        "uri": subject["uri"],
        "notation": subject["notation"],
        **{f"label {code}": label for code, label in subject["labels"].items() if code},
        "also": "; ".join(subject["alternative"]),
        **{
            link: "; ".join(other["name"] for other in subject[link])
            for link in ("broader", "narrower", "related")
        },
        "posts": f"{subject['posts']:,}",
    }
    title = subject["name"] + " (deprecated)" * subject["deprecated"]
    lines = [title, *(f"  {name:<10}{value}" for name, value in rows.items() if value)]
    return "\n".join(map(printable, lines))
