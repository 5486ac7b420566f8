"""What a source hands over at one reading."""

import os
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field, replace
from operator import attrgetter
from pathlib import Path
from typing import Any, NamedTuple

from tagrec.collection import identity
from tagrec.collection.sources import Source, storable
from tagrec.formats import IdScope, Place, Reading
from tagrec.post import FIELDS, Post, distinct, united_clues

IN_PYTHON = Source.at("stream", "Python")


class Item(NamedTuple):
    """One post, as its source has it."""

    post: Post
    place: Place
    silent: Collection[str] = ()  # fields that the source has no place for
    version: str = ""  # a service's mark of how it stands
    row: int = 0  # its index among the posts that were read

    @property
    def scope(self) -> IdScope:
        return self.place.id_scope if self.post.id else IdScope.FILE

    @property
    def wanted_id(self) -> str:
        return self.post.id or self.post.natural_id()

    @property
    def key(self) -> str:
        """A note's key is its file."""
        return "" if self.place.id_scope is IdScope.NOTE else self.post.id


@dataclass
class Delivery:
    source: Source
    items: list[Item]
    format: str = ""
    # Files that are there but were not read, whose posts therefore have not gone.
    unread: set[str] = field(default_factory=set)
    skipped: int = 0
    repeats: int = 0  # rows that are part of another's item
    mirror: Mapping[str, Any] | None = None

    @classmethod
    def of_reading(cls, reading: Reading, source: Source) -> "Delivery":
        places = {place: place._replace(file=storable(place.file)) for place in {*reading.places}}
        items, repeats = _items(reading.posts, [*map(places.__getitem__, reading.places)])
        read = {place.file for place in places.values()}
        unread = {storable(skipped.file) for skipped in reading.skipped} - read
        return cls(source, items, reading.format, unread, len(reading.skipped), repeats)

    @classmethod
    def of_posts(cls, posts: list[Post]) -> "Delivery":
        place = Place("python", IdScope.COLLECTION)
        items, repeats = _items(posts, [place] * len(posts))
        return cls(IN_PYTHON, items, place.format, repeats=repeats)

    def has_notes(self) -> bool:
        return any(item.place.id_scope is IdScope.NOTE for item in self.items)

    def has_local_keys(self) -> bool:
        """Whether any id means something only in this source."""
        return self.has_notes() or any(i.key and i.scope is IdScope.FILE for i in self.items)


def source_of(path: str | os.PathLike[str]) -> Source:
    """A pipe has no place that it could be read from again."""
    is_pipe = path == "-" or (
        Path(path).exists() and not (Path(path).is_file() or Path(path).is_dir())
    )
    return Source.at("stream", "standard input") if is_pipe else Source.of_path(path)


def _items(posts: list[Post], places: list[Place]) -> tuple[list[Item], int]:
    by_file: dict[str, list[int]] = {}
    for row, place in enumerate(places):
        by_file.setdefault(place.file, []).append(row)
    items: list[Item] = []
    for rows in by_file.values():
        silent = _silent(places[rows[0]], [posts[row] for row in rows])
        items += _folded(Item(posts[row], places[row], silent, "", row) for row in rows)
    if all(item.post.time for item in items):
        items.sort(key=attrgetter("post.time"))  # Exports list the newest first.
    return items, len(posts) - len(items)


def _silent(place: Place, posts: list[Post]) -> tuple[str, ...]:
    """A browser's export has no tags at all, which does not mean that they were removed."""
    if place.id_scope is IdScope.NOTE:
        return ()
    is_whole = place.id_scope is IdScope.COLLECTION and any(post.id for post in posts)
    # Elsewhere clues do go: a folder stops being one when it is learnt as a tag.
    names = ("tags", "clues") if is_whole else [name for name in FIELDS if name != "clues"]
    return tuple(name for name in names if not any(map(attrgetter(name), posts)))


def _folded(items: Iterable[Item]) -> list[Item]:
    """Rows of one file are one post if they are the same page and say the same of it."""
    kept: dict[object, Item] = {}
    for item in items:
        post = item.post
        sign = post.id if item.scope is IdScope.COLLECTION else identity.sign_of_row(post)
        first = kept.setdefault(sign, item)
        if first is not item:
            if item.scope is not IdScope.COLLECTION:  # There the later row replaces.
                tags = distinct([*first.post.tags, *post.tags])
                clues = united_clues(first.post.clues, post.clues)
                post = replace(
                    first.post, tags=tags, time=first.post.time or post.time, clues=clues
                )
            kept[sign] = first._replace(post=post)
    return [*kept.values()]
