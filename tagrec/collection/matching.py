"""Finds the stored post that each item of a delivery is. Nothing here writes.

It looks among the source's own posts, by key and then for renames; then in the whole collection,
by DOI, URL or content; then in the trash. What is left is new, unless it was forgotten.
"""

import secrets
from collections import Counter, defaultdict, deque
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from tagrec.batching import batches
from tagrec.collection import forgetting, identity, ledger, legacy, renames, sources, trash
from tagrec.collection.delivery import Delivery, Item
from tagrec.collection.history import Kept, Origin, key_lookup, text_lookup
from tagrec.collection.sources import Source, joined
from tagrec.collection.three_way import differences
from tagrec.formats import IdScope
from tagrec.graph.store import Store

_AT_ONCE = 5_000


class Match(NamedTuple):
    item: Item
    post_id: str
    slot: tuple[str, str]  # the source and file that it is recorded under
    kept: Kept | None = None  # as it was found; None for a new post
    origin: Origin | None = None  # the one that the item carries on
    is_in_trash: bool = False


class Member(NamedTuple):
    """A stored post, and one of the places that it came from."""

    kept: Kept
    origin: Origin


@dataclass
class Matches:
    home: Source  # what the items are recorded under, which may be a folder further up
    is_whole: bool  # whether the delivery is all of that
    found: list[Match]
    forgotten: list[Item]
    vanished: list[Member]  # what the source had, and no longer has
    unread: int  # its posts in the files that were not read


def match(store: Store, delivery: Delivery, *, bring_back: bool = False) -> Matches:
    return _Matcher(store, delivery).run(bring_back)


class _Matcher:
    def __init__(self, store: Store, delivery: Delivery) -> None:
        self._store, self._delivery, self._items = store, delivery, delivery.items
        self._sources, state = store.read(lambda view: (sources.stored(view), view.state))
        self._is_empty = not state.posts
        self._are_notes = any(item.scope is IdScope.NOTE for item in self._items)
        self._found: dict[int, Match] = {}
        self._claimed: set[tuple[str, str]] = set()
        self._unread = 0
        self._home = self._find_home()
        self._root = delivery.source.address
        self._folder = self._root.removeprefix(self._home.address).lstrip("/")

    def run(self, bring_back: bool) -> Matches:
        vanished = self._among_members()
        self._by_id()
        if not self._is_empty:
            for places in batches(self._left(), _AT_ONCE):
                self._in_collection(places)
        if self._left():
            self._in_trash()
        forgotten = set() if bring_back else self._forgotten()
        self._add([place for place in self._left() if place not in forgotten])
        return Matches(
            self._home,
            not self._folder,
            [self._found[place] for place in sorted(self._found)],
            [self._items[place] for place in sorted(forgotten)],
            vanished,
            self._unread,
        )

    def _find_home(self) -> Source:
        source = self._delivery.source
        if source.kind == "stream" and self._delivery.format != "python":
            return self._earlier_stream()
        if source.id not in self._sources and self._are_notes and not self._delivery.mirror:
            around = [
                s for s in self._sources.values() if s.kind == "path" and s.holds(source.address)
            ]
            return max(around, key=lambda each: len(each.address), default=source)
        return self._sources.get(source.id, source)

    def _earlier_stream(self) -> Source:
        """Two uploads may share a name and nothing else, so their posts tell which this is."""
        source = self._delivery.source
        alike = [s for s in self._sources.values() if (s.kind, s.address) == source[1:3]]
        shared = Counter[str]()
        for items in batches(self._items if alike else (), _AT_ONCE):
            lookups = [identity.lookups_of(item.post)[0] for item in items]
            for record in self._store.read(lambda view: view.found_by(lookups)):  # noqa: B023
                shared.update({origin.source for origin in Kept.of(record).origins})
        if best := max(reversed(alike), key=lambda each: shared[each.id], default=None):
            is_apart = not shared[best.id] and not self._has_local_keys()
            if is_apart or 2 * shared[best.id] >= best.rows:
                return best
        return Source.at(source.kind, source.address, secrets.token_hex()) if alike else source

    def _has_local_keys(self) -> bool:
        return self._are_notes or any(i.key and i.scope is IdScope.FILE for i in self._items)

    def _among_members(self) -> list[Member]:
        """Gives the members that are left over."""
        inside, outside = self._members()
        by_key: dict[tuple[str, str], deque[int]] = defaultdict(deque)
        for number, (_, origin) in inside.items():
            if origin.key or origin.scope is IdScope.NOTE:
                by_key[self._address(origin), origin.key].append(number)
        for place, item in enumerate(self._items if by_key else ()):
            if queue := by_key.get((joined(self._root, item.place.file), item.key)):
                self._take(place, *inside.pop(queue.popleft()))
        # An id that is unique everywhere never changes, so its post cannot have been renamed.
        movable = [p for p in self._left() if self._items[p].scope in (IdScope.FILE, IdScope.NOTE)]
        files = {joined(self._root, item.place.file) for item in self._items}
        unread = {joined(self._root, file) for file in self._delivery.unread}
        self._unread = (
            sum(self._address(m.origin) in unread for m in inside.values()) if unread else 0
        )
        left = {
            number: member
            for number, member in inside.items()
            if (address := self._address(member.origin)) not in unread
            and (address in files or self._is_ours(member.origin))
        }
        strays = {n: m for n, m in outside.items() if movable and self._is_gone(m.origin)}
        for number in self._pair(movable, left | strays):
            left.pop(number, None)
        return [member for member in left.values() if self._is_ours(member.origin)]

    def _members(self) -> tuple[dict[int, Member], dict[int, Member]]:
        """The posts that came from under this path, and the notes from the folders around it."""
        source, home = self._delivery.source, self._home
        related = {home.id} if source.kind == "stream" and self._has_local_keys() else set()
        if source.kind == "path":
            paths = [each for each in self._sources.values() if each.kind == "path"]
            related = {s.id for s in paths if s.holds(source.address) or source.holds(s.address)}
        inside, outside = dict[int, Member](), dict[int, Member]()
        for source_id in sorted(related):
            for kept in sources.posts_of(self._store, source_id):
                for origin in (origin for origin in kept.origins if origin.source == source_id):
                    if source.holds(self._address(origin)):
                        inside[len(inside)] = Member(kept, origin)
                    elif origin.scope is IdScope.NOTE and self._are_notes:
                        outside[-1 - len(outside)] = Member(kept, origin)
        return inside, outside

    def _pair(
        self, places: list[int], members: dict[int, Member], trashed: bool = False
    ) -> list[int]:
        new = {place: self._items[place].post for place in places}
        gone = {number: member.origin.said for number, member in members.items()}
        paired = renames.pairs(new, gone, self._are_notes)
        taken = []
        for place, number in paired.items():
            if self._is_free(place, members[number].kept):
                self._take(place, *members[number], trashed)
                taken.append(number)
        return taken

    def _by_id(self) -> None:
        """An id of tagrec's own is final. Any other counts where the post's source is unknown."""
        for places in batches(self._left(), _AT_ONCE):
            posts = [self._items[place].post for place in places]
            ids = [post.id or ("" if self._is_empty else post.natural_id()) for post in posts]
            records = {} if self._is_empty else self._store.read(lambda view: view.records(ids))  # noqa: B023
            for place, post_id in zip(places, ids, strict=True):
                item = self._items[place]
                kept = Kept.of(records[post_id]) if post_id in records else None
                is_meant = kept and (item.scope is IdScope.COLLECTION or _gave_id(item, kept))
                if kept and is_meant and self._is_free(place, kept):
                    self._take(place, kept, self._origin_for(item, kept))

    def _in_collection(self, places: Sequence[int]) -> None:
        wanted = {p: _lookups(self._items[p]) for p in places}
        wanted = {
            p: ns for p, ns in wanted.items() if self._items[p].scope is not IdScope.COLLECTION
        }
        lookups = [*{lookup for some in wanted.values() for lookup in some}]
        candidates: dict[int, deque[Kept]] = defaultdict(deque)
        for record in self._store.read(lambda view: view.found_by(lookups)) if lookups else ():
            kept = Kept.of(record)
            for lookup in record.lookups:
                candidates[lookup].append(kept)
        for is_match in (_has_key, _is_twin, _is_now, _is_as_said, self._is_renamed):
            for place, some in wanted.items() if candidates else ():
                if place in self._found:
                    continue
                item = self._items[place]
                for kept in (kept for n in some for kept in self._unclaimed(place, candidates[n])):
                    if is_match(item, kept) and not self._is_another(item, kept):
                        self._take(place, kept, self._origin_for(item, kept))
                        break

    def _unclaimed(self, place: int, queue: deque[Kept]) -> Iterable[Kept]:
        """With a thousand rows alike, each must not pass all those that are taken."""
        while self._is_one_file and queue and not self._is_free(place, queue[0]):
            queue.popleft()
        return (kept for kept in queue if self._is_free(place, kept))

    @property
    def _is_one_file(self) -> bool:
        return self._are_notes or not self._items[0].place.file

    def _in_trash(self) -> None:
        """A note that comes back, or a file that was read half written, gets its posts back."""
        everything = map(trash.as_it_was, trash.contents(self._store))
        members = dict(enumerate(Member(k, origin) for k in everything for origin in k.imported))
        keys = {(self._address(m.origin), m.origin.key): n for n, m in members.items()}
        for place in self._left() if members else ():
            item = self._items[place]
            number = keys.pop((joined(self._root, item.place.file), item.key), None)
            if number is not None and item.scope in (IdScope.COLLECTION, IdScope.EVERYWHERE):
                self._take(place, *members.pop(number), True)
        movable = [p for p in self._left() if self._items[p].scope in (IdScope.FILE, IdScope.NOTE)]
        ours = {n: m for n, m in members.items() if m.origin.source == self._home.id}
        self._pair(movable, ours, trashed=True)

    def _forgotten(self) -> set[int]:
        found = set()
        has_any = self._store.read(forgetting.has_forgotten) if self._left() else False
        if has_any:
            for places in batches(self._left(), _AT_ONCE):
                items = [self._items[place] for place in places]
                signs = [
                    forgetting.signs_of_row(i.post, i.scope, joined(self._root, i.place.file))
                    for i in items
                ]
                answers = self._store.read(lambda view: forgetting.forgotten_among(view, signs))  # noqa: B023
                found |= {place for place, is_so in zip(places, answers, strict=True) if is_so}
        return found

    def _add(self, places: list[int]) -> None:
        """Give the new posts their ids. Two files of one folder may hold the same post."""
        items = self._items
        own = {p: items[p].post.id for p in places if items[p].scope is IdScope.COLLECTION}
        firsts = self._first_copies([place for place in places if place not in own])
        others = [place for place, first in firsts.items() if place == first]
        wanted = [items[place].post.id or items[place].post.natural_id() for place in others]
        taken = {*own.values(), *(kept.post.id for kept in trash.contents(self._store) if others)}
        ids = self._store.read(lambda view: ledger.unused_ids(view, wanted, taken))
        own.update(zip(others, ids, strict=True))
        self._found |= {
            p: Match(items[p], own[firsts.get(p, p)], self._slot(items[p])) for p in places
        }

    def _first_copies(self, places: list[int]) -> dict[int, int]:
        firsts = {place: place for place in places}
        seen: dict[int, int] = {}
        files: dict[int, set[str]] = defaultdict(set)
        for place in places if places and not self._is_one_file else ():
            item = self._items[place]
            first = seen.setdefault(identity.lookups_of(item.post)[0], place)
            if item.place.file in files[first] or _have_other_keys(item, self._items[first]):
                continue
            if identity.is_same(item.post, self._items[first].post):
                firsts[place] = first
                files[first].add(item.place.file)
        return firsts

    def _origin_for(self, item: Item, kept: Kept) -> Origin | None:
        """The one from this very file, or from one that this file is, under a new name."""
        if same := kept.origin_at(self._slot(item)):
            return same
        for origin in kept.imported:
            is_moved = origin.scope is IdScope.NOTE or origin.said == item.post.with_id(
                kept.post.id
            )
            if origin.format == item.place.format and is_moved and self._is_gone(origin):
                return origin
        return None

    def _is_another(self, item: Item, kept: Kept) -> bool:
        """Two items that their sources tell apart stay two posts, however alike they are."""
        return any(self._is_apart(item, origin) for origin in kept.imported)

    def _is_apart(self, item: Item, origin: Origin) -> bool:
        scopes, post = {item.scope, origin.scope}, item.post
        if scopes == {IdScope.EVERYWHERE} and origin.format == item.place.format:
            return origin.key != item.key
        if scopes == {IdScope.NOTE}:
            is_copy = identity.content_of(post) == identity.content_of(origin.said)
            return not (self._is_gone(origin) or (is_copy and origin.source != self._home.id))
        # A title alone does not make one thing of a note and a paper, or of two services' items.
        is_note_and_row = IdScope.NOTE in scopes and IdScope.COLLECTION not in scopes
        are_unlike = is_note_and_row or scopes == {IdScope.EVERYWHERE}
        return are_unlike and not (post.text or (post.url and origin.said.url))

    def _is_renamed(self, item: Item, kept: Kept) -> bool:
        notes = [origin for origin in kept.imported if origin.scope is IdScope.NOTE]
        is_alike = item.scope is IdScope.NOTE and item.post.text in kept.note_texts()
        return is_alike and all(map(self._is_gone, notes))

    def _is_ours(self, origin: Origin) -> bool:
        """A folder does not answer for a BibTeX file in it that was learnt by itself."""
        is_lost_note = origin.scope is IdScope.NOTE and origin.source != self._home.id
        return self._is_gone(origin) if is_lost_note else origin.source == self._home.id

    def _is_gone(self, origin: Origin) -> bool:
        return sources.is_gone(origin, self._sources)

    def _address(self, origin: Origin) -> str:
        return sources.address_of(origin, self._sources)

    def _claim(self, place: int, kept: Kept) -> tuple[str, str]:
        """A post is one row of each file, or one note of a folder."""
        return kept.post.id, "" if self._are_notes else self._items[place].place.file

    def _is_free(self, place: int, kept: Kept) -> bool:
        return self._claim(place, kept) not in self._claimed

    def _take(self, place: int, kept: Kept, origin: Origin | None, trashed: bool = False) -> None:
        item = self._items[place]
        slot = self._slot(item)
        # A file that lies in a mirror stays with it, whichever folder it is read through.
        if (
            origin
            and origin.source != slot[0]
            and self._address(origin) == joined(self._root, item.place.file)
        ):
            slot = origin.slot if self._sources[origin.source].mirror else slot
        self._claimed.add(self._claim(place, kept))
        self._found[place] = Match(item, kept.post.id, slot, kept, origin, trashed)

    def _slot(self, item: Item) -> tuple[str, str]:
        return self._home.id, joined(self._folder, item.place.file)

    def _left(self) -> list[int]:
        return [place for place in range(len(self._items)) if place not in self._found]


def _lookups(item: Item) -> list[int]:
    lookups = identity.lookups_of(item.post)
    if item.scope is IdScope.EVERYWHERE:
        return [key_lookup(item.key), *lookups]
    return [*lookups, text_lookup(item.post.text)] if item.scope is IdScope.NOTE else lookups


def _gave_id(item: Item, kept: Kept) -> bool:
    """For a post that came from format 1, an export or Python. Two files' rows can get one id."""
    if any(origin.format == item.place.format for origin in kept.imported):
        return False
    if item.scope is IdScope.EVERYWHERE or legacy.is_last_copy(kept, item.post):
        return True
    if not item.post.id:
        return bool(kept.legacy)
    shared = {"title", "text"}.difference(differences(kept.post, item.post))
    return any(getattr(item.post, name) for name in shared) or _is_now(item, kept)


def _has_key(item: Item, kept: Kept) -> bool:
    is_global = item.scope is IdScope.EVERYWHERE
    return is_global and any(origin.key == item.key for origin in kept.imported)


def _is_twin(item: Item, kept: Kept) -> bool:
    """Where one page has several posts, each finds its own."""
    content = identity.content_of(item.post)
    versions = [kept.post, *(origin.said for origin in kept.imported)]
    return any(
        identity.content_of(post) == content
        and post.tags == item.post.tags
        and identity.is_same(item.post, post)
        for post in versions
    )


def _is_now(item: Item, kept: Kept) -> bool:
    return identity.is_same(item.post, kept.post)


def _is_as_said(item: Item, kept: Kept) -> bool:
    return any(identity.is_same(item.post, origin.said) for origin in kept.imported)


def _have_other_keys(one: Item, other: Item) -> bool:
    return one.scope is other.scope is IdScope.EVERYWHERE and one.key != other.key
