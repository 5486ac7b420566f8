"""Finds the stored post that each item of a delivery is. Nothing here writes.

It looks among the source's own posts, then in the whole collection, then in the trash. What is
left is new, unless it was forgotten.
"""

from collections import defaultdict
from dataclasses import dataclass

from tagrec.batching import batches
from tagrec.collection import forgetting, identity, ledger, sources, trash
from tagrec.collection.imports import other_posts, own_posts
from tagrec.collection.imports.claims import Claims, Match, Member
from tagrec.collection.imports.delivery import Delivery, Item
from tagrec.collection.imports.home import home_of
from tagrec.collection.sources import Source
from tagrec.formats import IdScope
from tagrec.graph.store import Selection, Store


@dataclass
class Matches:
    home: Source  # what the items are recorded under, which may be a folder further up
    is_whole: bool  # whether the delivery is all of that
    found: list[Match]
    forgotten: list[Item]
    vanished: list[Member]  # what the source had, and no longer has
    unread: int  # its posts in the files that were not read


def match(store: Store, delivery: Delivery, *, bring_back: bool = False) -> Matches:
    known, state = store.read(lambda view: (sources.stored(view), view.state))
    claims = Claims(delivery, home_of(store, delivery, known), known)
    vanished, unread = own_posts.find_stored(store, claims)
    for find in (other_posts.find_by_id, other_posts.find_by_lookups) if state.posts else ():
        for indexes in batches(claims.left(), Selection.limit):
            find(store, claims, indexes)
    if claims.left():
        own_posts.find_in_trash(store, claims)
    forgotten = {} if bring_back or not claims.left() else _forgotten(store, claims)
    found = claims.found | _new(store, claims, [i for i in claims.left() if i not in forgotten])
    in_order = [found[index] for index in sorted(found)]
    return Matches(
        claims.home, not claims.folder, in_order, [*forgotten.values()], vanished, unread
    )


def _forgotten(store: Store, claims: Claims) -> dict[int, Item]:
    found: dict[int, Item] = {}
    has_any = store.read(forgetting.has_forgotten)
    for indexes in batches(claims.left(), Selection.limit) if has_any else ():
        items = [claims.items[index] for index in indexes]
        signs = [forgetting.signs_of_row(i.post, i.scope, claims.file_of(i)) for i in items]
        answers = store.read(lambda view: forgetting.forgotten_among(view, signs))  # noqa: B023
        found |= {i: claims.items[i] for i, is_so in zip(indexes, answers, strict=True) if is_so}
    return found


def _new(store: Store, claims: Claims, indexes: list[int]) -> dict[int, Match]:
    """Gives the new posts their ids."""
    items = claims.items
    ids = {i: items[i].post.id for i in indexes if items[i].scope is IdScope.COLLECTION}
    copies = _copies(claims, [index for index in indexes if index not in ids])
    if others := [index for index in indexes if index not in ids and index not in copies]:
        wanted = [items[index].wanted_id for index in others]
        taken = {*ids.values(), *(kept.post.id for kept in trash.contents(store))}
        unused = store.read(lambda view: ledger.unused_ids(view, wanted, taken))
        ids.update(zip(others, unused, strict=True))
    return {i: Match(items[i], ids[copies.get(i, i)], claims.slot_of(items[i])) for i in indexes}


def _copies(claims: Claims, indexes: list[int]) -> dict[int, int]:
    """Items that another file of the same folder has too, with the index of the first."""
    copies, firsts, files = {}, dict[int, int](), defaultdict[int, set[str]](set)
    for index in indexes if indexes and not claims.has_one_claim_a_post else ():
        item = claims.items[index]
        first = firsts.setdefault(identity.lookups_of(item.post)[0], index)
        original = claims.items[first]
        has_other_key = (
            item.scope is original.scope is IdScope.EVERYWHERE and item.key != original.key
        )
        if (
            item.place.file not in files[first]
            and not has_other_key
            and identity.is_same(item.post, original.post)
        ):
            files[first].add(item.place.file)
            copies[index] = first
    return {index: first for index, first in copies.items() if index != first}
