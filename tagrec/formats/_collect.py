"""Turn a reader's rows into checked posts."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Any, TypeVar

from tagrec.analysis.found_clues import clues_of
from tagrec.errors import InputError, LimitError
from tagrec.formats import _limits
from tagrec.formats._dates import DateReader, DayOrMonthFirst
from tagrec.formats._place import IdScope, Place
from tagrec.formats._reading import Reading, ReadOptions, Row, Skipped, skip
from tagrec.post import Post, checked_clues, united_clues

_Item = TypeVar("_Item")


def collect(name: str, rows: Iterable[Row | Skipped], options: ReadOptions) -> Reading:
    reading = Reading(name)
    posts = reading.posts
    places = {scope: Place(name, scope) for scope in IdScope}
    dates = DateReader(options.date_order)
    undecided: list[tuple[int, int | str, DayOrMonthFirst]] = []
    unreadable: list[Skipped] = []
    for row in _with_folders_as_tags(rows) if options.folders_as_tags else rows:
        if isinstance(row, Skipped):
            reading.skipped.append(row)
            _check_skipped(reading.skipped, len(posts))
            continue
        place, fields = row
        time = None
        if (written := fields.get("time")) is not None:
            try:
                time = dates.read(written)
            except ValueError:
                unreadable.append(skip(place, repr(str(written)[:40])))
            fields["time"] = None if isinstance(time, DayOrMonthFirst) else time
        try:
            posts.append(_post(fields, options))
        except InputError as error:
            note = str(place) if fields.get("id_scope") is IdScope.NOTE else ""
            reading.skipped.append(replace(skip(place, str(error)), file=note))
            _check_skipped(reading.skipped, len(posts))
            continue
        found_at = places[fields.get("id_scope", IdScope.EVERYWHERE)]
        if found_at.id_scope is IdScope.NOTE:
            found_at = found_at._replace(file=str(place))
        reading.places.append(found_at)
        if isinstance(time, DayOrMonthFirst):
            undecided.append((len(posts) - 1, place, time))
    for index, place, both in undecided:
        posts[index] = replace(posts[index], time=dates.decide(both, place))
    if unreadable:
        reading.warnings.append(
            f"Posts kept without a time, because it could not be read: {len(unreadable):,} "
            f"(the first at {unreadable[0]})."
        )
    return reading


def _post(fields: dict[str, Any], options: ReadOptions) -> Post:
    """A folder that is learnt as a tag is no clue, or it would give the answer away."""
    evidence = fields.get("evidence", [])
    if fields.get("folders") and not options.folders_as_tags:
        evidence = [("folder", fields["folders"]), *evidence]
    if evidence:
        fields["clues"] = united_clues(checked_clues(fields.get("clues")), clues_of(evidence))
    return Post.from_json(fields)


def gathered(items: Iterable[_Item]) -> list[_Item]:
    """A list of rows, for a reader that must see all of them. It gives up as `collect` does."""
    kept: list[_Item] = []
    skipped: list[Skipped] = []
    for item in items:
        kept.append(item)
        if isinstance(item, Skipped):
            skipped.append(item)
            _check_skipped(skipped, len(kept) - len(skipped))
    return kept


def drained(items: list[_Item]) -> Iterator[_Item]:
    """The items in order, each let go of as it is given."""
    items.reverse()
    while items:
        yield items.pop()


def _check_skipped(skipped: list[Skipped], kept: int) -> None:
    if len(skipped) > _limits.SKIPPED_ROWS + kept:
        raise LimitError(
            f"More than {_limits.SKIPPED_ROWS:,} rows cannot be read. First problem: {skipped[0]}"
        )


def _with_folders_as_tags(rows: Iterable[Row | Skipped]) -> Iterator[Row | Skipped]:
    """A folder that holds every post says nothing about any."""
    waiting = gathered(rows)
    filed = [row.fields.get("folders", ()) for row in waiting if isinstance(row, Row)]
    everywhere = set(filed[0]).intersection(*filed) if len(filed) > 1 else set()
    for row in drained(waiting):
        if isinstance(row, Row) and isinstance(tags := row.fields.get("tags") or [], list):
            folders = row.fields.get("folders", ())
            row.fields["tags"] = [*tags, *(name for name in folders if name not in everywhere)]
        yield row
