"""Parse JSON and walk its objects, for the formats that are made of them."""

import json
from collections.abc import Callable, Iterable, Iterator
from functools import cache
from typing import Any

from tagrec.errors import InputError, LimitError
from tagrec.formats._columns import Columns, find_columns
from tagrec.formats._reading import Skipped, skip
from tagrec.formats._source import Source


def parse(text: str) -> Any:
    """Unlike orjson, this takes the half emoji that a title cut short may end in."""
    try:
        return json.loads(text, strict=False)
    except RecursionError:
        raise LimitError("The JSON is nested too deeply. Flatten it.") from None
    except json.JSONDecodeError as error:
        line = f" on line {error.lineno}" if "\n" in text else ""
        near = " ".join(text[max(error.pos - 20, 0) : error.pos + 20].split())
        raise InputError(
            f"The JSON is broken{line}, near {near!r} ({error.msg}). Mend it or export it again."
        ) from None
    except ValueError:
        raise LimitError("A number in the JSON is too long. Put it in quotes.") from None


def items(document: Any, *keys: str) -> list[Any]:
    """The list that a document is, or holds under one of the keys."""
    if isinstance(document, dict):
        document = next((document[k] for k in keys if isinstance(document.get(k), list)), None)
    if not isinstance(document, list):
        raise InputError("The JSON holds no list of posts. Check --format.")
    return document


def objects(values: Iterable[Any]) -> Iterator[tuple[str, dict[str, Any]] | Skipped]:
    for number, value in enumerate(values, 1):
        place = f"item {number}"
        yield (place, value) if isinstance(value, dict) else skip(place, "It is not an object.")


def column_finder(source: Source) -> Callable[[tuple[str, ...]], Columns]:
    """Objects of one file mostly have the same keys, so each set of keys is looked at once."""
    return cache(lambda keys: find_columns(keys, source.options.columns))
