"""Every row of a paged list, each once, and then an error if some are missing.

A reply's `next` only says that there is more: behind a proxy it often names another scheme, port
or host.
"""

from collections.abc import Callable, Iterator, Sequence
from itertools import takewhile

from tagrec.errors import ServiceError
from tagrec.services.client import Client, Fields, Shape

_PAGE: Shape = {"count": int, "next": object, "results": list}


def by_number(client: Client, path: str, shape: Shape, **query: object) -> Iterator[Fields]:
    """For a list whose order has no ties, or that fits one page."""
    return _counted(client, path, shape, {**query, "page": 1}, lambda q, _: {"page": q["page"] + 1})


def by_offset(
    client: Client, path: str, shape: Shape, limit: int, order: str = "", **query: object
) -> Iterator[Fields]:
    """For a list that is sorted by the field `order` alone, or by nothing.

    Rows that tie may stand in another order at each call. So a page starts at the first of the
    rows that tied with the last one, and is longer by twice their number.
    """

    def following(asked: Fields, rows: Sequence[Fields]) -> Fields:
        last = rows[-1].get(order)
        tied = len([*takewhile(lambda row: row.get(order) == last, reversed(rows))])
        return {"offset": asked["offset"] + len(rows) - tied, "limit": limit + 2 * tied}

    return _counted(client, path, shape, {**query, "offset": 0, "limit": limit}, following)


def by_cursor(client: Client, path: str, shape: Shape, **query: object) -> Iterator[Fields]:
    """For a list that gives no total. Its rows stand under the name of its path."""
    cursors = set()
    while True:
        reply = client.checked(client.call("GET", path, **query), {path: list})
        yield from (client.checked(row, shape) for row in reply[path])
        if not (cursor := str(reply.get("nextCursor") or "")):
            return
        if cursor in cursors:
            raise incomplete(client, "sent the same page twice")
        cursors.add(cursor)
        query["cursor"] = cursor


def incomplete(client: Client, what: str) -> ServiceError:
    return ServiceError(
        f"{client.address} {what}, perhaps because its items were changing. "
        "Nothing was forgotten; try again."
    )


def _counted(
    client: Client,
    path: str,
    shape: Shape,
    query: Fields,
    following: Callable[[Fields, Sequence[Fields]], Fields],
) -> Iterator[Fields]:
    seen: set[int] = set()
    totals = set()
    while True:
        reply = client.checked(client.call("GET", path, **query), _PAGE)
        rows = [client.checked(row, shape) for row in reply["results"]]
        new = {row["id"]: row for row in rows if row["id"] not in seen}
        totals.add(reply["count"])
        seen.update(new)
        yield from new.values()
        if not reply["next"] or not new or len(seen) > reply["count"]:
            break
        query |= following(query, rows)
    if totals != {len(seen)}:
        raise incomplete(client, f"listed {len(seen):,} of {max(totals):,}")
