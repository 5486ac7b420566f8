"""Finds items among the posts that their own source gave before: by key, and then as renames."""

from collections import defaultdict, deque
from collections.abc import Iterator, Mapping

from tagrec.collection import sources, trash
from tagrec.collection.history import Origin
from tagrec.collection.imports import renames
from tagrec.collection.imports.claims import Claims, Member
from tagrec.collection.sources import joined
from tagrec.formats import IdScope
from tagrec.graph.store import Store

Members = dict[int, Member]  # by a number of no meaning


def find_stored(store: Store, claims: Claims) -> tuple[list[Member], int]:
    """Gives the posts that the source has lost, and how many it has in the files not read."""
    source, inside, outside = claims.delivery.source, Members(), Members()
    for number, member in enumerate(_members(store, claims)):
        (inside if source.holds(claims.address_of(member.origin)) else outside)[number] = member
    _take_by_key(claims, inside)
    read = {*map(claims.file_of, claims.items)}
    unread = {joined(source.address, file) for file in claims.delivery.unread}
    files = {number: claims.address_of(member.origin) for number, member in inside.items()}
    lost = {
        n: m for n, m in inside.items() if files[n] not in unread and _is_ours(claims, m.origin)
    }
    candidates = {n: m for n, m in inside.items() if n in lost or files[n] in read}
    if claims.are_notes and claims.left():
        notes = {n: m for n, m in outside.items() if m.origin.scope is IdScope.NOTE}
        candidates |= {n: m for n, m in notes.items() if claims.is_gone(m.origin)}
    renamed = _take_renamed(claims, candidates)
    return [m for n, m in lost.items() if n not in renamed], sum(
        f in unread for f in files.values()
    )


def find_in_trash(store: Store, claims: Claims) -> None:
    """A note that comes back, or a file that was read half written, gets its posts back."""
    everything = map(trash.as_it_was, trash.contents(store))
    members = [Member(kept, origin) for kept in everything for origin in kept.imported]
    ours = {n: m for n, m in enumerate(members) if m.origin.source == claims.home.id}
    # By now a path or a row's number may have gone to another post.
    keyed = {n: m for n, m in ours.items() if m.origin.scope not in (IdScope.FILE, IdScope.NOTE)}
    _take_by_key(claims, keyed, is_in_trash=True)
    _take_renamed(claims, ours, is_in_trash=True)


def _members(store: Store, claims: Claims) -> Iterator[Member]:
    """Of every source that lies in this path or around it. Other sources have their look-ups."""
    source, related = claims.delivery.source, []
    if source.kind == "path":
        related = [each.id for each in claims.sources.values() if each.overlaps(source)]
    elif source.kind == "stream" and claims.delivery.has_local_keys():
        related = [claims.home.id]
    for source_id in related:
        for kept in sources.posts_of(store, source_id):
            yield from (Member(kept, each) for each in kept.origins if each.source == source_id)


def _take_by_key(claims: Claims, members: Members, is_in_trash: bool = False) -> None:
    """Those that are taken leave `members`."""
    by_key: dict[tuple[str, str], deque[int]] = defaultdict(deque)
    for number, (_, origin) in members.items():
        if origin.key or origin.scope is IdScope.NOTE:
            by_key[claims.address_of(origin), origin.key].append(number)
    for index in claims.left() if by_key else ():
        item = claims.items[index]
        if queue := by_key.get((claims.file_of(item), item.key)):
            claims.take(index, *members.pop(queue.popleft()), is_in_trash)


def _take_renamed(
    claims: Claims, members: Mapping[int, Member], is_in_trash: bool = False
) -> set[int]:
    if not members:
        return set()
    new = {index: claims.items[index].post for index in claims.left_without_global_ids()}
    gone = {number: member.origin.said for number, member in members.items()}
    taken = set()
    for index, number in renames.pairs(new, gone, claims.are_notes).items():
        if claims.is_free(index, members[number].kept):
            claims.take(index, *members[number], is_in_trash)
            taken.add(number)
    return taken


def _is_ours(claims: Claims, origin: Origin) -> bool:
    """A folder does not answer for a BibTeX file in it that was learnt by itself."""
    is_lost_note = origin.scope is IdScope.NOTE and origin.source != claims.home.id
    return claims.is_gone(origin) if is_lost_note else origin.source == claims.home.id
