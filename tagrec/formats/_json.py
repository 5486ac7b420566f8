"""Walk JSON's objects and find their tags, for the formats that are made of them."""

import io
import json
import re
from collections.abc import Container, Generator, Iterable, Iterator, Sequence
from functools import lru_cache
from typing import Any

from tagrec.errors import InputError
from tagrec.formats._field_names import find_columns
from tagrec.formats._json_stream import JsonStream
from tagrec.formats._reading import ReadOptions, Skipped, skip
from tagrec.formats._slots import ANY_SEPARATOR, Editor, Fill, Slot, continued, quoted
from tagrec.formats._source import Source
from tagrec.formats._tag_lists import name_key

_NO_LIST = "The JSON holds no list of posts. Check --format."
_TOKEN = re.compile(r'("(?:[^"\\\n]++|\\.)*+")(\s*+:\s*+)?|[{}]')
_EMPTY = re.compile(r'""|null|\[\s*(?:""\s*)?\]')


def parse(line: str) -> Any:
    stream = JsonStream(io.StringIO(line), is_one_line=True)
    value = stream.value()
    stream.end()
    return value


def items(source: Source, *keys: str) -> Iterator[Any]:
    """Each value of the list that a document is, or holds under these keys, one at a time."""
    stream = JsonStream(source.characters())
    # The pages of an API's replies may have been saved one after another.
    while stream.peek():
        if not (yield from _items(stream, keys)):
            raise InputError(_NO_LIST)


def _items(stream: JsonStream, keys: tuple[str, ...]) -> Generator[Any, None, bool]:
    if stream.peek() != "{":
        yield from listed(stream)
        return True
    found = False
    for key in stream.keys():  # noqa: SIM118
        if key in keys:
            found |= yield from _items(stream, keys)
        else:
            stream.skip()
    return found


def listed(stream: JsonStream) -> Iterator[Any]:
    if stream.peek() != "[":
        stream.skip()
        raise InputError(_NO_LIST)
    return (stream.value() for _ in stream.elements())


def pruned(source: Source, keys: Container[str]) -> Any:
    """A document whose parts refer to each other, with only the keys that its reader needs."""
    stream = JsonStream(source.characters())
    document = stream.pruned(keys)
    stream.end()
    return document


def required_list(document: Any, key: str) -> list[Any]:
    found = document.get(key) if isinstance(document, dict) else document
    if not isinstance(found, list):
        raise InputError(_NO_LIST)
    return found


def list_at(holder: Any, key: str) -> list[Any]:
    value = holder.get(key) if isinstance(holder, dict) else None
    return value if isinstance(value, list) else [value] if value else []


def children(holder: Any, key: str) -> list[dict[str, Any]]:
    return [value for value in list_at(holder, key) if isinstance(value, dict)]


def objects(values: Iterable[Any]) -> Iterator[tuple[str, dict[str, Any]] | Skipped]:
    for number, value in enumerate(values, 1):
        place = f"item {number}"
        yield (place, value) if isinstance(value, dict) else skip(place, "It is not an object.")


def slots(text: str, options: ReadOptions) -> Iterator[Slot]:
    """Every object that has a key for tags, and every outermost one. Inner ones come first."""
    # For each object that is open: its start, and where the value of each of its keys starts.
    objects: list[tuple[int, dict[str, int]]] = []
    columns_of = lru_cache(1_024)(lambda keys: find_columns(keys, options.columns))
    for token in _TOKEN.finditer(text):
        if token[0] == "{":
            objects.append((token.start(), {}))
        elif token[2] and objects:
            objects[-1][1][token[1][1:-1]] = token.end()
        elif token[0] == "}" and objects:
            start, values = objects.pop()
            names = columns_of(tuple(values))
            outer = tuple(objects[-1][1]) if objects else ()
            if outer and outer[-1] in columns_of(outer).get("tags", ()):
                continue  # It is a tag.
            if "tags" in names:
                yield _value_slot(text, start, token.end(), values[names["tags"][0]])
            elif names.keys() & {"title", "url"} or not objects:
                key = json.dumps(options.columns.get("tags", "tags"))
                last = start + len(text[start : token.start()].rstrip())
                before = f"{', ' if values else ''}{key}: "
                yield Slot(start, token.end(), (last, last), _listed(before))


def _value_slot(text: str, start: int, end: int, value: int) -> Slot:
    if not (empty := _EMPTY.match(text, value)):
        try:
            held, stop = json.JSONDecoder(strict=False).raw_decode(text[value:end])
        except (ValueError, RecursionError):
            return Slot(start, end)
        span = value, value + stop
        fill = _extended(text[slice(*span)], held)
        return Slot(start, end, span, fill, tags=(span,), extends=True)
    return Slot(start, end, empty.span(), quoted("", _escape) if empty[0] == '""' else _listed(""))


def _extended(written: str, held: object) -> Fill | None:
    if isinstance(held, str):
        fill = continued(written[1:-1], _escape)
        return lambda tags, separator: f'"{fill(tags, separator)}"'
    if not isinstance(held, list):
        return None
    kept = written[:-1].rstrip()
    indent = kept[1:].removesuffix(kept[1:].lstrip())
    before = "," + (indent if "\n" in indent else " ")
    # Among tags that are objects, a new one is an object too.
    key = name_key(held[-1])

    def longer(tags: Sequence[str], _: str) -> str:
        items = (before + _dumps({key: tag} if key else tag) for tag in tags)
        return kept + "".join(items) + written[len(kept) :]

    return longer


def _listed(before: str) -> Fill:
    return lambda tags, _: before + dump_list(tags)


def dump_list(tags: Sequence[str]) -> str:
    return _dumps([*tags])


def _dumps(value: object) -> str:
    return json.dumps(value, ensure_ascii=False)


def _escape(text: str) -> str:
    return _dumps(text)[1:-1]


EDITOR = Editor(slots, ANY_SEPARATOR, escape=_escape)
