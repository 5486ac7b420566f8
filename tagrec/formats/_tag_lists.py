"""Split lists of tags that were written as one text."""

import ast
import json
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from itertools import chain
from typing import Any

from tagrec.errors import InputError
from tagrec.formats._collect import drained, gathered
from tagrec.formats._reading import Row, Skipped
from tagrec.formats._source import Source

ZOTERO_MIXES_TAGS = (
    "This seems to be from Zotero, which writes its automatic tags among yours. "
    "Its CSV export tells them apart."
)

_QUOTED = r"""(?:'[^'\\]*'|"[^"\\]*")"""
_PYTHON_LIST = re.compile(rf"\[\s*{_QUOTED}(?:\s*,\s*{_QUOTED}){{0,999}}\s*\]")
_ANGLED = re.compile(r"(?:<[^<>]+>\s*)++")
_HASHTAGS = re.compile(r"(?:#[^\s#,;|]+[\s,]*)++")


def split(text: str, separator: str) -> list[str]:
    pieces = text.split() if separator == " " else text.split(separator)
    return [tag for piece in pieces if (tag := piece.strip())]


def split_angled(text: str) -> list[str]:
    return re.findall(r"<([^<>]+)>", text)


def self_delimited(text: str) -> list[Any] | None:
    """The tags of `["a", "b"]`, `['a', 'b']`, `<a><b>` or `#a #b`, which need no separator."""
    if text.startswith("["):
        with suppress(ValueError, RecursionError):
            return list(json.loads(text))
        with suppress(ValueError, SyntaxError):
            return ast.literal_eval(text) if _PYTHON_LIST.fullmatch(text) else None
    if _ANGLED.fullmatch(text):
        return split_angled(text)
    return re.findall(r"[^\s#,]+", text) if _HASHTAGS.fullmatch(text) else None


def split_rows(
    rows: Iterable[Row | Skipped], source: Source, choose: Callable[[set[str]], str]
) -> Iterator[Row | Skipped]:
    """Split tags with one separator for the whole file: row by row, "rye bread" would be two."""
    rows = iter(rows)
    for row in rows:
        if isinstance(row, Row) and _written(row):
            waiting = gathered(chain([row], rows))
            break
        yield row
    else:
        return
    texts = {_written(row) for row in waiting if isinstance(row, Row)} - {""}
    separator = source.options.tag_separator or choose(texts)
    for row in drained(waiting):
        if isinstance(row, Row) and isinstance(tags := row.fields.get("tags"), str):
            row.fields["tags"] = split(tags, separator)
        yield row


def own_tags(tags: list[Any]) -> list[Any]:
    """The names of tags that may be objects, without those that a program attached."""
    return [_name(tag) for tag in tags if not (isinstance(tag, dict) and _is_automatic(tag))]


def _is_automatic(tag: dict[str, Any]) -> bool:
    """As Zotero, Karakeep and Linkwarden mark it."""
    zoteros = "tag" in tag and tag.get("type") == 1
    return zoteros or tag.get("attachedBy") == "ai" or tag.get("aiGenerated") is True


def name_key(tag: Any) -> str | None:
    """Where a tag that is an object has its name."""
    keys = ("name", "label", "tag", "title", "uri") if isinstance(tag, dict) else ()
    return next((key for key in keys if key in tag), None)


def _name(tag: Any) -> Any:
    if key := name_key(tag):
        return tag[key]
    return str(tag) if isinstance(tag, float) else tag


def _written(row: Row) -> str:
    tags = row.fields.get("tags")
    return tags if isinstance(tags, str) else ""


def any_separator(texts: set[str]) -> str:
    """The separator of a file from an unknown program."""
    counts = {mark: sum(mark in text for text in texts) for mark in ("|", ";", "\n", ",")}
    best, second = sorted(counts, key=lambda mark: -counts[mark])[:2]
    if counts[best]:
        # Commas are common inside tags; a row that has only commas speaks for them all the same.
        rivals = [text for text in texts if second in text and (best == "," or best not in text)]
        if len(rivals) * (2 if second == "," else 10) <= counts[best]:
            return best
        raise InputError(
            f"Tags are separated by both {best!r} and {second!r}, as in {min(rivals)[:60]!r}. "
            "Choose one with --tag-separator."
        )
    spaced = spaces_separate(texts)
    if spaced is None:
        example = min(text for text in texts if len(text.split()) > 1)
        raise InputError(
            f"{example[:60]!r} could be one tag or several. Add --tag-separator space to split "
            "at spaces, or --tag-separator , to keep it whole."
        )
    return " " if spaced else ","


def spaces_separate(texts: set[str]) -> bool | None:
    """Whether spaces separate tags, or None if the texts do not tell.

    Separate tags turn up again in other company; the words of a phrase seldom do.
    """
    lists = [words for text in texts if len(words := text.split()) > 1]
    company = Counter(word for text in texts for word in set(text.split()))
    reused = [company[word] > 1 for words in lists for word in words]
    if 2 * sum(reused) > len(reused):
        return True if 2 * len(lists) >= len(texts) else None
    return False if 2 * len(lists) <= len(texts) else None
