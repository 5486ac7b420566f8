"""Posts as a program hands them over: in a list, or in a pandas or Polars frame."""

import sys
from collections.abc import Iterable, Mapping
from datetime import date, datetime, time
from typing import Any, Protocol

import numpy as np

from tagrec.errors import InputError
from tagrec.post import FIELDS, Post, as_post

PostLike = Post | Mapping[str, Any]


class Frame(Protocol):
    @property
    def columns(self) -> Any: ...


_COLUMNS = ("id", *FIELDS)
_CONTENT = ("title", "text", "url", "resource")
_PLAIN = {str, int, type(None), datetime}


def posts_of(given: Any, *, titles: bool = False, with_tags: bool = True) -> list[Post]:
    """Checked posts. An error names its row. With `titles`, a row may be a title alone."""
    rows, posts = rows_of(given), list[Post]()
    try:
        for row in rows:
            if titles and not isinstance(row, (dict, Post, Mapping)):
                row = {"title": row}
            posts.append(post_of(row, with_tags))
    except InputError as error:
        if len(rows) == 1 and isinstance(given, list):
            raise
        row = len(posts)
        label = given.index[row : row + 1].tolist()[0] if _is_from("pandas", given) else row
        place = f"Row {row}" if label == row else f"Row {row} (index {label!r})"
        raise type(error)(f"{place}: {error}") from None
    return posts


def post_of(row: PostLike, with_tags: bool = True) -> Post:
    if isinstance(row, Post):
        post = as_post(row)
        return post.with_tags(()) if post.tags and not with_tags else post
    if isinstance(row, (dict, Mapping)):
        row = {
            name: value if type(value) in _PLAIN else plain(value)
            for name, value in row.items()
            if name in _COLUMNS and (with_tags or name != "tags")
        }
    return Post.from_json(row)


def rows_of(given: Any) -> list[Any]:
    if isinstance(given, Mapping | str | Post):
        raise InputError("Give a list of posts. Put a single post in [brackets].")
    if _is_from("polars", given, "LazyFrame"):
        given = given.collect()
    if _is_from("pandas", given, "DataFrame") or _is_from("polars", given, "DataFrame"):
        names = _known_columns([*given.columns])
        rows = zip(*(given[name].to_list() for name in names), strict=True)
        return [dict(zip(names, row, strict=True)) for row in rows]
    if not isinstance(given, Iterable):
        raise InputError(f"Give a list or a frame of posts, not {type(given).__name__}.")
    return [*given]


def _known_columns(columns: list[Any]) -> list[str]:
    """Others are passed over, but not if that would be a mistake."""
    for name in columns:
        if name not in _COLUMNS and str(name).lower() in {*_COLUMNS}.difference(columns):
            raise InputError(f"Rename the column {name!r} to {str(name).lower()!r}.")
        if name in _COLUMNS and columns.count(name) > 1:
            raise InputError(f"Two columns are called {name!r}. Drop one.")
    if not any(name in columns for name in _CONTENT):
        raise InputError(
            f"The frame needs one of the columns {', '.join(_CONTENT)}."
            f" It has {', '.join(map(str, columns[:10])) or 'none'}."
        )
    return [name for name in columns if name in _COLUMNS]


def plain(value: Any) -> Any:
    """A value of Python's own, or None for any kind of missing value."""
    if isinstance(value, np.ndarray):
        value = value.tolist()
    elif isinstance(value, np.generic):
        value = (value.astype("M8[us]") if isinstance(value, np.datetime64) else value).item()
    if isinstance(value, list | tuple):
        items = [item if type(item) is str else plain(item) for item in value]
        return items if isinstance(value, list) else (*items,)
    if isinstance(value, dict):
        return {name: plain(item) for name, item in value.items()}
    if isinstance(value, float):  # A column of whole numbers with a gap is one of floats.
        return None if value != value else int(value) if value.is_integer() else value
    if (pandas := sys.modules.get("pandas")) and (value is pandas.NA or value is pandas.NaT):
        return None
    if isinstance(value, date):
        return datetime.combine(value, value.timetz() if isinstance(value, datetime) else time())
    return value


def _is_from(library: str, value: object, *kinds: str) -> bool:
    """A library that was never imported has made nothing."""
    module = sys.modules.get(library)
    return bool(module) and isinstance(
        value, tuple(getattr(module, kind) for kind in kinds or ("DataFrame", "Series"))
    )
