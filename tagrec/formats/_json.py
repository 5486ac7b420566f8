"""Walk JSON's objects and find their tags, for the formats that are made of them."""

import json
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache
from typing import Any

from tagrec.errors import InputError, LimitError
from tagrec.formats._field_names import Columns, find_columns
from tagrec.formats._reading import ReadOptions, Skipped, skip
from tagrec.formats._slots import ANY_SEPARATOR, Editor, Fill, Slot, quoted
from tagrec.formats._source import Source

_TOKEN = re.compile(r'("(?:[^"\\\n]++|\\.)*+")(\s*+:\s*+)?|[{}]')
_EMPTY = re.compile(r'""|null|\[\s*(?:""\s*)?\]')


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


def slots(text: str, options: ReadOptions) -> Iterator[Slot]:
    """Every object that has a key for tags, and every outermost one. Inner ones come first."""
    # For each object that is open: its start, and where the value of each of its keys starts.
    objects: list[tuple[int, dict[str, int]]] = []
    for token in _TOKEN.finditer(text):
        if token[0] == "{":
            objects.append((token.start(), {}))
        elif token[2] and objects:
            objects[-1][1][token[1][1:-1]] = token.end()
        elif token[0] == "}" and objects:
            start, values = objects.pop()
            names = find_columns(values, options.columns)
            if "tags" in names:
                yield _value_slot(text, start, token.end(), values[names["tags"][0]])
            elif names.keys() & {"title", "url"} or not objects:
                key = json.dumps(options.columns.get("tags", "tags"))
                last = start + len(text[start : token.start()].rstrip())
                before = f"{', ' if values else ''}{key}: "
                yield Slot(start, token.end(), (last, last), _listed(before))


def _value_slot(text: str, start: int, end: int, value: int) -> Slot:
    if not (empty := _EMPTY.match(text, value)):
        return Slot(start, end)
    fill = quoted("", lambda tags: _dumps(tags)[1:-1]) if empty[0] == '""' else _listed("")
    return Slot(start, end, empty.span(), fill)


def _listed(before: str) -> Fill:
    return lambda tags, _: before + dump_list(tags)


def dump_list(tags: Sequence[str]) -> str:
    return _dumps([*tags])


def _dumps(value: object) -> str:
    return json.dumps(value, ensure_ascii=False)


EDITOR = Editor(slots, ANY_SEPARATOR)
