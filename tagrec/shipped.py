"""Finds the folders that are installed with the package."""

from importlib.resources import files
from importlib.resources.abc import Traversable


def shipped(folder: str) -> Traversable:
    """`cypher` or `web`: inside the package once installed, beside it in a checkout."""
    package = files("tagrec")
    return package / folder if (package / folder).is_dir() else package / ".." / folder
