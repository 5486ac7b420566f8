"""Options and helpers that several verbs use."""

import gc
import sys
import tempfile
from collections.abc import Callable, Iterator, Sized
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import click
import orjson

import tagrec
from tagrec.cli._idle_options import refuse
from tagrec.errors import InputError
from tagrec.graph import DEFAULT_COLLECTION, IN_MEMORY, require_store

if TYPE_CHECKING:
    from tagrec.recommender import Recommender

Command = TypeVar("Command", bound=Callable[..., Any])

_COLLECTION = "tagrec.collection"

whole_store_option = click.option(
    "--store",
    envvar="TAGREC_STORE",
    show_envvar=True,
    metavar="PATH|URL",
    help="A file, or a neo4j:// or bolt:// address. [default: a file in your data folder]",
)
# It does not heed TAGREC_COLLECTION, which would leave the others out unnoticed.
only_collection_option = click.option(
    "--collection", "only", metavar="NAME", help="Only this collection. [default: all]"
)
demo_option = click.option(
    "--demo", is_flag=True, help="Use model-labelled sample bookmarks, in a throwaway store."
)
cluster_option = click.option(
    "--cluster", metavar="ADDRESS", help="Share the work among a Dask scheduler's workers."
)
json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON.")


def store_option(command: Command) -> Command:
    """--store, and --collection, which `open_recommender` heeds with no help from the verb."""

    def note(ctx: click.Context, _: click.Parameter, name: str | None) -> None:
        is_typed = ctx.get_parameter_source("collection") is click.core.ParameterSource.COMMANDLINE
        if is_typed or _COLLECTION not in ctx.meta:  # It may have come before a subcommand.
            ctx.meta[_COLLECTION] = name

    collection_option = click.option(
        "--collection",
        envvar="TAGREC_COLLECTION",
        show_envvar=True,
        metavar="NAME",
        callback=note,
        expose_value=False,
        help="One of the store's collections. [default: default]",
    )
    return whole_store_option(collection_option(command))


def check_lasting(store: str | None) -> None:
    if store == IN_MEMORY:
        raise InputError(f"Only a Python program can use {IN_MEMORY}. Give the path of a file.")


def chosen_collection() -> str:
    name = click.get_current_context().meta.get(_COLLECTION)
    return DEFAULT_COLLECTION if name is None else str(name)


@contextmanager
def store_address(store: str | None, demo: bool = False) -> Iterator[str | None]:
    """The store to open: the one that was named, or a throwaway one that holds the demo."""
    check_lasting(store)
    if not demo:
        yield store
        return
    refuse(["store"], "does not go with --demo")
    from tagrec.demo import demo_posts

    with tempfile.TemporaryDirectory(prefix="tagrec-demo-") as folder:
        address = str(Path(folder, "demo.db"))
        with open_recommender(address) as recommender, progress_bar("Learning the demo"):
            recommender.learn(demo_posts(), fit=False)  # A fit would take most of the time.
        yield address


@contextmanager
def open_recommender(store: str | None, demo: bool = False) -> Iterator["Recommender"]:
    with (
        store_address(store, demo) as address,
        tagrec.open(address, collection=chosen_collection()) as recommender,
    ):
        yield recommender


@contextmanager
def open_existing(store: str | None, demo: bool = False) -> Iterator["Recommender"]:
    """For the verbs that have nothing to work on in a new store or collection."""
    from tagrec.collection.siblings import require

    if not demo:
        require_store(store)
    with open_recommender(store, demo) as recommender:
        require(recommender.store)
        yield recommender


def open_to_show(store: str | None, demo: bool = False) -> AbstractContextManager["Recommender"]:
    """For the verbs that can describe a new store, but must not pass over a mistyped name."""
    is_named = chosen_collection() != DEFAULT_COLLECTION
    return (open_existing if is_named else open_recommender)(store, demo)


def open_whole(store: str | None) -> "Recommender":
    """For the verbs that work on all of a store's collections."""
    require_store(store)
    return tagrec.open(store, collection=DEFAULT_COLLECTION)


@contextmanager
def collector_paused() -> Iterator[None]:
    """Posts and words form no cycles, yet searching them for some takes a third of a bulk job."""
    gc.disable()
    try:
        yield
    finally:
        gc.enable()


@contextmanager
def progress_bar(label: str, total: int | None = None) -> Iterator[Callable[[int], object]]:
    """A bar on a terminal's standard error. Call what it yields with each amount done."""
    if not sys.stderr.isatty():
        yield lambda done: None
        return
    from rich.console import Console
    from rich.progress import Progress

    with Progress(console=Console(stderr=True), transient=True) as bar:
        task = bar.add_task(label, total=total)
        yield lambda done: bar.advance(task, done)


def echo_json(value: Any) -> None:
    sys.stdout.buffer.write(orjson.dumps(value, option=orjson.OPT_APPEND_NEWLINE))


def printable(text: str) -> str:
    """A user's text without the control characters that a terminal would obey."""
    return "".join(" " if ord(mark) < 32 or 127 <= ord(mark) < 160 else mark for mark in text)


def posts_in(posts: int, collections: Sized) -> str:
    return plural(posts, "post") + f" of {len(collections):,} collections" * (len(collections) > 1)


def plural(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
