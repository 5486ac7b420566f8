"""Give tags other names where they stand, and change nothing else.

An editor says in which parts of an item its tags are. Each place there that spells a tag is marked
in a copy, and the reader tells which of them are tags, and not a word of a longer one.
"""

import json
import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from itertools import groupby
from typing import NamedTuple

from tagrec.formats._editable import MARK, EditableFile, Splice, digest
from tagrec.formats._slots import Slot, spliced
from tagrec.post import Post, distinct, fold

# What may stand between two tags of one list: no word, no comment, and no #tag in prose.
_BETWEEN_TAGS = re.compile(r"(?:[\s,;|\"'-]|KW  -)++")
_WORD_START = re.compile(r"(?<!\w)\S")

_Change = tuple[int, int, str]


class _Place(NamedTuple):
    start: int
    end: int
    tag: str  # folded
    slot: Slot


def with_renamed_tags(
    file: EditableFile, names: Mapping[int, Mapping[str, str]]
) -> tuple[bytes, dict[int, list[Splice]]]:
    """As `EditableFile.with_tags`. For each item, `names` has the new name of some of its tags."""
    posts = file.reading.posts
    renamed = {
        i: posts[i].with_tags(distinct([names[i].get(tag, tag) for tag in posts[i].tags]))
        for i in names
    }
    # Undo finds an item by its text, so none may become the twin of another.
    originals = {post: {post} for post in posts}
    for i in names:
        originals.setdefault(renamed[i], set()).add(posts[i])
    places = _places(file, {tag for i in names for tag in posts[i].tags})
    items = [i for i in names if originals[renamed[i]] == {posts[i]} and places.get(i)]
    tidy = set(items)
    for _ in range(3):
        changes = {i: _changes(file, places[i], names[i], i in tidy) for i in items}
        data = file.encoded(spliced(file.text, (c for i in items for _, c in changes[i])))
        after = file.posts_in(data)
        if len(after) != len(posts):
            tidy.clear()
            continue
        wrong = {i for i in items if not _is_alike(after[i], renamed[i])}
        if not wrong and all(after[i] == post for i, post in enumerate(posts) if i not in changes):
            return data, {i: [*_splices(file.text, changes[i])] for i in items}
        # An item that cannot lose a tag which it would have twice may still keep both.
        items, tidy = [i for i in items if i in tidy or i not in wrong], tidy - wrong
    return file.data, {}


def _is_alike(one: Post, other: Post) -> bool:
    return {*one.tags} == {*other.tags} and one.with_tags(()) == other.with_tags(())


def _places(file: EditableFile, tags: set[str]) -> dict[int, list[_Place]]:
    """Where each item has these tags."""
    found = [*_candidates(file, tags)]
    marks = ((place.start, place.end, f"{MARK}{number}x") for number, place in enumerate(found))
    marked = file.encoded(spliced(file.text, marks))
    # Marks may change which separator the reader finds, so then it is told.
    for separator in (None, *(file.editor.separators if file.editor else ())):
        options = replace(file.options, tag_separator=file.options.tag_separator or separator)
        posts = file.posts_in(marked, options)
        if len(posts) != len(file.reading.posts):
            continue
        places = {
            index: sorted(
                found[int(m[1])] for t in post.tags if (m := re.fullmatch(rf"{MARK}(\d+)x", t))
            )
            for index, post in enumerate(posts)
        }
        if all(
            len(new.tags) >= len(old.tags)
            for new, old in zip(posts, file.reading.posts, strict=True)
        ):
            own = [{*map(fold, post.tags)} for post in file.reading.posts]
            return {i: [place for place in places[i] if place.tag in own[i]] for i in places}
    return {}


def _candidates(file: EditableFile, tags: set[str]) -> Iterator[_Place]:
    """Every whole word or phrase that spells one of the tags, among an item's tags."""
    assert file.editor
    ways = (str, file.editor.escape, lambda tag: json.dumps(tag)[1:-1])
    spelt = {way(tag).lower(): fold(tag) for tag in tags for way in ways}
    spelt |= {spelling.replace("/", "\\/"): tag for spelling, tag in spelt.items()}
    lengths = sorted({*map(len, spelt)}, reverse=True)
    text, done = file.text, 0
    for (start, end), slot in sorted(
        ((span, s) for s in file.slots for span in s.tags), key=lambda p: p[0]
    ):
        for word in _WORD_START.finditer(text, max(start, done), end):
            at = word.start()
            ends = (at + n for n in lengths if at >= done and at + n <= end)
            for stop in ends:
                tag = spelt.get(text[at:stop].lower())
                if tag and not text[stop : stop + 1].isalnum():
                    yield _Place(at, done := stop, tag, slot)
                    break
        done = max(done, end)


def _changes(
    file: EditableFile, places: list[_Place], names: Mapping[str, str], drops_repeats: bool
) -> list[tuple[Slot, _Change]]:
    assert file.editor
    new_names = {fold(old): new for old, new in names.items()}
    into = {*map(fold, names.values())}
    changes, listed, last = [], set[str](), None
    for place in places:
        new = new_names.get(place.tag)
        outcome = fold(new) if new else place.tag
        if not (last and _BETWEEN_TAGS.fullmatch(file.text, last.end, place.start)):
            listed.clear()
        if last and drops_repeats and outcome in listed and outcome in into:
            changes.append((place.slot, (last.end, place.end, "")))
        elif new:
            changes.append((place.slot, (place.start, place.end, file.editor.escape(new))))
        listed.add(outcome)
        last = place
    return changes


def _splices(text: str, changes: list[tuple[Slot, _Change]]) -> Iterator[Splice]:
    """One for each time that the item stands in the file, from its first change to its last."""
    for slot, group in groupby(changes, key=lambda change: change[0]):
        made = [(start - slot.start, end - slot.start, new) for _, (start, end, new) in group]
        old = text[slot.start : slot.end]
        new, start, end = spliced(old, made), made[0][0], made[-1][1]
        yield Splice(digest(new), start, end + len(new) - len(old), old[start:end])
