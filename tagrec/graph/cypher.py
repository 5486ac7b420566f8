"""Loads the queries in cypher/."""

from functools import cache
from importlib.resources import files
from importlib.resources.abc import Traversable


def shipped(folder: str) -> Traversable:
    """`cypher` or `web`: inside the package once installed, beside it in a checkout."""
    package = files("tagrec")
    return package / folder if (package / folder).is_dir() else package / ".." / folder


@cache
def query(name: str, folder: str = "store") -> str:
    return (shipped("cypher") / folder / f"{name}.cypher").read_text(encoding="utf-8")
