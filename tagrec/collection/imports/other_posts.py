"""Finds items in the whole collection: by id, and then by a service's key, address or content."""

from collections.abc import Sequence
from functools import partial

from tagrec.collection import identity, legacy
from tagrec.collection.history import Kept, Origin, key_lookup, text_lookup
from tagrec.collection.imports.claims import Claims
from tagrec.collection.imports.delivery import Item
from tagrec.collection.imports.three_way import differences
from tagrec.collection.lookalikes import Lookalikes
from tagrec.formats import IdScope
from tagrec.graph.store import Store


def find_by_id(store: Store, claims: Claims, indexes: Sequence[int]) -> None:
    """An id of tagrec's own is final. Any other counts where the post's source is unknown."""
    items = {index: claims.items[index] for index in indexes}
    wanted = [(index, item.wanted_id) for index, item in items.items()]
    wanted += [
        (index, legacy.untitled(item.post).natural_id())
        for index, item in items.items()
        if item.post.title and not (item.post.id or item.post.url or item.post.resource)
    ]
    records = store.read(lambda view: view.records([post_id for _, post_id in wanted]))
    for index, post_id in wanted:
        if post_id in records and index not in claims.found:
            item, kept = items[index], Kept.of(records[post_id])
            is_meant = item.scope is IdScope.COLLECTION or _gave_id(item, kept)
            if is_meant and claims.is_free(index, kept):
                claims.take(index, kept, _origin_for(claims, item, kept))


def find_by_lookups(store: Store, claims: Claims, indexes: Sequence[int]) -> None:
    items = {i: claims.items[i] for i in indexes if claims.items[i].scope is not IdScope.COLLECTION}
    wanted = {index: _lookups(item) for index, item in items.items()}
    lookups = [*{lookup for some in wanted.values() for lookup in some}]
    lookalikes = Lookalikes(store.read(lambda view: view.found_by(lookups)) if lookups else ())
    hopeful = [index for index, some in wanted.items() if lookalikes.has_any(some)]
    # The surest likeness is tried first, for all items.
    for is_match in (_has_key, _is_twin, _is_now, _is_as_said, partial(_is_renamed, claims)):
        for index in (index for index in hopeful if index not in claims.found):
            item = items[index]
            for kept in lookalikes.of(item.post, wanted[index], partial(claims.is_spent, index)):
                if (
                    claims.is_free(index, kept)
                    and is_match(item, kept)
                    and not any(_is_apart(claims, item, origin) for origin in kept.imported)
                ):
                    claims.take(index, kept, _origin_for(claims, item, kept))
                    break


def _lookups(item: Item) -> list[int]:
    lookups = identity.lookups_of(item.post)
    if item.scope is IdScope.EVERYWHERE:
        return [key_lookup(item.key), *lookups]
    return [*lookups, text_lookup(item.post.text)] if item.scope is IdScope.NOTE else lookups


def _origin_for(claims: Claims, item: Item, kept: Kept) -> Origin | None:
    """The one from this very file, or from one that this file is, under a new name."""
    if same := kept.origin_at(claims.slot_of(item)):
        return same
    for origin in kept.imported:
        is_alike = origin.scope is IdScope.NOTE or origin.said == item.post.with_id(kept.post.id)
        if origin.format == item.place.format and is_alike and claims.is_gone(origin):
            return origin
    return None


def _gave_id(item: Item, kept: Kept) -> bool:
    """For a post that came from format 1, an export or Python. Two files' rows can get one id."""
    if any(origin.format == item.place.format for origin in kept.imported):
        return False
    if item.scope is IdScope.EVERYWHERE or legacy.is_last_copy(kept, item.post):
        return True
    if not item.post.id:
        return bool(kept.legacy)
    if kept.legacy and kept.post.text and kept.post.text == legacy.untitled(item.post).text:
        return True
    shared = {"title", "text"}.difference(differences(kept.post, item.post))
    return any(getattr(item.post, name) for name in shared) or _is_now(item, kept)


def _has_key(item: Item, kept: Kept) -> bool:
    is_global = item.scope is IdScope.EVERYWHERE
    return is_global and any(origin.key == item.key for origin in kept.imported)


def _is_twin(item: Item, kept: Kept) -> bool:
    """Where one page has several posts, each finds its own."""
    ours, versions = item.post, [kept.post, *(origin.said for origin in kept.imported)]
    alike = (p for p in versions if (p.title, p.text, p.tags) == (ours.title, ours.text, ours.tags))
    return any(identity.is_same(ours, post) for post in alike)


def _is_now(item: Item, kept: Kept) -> bool:
    return identity.is_same(item.post, kept.post)


def _is_as_said(item: Item, kept: Kept) -> bool:
    return any(identity.is_same(item.post, origin.said) for origin in kept.imported)


def _is_renamed(claims: Claims, item: Item, kept: Kept) -> bool:
    notes = [origin for origin in kept.imported if origin.scope is IdScope.NOTE]
    is_alike = item.scope is IdScope.NOTE and item.post.text in kept.note_texts()
    return is_alike and all(map(claims.is_gone, notes))


def _is_apart(claims: Claims, item: Item, origin: Origin) -> bool:
    """Two items that their sources tell apart stay two posts, however alike they are."""
    scopes, post = {item.scope, origin.scope}, item.post
    if scopes == {IdScope.EVERYWHERE} and origin.format == item.place.format:
        return origin.key != item.key
    if scopes == {IdScope.NOTE}:
        is_copy = identity.content_of(post) == identity.content_of(origin.said)
        return not (claims.is_gone(origin) or (is_copy and origin.source != claims.home.id))
    # A title alone does not make one thing of a note and a paper, or of two services' items.
    is_note_and_row = IdScope.NOTE in scopes and IdScope.COLLECTION not in scopes
    are_unlike = is_note_and_row or scopes == {IdScope.EVERYWHERE}
    return are_unlike and not (post.text or (post.url and origin.said.url))
