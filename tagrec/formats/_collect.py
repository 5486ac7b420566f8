"""Turn a reader's rows into checked posts."""

from collections.abc import Iterable
from dataclasses import replace

from tagrec.errors import InputError
from tagrec.formats._dates import DateReader, DayOrMonthFirst
from tagrec.formats._place import IdScope, Place
from tagrec.formats._reading import Reading, ReadOptions, Row, Skipped, skip
from tagrec.post import Post


def collect(name: str, rows: Iterable[Row | Skipped], options: ReadOptions) -> Reading:
    reading = Reading(name)
    posts = reading.posts
    places = {scope: Place(name, scope) for scope in IdScope}
    dates = DateReader(options.date_order)
    undecided: list[tuple[int, int | str, DayOrMonthFirst]] = []
    unreadable: list[Skipped] = []
    for row in rows:
        if isinstance(row, Skipped):
            reading.skipped.append(row)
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
            posts.append(Post.from_json(fields))
        except InputError as error:
            note = str(place) if fields.get("id_scope") is IdScope.NOTE else ""
            reading.skipped.append(replace(skip(place, str(error)), file=note))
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
