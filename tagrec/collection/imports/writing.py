"""Writes one batch of an import. Each post is read again, so an edit made meanwhile is not lost."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

from tagrec.collection import identity, legacy, trash
from tagrec.collection.history import APPLIED, Kept, Origin, Step
from tagrec.collection.imports import three_way
from tagrec.collection.imports.claims import Match, Member
from tagrec.collection.imports.delivery import Item
from tagrec.collection.imports.report import Change, Tally
from tagrec.collection.ledger import Draft, KnownTerms
from tagrec.collection.rules import Rules, unmerged
from tagrec.collection.ties import untied
from tagrec.errors import ConflictError
from tagrec.formats import IdScope
from tagrec.graph.store import Transaction
from tagrec.post import Post, fold


class Steps(NamedTuple):
    """Notes in each post what an import does to it, unless the import has no id."""

    run: str = ""
    live: Collection[str] = ()  # the imports that can still be undone

    def noted(self, old: Kept | None, new: Kept, *, is_from_trash: bool = False) -> Kept:
        if not self.run or old == new:
            return new
        after = unmerged(new).post
        if not old:
            return new._replace(steps=(Step(self.run, None, after),))
        earlier = [step for step in old.steps if step.run in self.live]
        step = Step(self.run, unmerged(old).post, after, old.origins, is_from_trash)
        return new._replace(steps=(*earlier, step))


def is_as_last_time(found: Match) -> bool:
    kept, origin, item = found.kept, found.origin, found.item
    if not kept or not origin or found.is_in_trash:
        return False
    is_same_row = (origin.slot, origin.key, origin.version) == (found.slot, item.key, item.version)
    return is_same_row and origin.said == _said(kept, item, origin)


def merge(
    transaction: Transaction, batch: Sequence[Match], steps: Steps, known: KnownTerms
) -> Tally:
    draft, tally = Draft(transaction, [found.post_id for found in batch]), Tally()
    rules = Rules(transaction.state)
    trashed = trash.get(transaction, [found.post_id for found in batch if found.is_in_trash])
    for found in batch:
        stored = draft.get(found.post_id)
        old = stored or trashed.get(found.post_id)
        if stored and not found.kept and not _is_meant(found.item, stored):
            raise ConflictError("Another import is adding the same posts. Run this one again.")
        if old:
            new, conflicts = _followed(
                stored or rules.reapplied(trash.as_it_was(old)), found, rules
            )
            tally.conflicts += [Change.of(new.post, conflicts)] if conflicts else []
        elif found.kept:  # It was forgotten a moment ago.
            tally.counts["kept_out"] += 1
            continue
        else:
            said = found.item.post.with_id(found.post_id)
            new = rules.applied(Kept(said, origins=(_origin(found, said),)))
        draft.put(steps.noted(old, new, is_from_trash=not stored))
        if stored and (fields := three_way.differences(stored.post, new.post)):
            tally.counts["replaced"] += 1
            tally.changed.append(Change.of(new.post, fields))
        else:
            tally.counts["unchanged" if stored else "added"] += 1
    if trashed:
        transaction.set_entries(trash.without(trashed))
    draft.save(known)
    return tally


def drop(transaction: Transaction, batch: Sequence[Member], steps: Steps) -> Tally:
    """A post stays while another source has it, or if it was also saved by hand."""
    draft, trashed = Draft(transaction, [member.kept.post.id for member in batch]), []
    for member in batch:
        if old := draft.get(member.kept.post.id):
            others = tuple(origin for origin in old.origins if origin != member.origin)
            draft.put(new := steps.noted(old, old._replace(origins=others)))
            if old.origins and not others:
                draft.remove(old.post.id)
                trashed.append(new)
    if trashed:
        transaction.set_entries(trash.holding(trashed))
    draft.save()
    tally = Tally(removed=[Change.of(kept.post) for kept in trashed])
    tally.counts["forgotten"] = len(trashed)
    return tally


def _is_meant(item: Item, kept: Kept) -> bool:
    """Whether a post that took this id a moment ago is the item."""
    return item.scope is IdScope.COLLECTION or identity.is_same(item.post, kept.post)


def _origin(found: Match, said: Post) -> Origin:
    item = found.item
    return Origin(*found.slot, item.place.format, item.scope, item.key, item.version, said)


def _said(kept: Kept, item: Item, last: Origin | None) -> Post:
    """What the source says, but for tags that tagrec wrote there and that are not confirmed."""
    said = item.post.with_id(kept.post.id)
    if applied := {*map(fold, kept.notes.get(APPLIED, ()))}:
        said = said.with_tags(tuple(tag for tag in said.tags if fold(tag) not in applied))
    return said.filled(item.silent, last.said) if last else said


def _followed(kept: Kept, found: Match, rules: Rules) -> tuple[Kept, list[str]]:
    if not kept.origins and not kept.legacy:
        kept = kept._replace(origins=(Origin.by_hand(kept.post),))
    item = found.item
    last = (found.origin and kept.origin_at(found.origin.slot)) or kept.origin_at(found.slot)
    said = _said(kept, item, last)
    base = last.said if last else _first_base(kept, item, said, rules)
    is_own = item.scope is IdScope.COLLECTION
    new, conflicts = three_way.follow(
        kept, base, said.filled(item.silent, base), rules, insists=is_own
    )
    others = [each for each in kept.origins if each is not last and each.slot != found.slot]
    return new._replace(origins=(*others, _origin(found, said))), conflicts


def _first_base(kept: Kept, item: Item, said: Post, rules: Rules) -> Post:
    if any(origin.said == said for origin in kept.imported):
        return said
    if legacy.is_last_copy(kept, said):
        return said.without_clues()
    if item.scope is IdScope.COLLECTION:
        return untied(kept).post
    alike = [origin.said for origin in kept.imported if origin.format == item.place.format]
    if not kept.imported and (copy := legacy.last_copy(kept)):
        if item.post.id == kept.post.id:  # An address alone would not show that it is the source.
            return copy
        alike = [copy]
    return three_way.first_base(kept, said, alike, rules)
