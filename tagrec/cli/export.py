import codecs
import sys
import tempfile
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

import click

from tagrec import formats
from tagrec.cli._shared import demo_option, open_existing, progress_bar, store_option
from tagrec.errors import InputError
from tagrec.post import Post

_BY_ENDING = {
    **dict.fromkeys([".html", ".htm"], "netscape"),
    ".csv": "csv",
    ".graphml": "graphml",
}
# Other programs would expect these files to hold something other than JSON Lines.
_OTHER_FORMATS = {
    *(".bib", ".bibtex", ".enex", ".nbib", ".ris"),
    *(".ods", ".parquet", ".tsv", ".xls", ".xlsx"),
    *(".atom", ".gexf", ".json", ".opml", ".rdf", ".rss", ".toml", ".ttl", ".xml", ".yaml", ".yml"),
    *(".docx", ".md", ".org", ".pdf"),
    *(".bz2", ".db", ".gz", ".sqlite", ".tar", ".tgz", ".xz", ".zip", ".zst"),
}


@click.command()
@click.option(
    "--format",
    "name",
    type=click.Choice(["jsonl", "csv", "netscape", "graphml"], case_sensitive=False),
    help="[default: by the ending of --output; else jsonl]",
)
@click.option(
    "-o",
    "--output",
    type=click.Path(dir_okay=False, allow_dash=True, path_type=Path),
    default="-",
    help="The file to write. [default: standard output]",
)
@click.option("--user", metavar="NAME", help="Write only this user's posts.")
@demo_option
@store_option
def command(
    name: str | None, output: Path, user: str | None, demo: bool, store: str | None
) -> None:
    """Write every post, or the graph, to a file.

    JSON Lines and CSV hold everything about a post, and `tagrec learn` reads them back. Bookmark
    HTML is for browsers and services, and GraphML holds the graph.

    \b
    Examples:
      tagrec export > posts.jsonl
      tagrec export -o bookmarks.html
    """
    ending = output.suffix.lower()
    if not name and ending not in _OTHER_FORMATS:
        name = _BY_ENDING.get(ending, "jsonl")
    if name == "graphml" and user is not None:
        raise click.UsageError("The graph is everyone's. Give --user with another format.")
    losses = []
    with open_existing(store, demo) as recommender:
        if output.resolve() == Path(recommender.store.address).resolve():
            raise InputError(f"{output} is the store itself. Choose another --output.")
        if not name:
            raise InputError(
                f"tagrec writes no {output.suffix} files. End the name in .jsonl, .csv, .html or "
                ".graphml, or give --format."
            )
        with _writing(output) as file:
            if name == "graphml":
                from tagrec.formats import graphml

                with progress_bar("Exporting"):
                    graphml.write(recommender.store, file)
            else:
                with progress_bar("Exporting", recommender.state.posts) as advance:
                    posts = _counted(recommender.posts(user=user), advance)
                    losses = formats.write(posts, file, name)
    for loss in losses:
        click.echo(loss, err=True)


def _counted(posts: Iterable[Post], advance: Callable[[int], object]) -> Iterator[Post]:
    for number, post in enumerate(posts, 1):
        if number % 1_000 == 0:
            advance(1_000)
        yield post


@contextmanager
def _writing(path: Path) -> Iterator[IO[str]]:
    """UTF-8 with untranslated line ends, whatever the locale and the system."""
    try:
        if path == Path("-"):
            yield codecs.getwriter("utf-8")(sys.stdout.buffer)  # type: ignore[misc]
            sys.stdout.buffer.flush()
        else:
            with _draft_of(path) as draft, draft.open("w", encoding="utf-8", newline="") as file:
                yield file
    except BrokenPipeError:
        raise
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror}. Choose another place.") from error


@contextmanager
def _draft_of(path: Path) -> Iterator[Path]:
    """An export that fails leaves the earlier one as it was. A pipe is written to directly."""
    if path.exists() and not path.is_file():
        yield path
        return
    target = path.resolve()
    with tempfile.TemporaryDirectory(prefix=".tagrec-", dir=target.parent) as folder:
        draft = Path(folder, target.name)
        draft.touch(mode=0o600)
        yield draft
        draft.replace(target)
