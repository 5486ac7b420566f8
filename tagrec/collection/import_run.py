"""One import: merges what some sources deliver into the collection, in a way that can be undone."""

import secrets
from collections import Counter
from collections.abc import Callable, Container, Sequence
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from functools import partial
from typing import Any

from tagrec.collection import (
    identity,
    import_log,
    ledger,
    legacy,
    refit,
    sources,
    stamps,
    three_way,
    trash,
)
from tagrec.collection.delivery import Delivery, Item
from tagrec.collection.history import Kept, Origin, Step
from tagrec.collection.import_log import Run
from tagrec.collection.ledger import Draft, FindTerms, KnownTerms, Learnt, Progress
from tagrec.collection.matching import Match, Matches, Member, match
from tagrec.collection.rules import Rules, unmerged
from tagrec.collection.sources import Source
from tagrec.errors import ConflictError
from tagrec.formats import IdScope, Reading
from tagrec.graph.batches import write_in_batches
from tagrec.graph.store import Store, Transaction
from tagrec.post import Post, fold

APPLIED = "applied"
"""The topic of the note that lists tags which tagrec wrote and the user has not confirmed."""


@dataclass(frozen=True)
class Change:
    """A stored post that an import changed or took away, or would have changed but for an edit."""

    id: str
    title: str
    fields: Sequence[str] = ()


@dataclass(frozen=True)
class Imported(Learnt):
    id: str = field(default="", compare=False)  # what undoes it; empty if it changed nothing
    forgotten: int = 0  # gone from a mirror, and so from the collection
    missing: int = 0  # gone from the source, but kept
    kept_out: int = 0  # forgotten earlier, and left so
    changed: list[Change] = field(default_factory=list, compare=False)
    removed: list[Change] = field(default_factory=list, compare=False)
    conflicts: list[Change] = field(default_factory=list, compare=False)
    # What the readers made of each file or folder, by name, without the posts.
    readings: list[tuple[str, Reading]] = field(default_factory=list, repr=False, compare=False)

    def to_json(self) -> dict[str, Any]:
        readings = [reading for _, reading in self.readings]
        problems = [warning for reading in readings for warning in reading.warnings]
        problems += [f"Skipped {row}" for reading in readings for row in reading.skipped]
        return {
            "format": ", ".join(dict.fromkeys(reading.format for reading in readings)),
            "posts": self.posts,
            "skipped": sum(len(reading.skipped) for reading in readings),
            "problems": problems,
            "choices": [choice for reading in readings for choice in reading.choices()],
            **{name: value for name, value in vars(self).items() if name != "readings"},
        }


@dataclass
class _Tally:
    counts: Counter[str] = field(default_factory=Counter)
    changed: list[Change] = field(default_factory=list)
    removed: list[Change] = field(default_factory=list)
    conflicts: list[Change] = field(default_factory=list)

    def add(self, other: "_Tally") -> None:
        self.counts += other.counts
        self.changed += other.changed
        self.removed += other.removed
        self.conflicts += other.conflicts


class ImportRun:
    """Saved in batches. If it is cut short, the same import again carries it on."""

    def __init__(
        self,
        store: Store,
        *,
        undoable: bool = True,
        bring_back: bool = False,
        progress: Progress = lambda done: None,
        find_terms: FindTerms | None = None,
    ) -> None:
        self.store = store
        self._undoable, self._bring_back = undoable, bring_back
        self._progress, self._find_terms = progress, find_terms
        self._run, self._live = "", set[str]()
        self._tally = _Tally()
        self._readings: list[tuple[str, Reading]] = []

    def add(
        self, delivery: Delivery, *, force: bool = False, only: Container[str] | None = None
    ) -> Matches:
        """A mirror also loses what its source has lost. `force` believes a file with new faults."""
        matches = match(self.store, delivery, bring_back=self._bring_back)
        todo = [found for found in matches.found if not _is_as_last_time(found)]
        todo = todo if only is None else [found for found in todo if found.post_id in only]
        # A row that can no longer be read has not been deleted.
        is_sound = (
            force or delivery.format == "markdown" or delivery.skipped <= matches.home.skipped
        )
        dropped = matches.vanished if delivery.mirror is not None and is_sound else []
        self.count(
            unchanged=len(matches.found) - len(todo),
            untagged=sum(not found.item.post.tags for found in matches.found),
            kept_out=len(matches.forgotten),
            missing=len(matches.vanished) - len(dropped),
        )
        if passed := len(delivery.items) + delivery.repeats - len(todo):
            self._progress(passed)
        source = matches.home._replace(mirror=delivery.mirror or matches.home.mirror)
        if matches.is_whole and (todo or dropped):
            is_held_back = matches.vanished and not is_sound
            skipped = source.skipped if is_held_back else delivery.skipped
            source = source._replace(rows=len(delivery.items), skipped=skipped)
        if todo or dropped or source != matches.home:
            self._begin(source._replace(format=source.format or delivery.format))
        if todo:
            posts = [found.item.post.with_id(found.post_id) for found in todo]
            refit.follow_language(self.store, self.store.read(lambda view: view.state), posts)
            known = ledger.terms_ahead(self.store, posts, self._find_terms)
            del posts
            self._write(todo, partial(self._merge, known=known), self._progress)
        self._write(dropped, self._drop)
        return matches

    def drop(self, source: Source, members: Sequence[Member]) -> None:
        """For a source that knows by itself what it has lost."""
        if members:
            self._begin(source)
            self._write(members, self._drop)

    def count(self, **numbers: int) -> None:
        self._tally.counts.update(numbers)

    def note(self, source: Source, reading: Reading) -> None:
        self._readings.append((source.name, replace(reading, posts=[], places=[])))

    def finish(self) -> Imported:
        if self._run:
            self.store.write(self._close)
        tally = self._tally
        lists = {"changed": tally.changed, "removed": tally.removed, "conflicts": tally.conflicts}
        return Imported(id=self._run, readings=self._readings, **tally.counts, **lists)  # type: ignore[arg-type]

    def _write(
        self,
        items: Sequence[object],
        work: Callable[..., _Tally],
        progress: Progress = lambda done: None,
    ) -> None:
        for done, tally in write_in_batches(self.store, items, work):
            self._tally.add(tally)
            progress(done)

    def _begin(self, source: Source) -> None:
        """The source and the run are recorded before any post names them."""
        now, new_id = datetime.now(UTC).isoformat(timespec="seconds"), secrets.token_hex(4)

        def work(transaction: Transaction) -> list[Run]:
            known, past = sources.stored(transaction), import_log.stored(transaction)
            sources.update(transaction, {source.id: source._replace(time=now)})
            stamps.clear(transaction, known, source)
            if not self._undoable:
                return past
            cut_short = [
                run for run in past[:1] if not run.is_finished and source.id in run.sources
            ]
            begun = [run for run in past if run.id == self._run] if self._run else cut_short
            run = begun[0] if begun else Run(self._run or new_id, now, {}, [])
            before = known[source.id]._asdict() if source.id in known else None
            addresses = [*dict.fromkeys([*run.addresses, source.name])]
            run = run._replace(sources={source.id: before, **run.sources}, addresses=addresses)
            import_log.save(
                transaction, past := [run, *(each for each in past if each.id != run.id)]
            )
            return past

        past = self.store.write(work)
        self._run, self._live = past[0].id if self._undoable else "", {run.id for run in past}

    def _close(self, transaction: Transaction) -> None:
        past = [
            r._replace(is_finished=True) if r.id == self._run else r
            for r in import_log.stored(transaction)
        ]
        import_log.save(transaction, past[: import_log.KEPT])
        if past[import_log.KEPT :]:
            trash.empty(transaction, {run.id for run in past[import_log.KEPT :]})

    def _merge(self, transaction: Transaction, batch: Sequence[Match], known: KnownTerms) -> _Tally:
        """Each post is read again here, so an edit that was made meanwhile is not lost."""
        draft, tally = Draft(transaction, [found.post_id for found in batch]), _Tally()
        rules = Rules(transaction.state)
        trashed = trash.get(transaction, [found.post_id for found in batch if found.is_in_trash])
        for found in batch:
            old, last = draft.get(found.post_id), found.origin
            returned = None if old else trashed.get(found.post_id)
            if old and not found.kept and not _is_meant(found.item, old):
                raise ConflictError("Another import is adding the same posts. Run this one again.")
            if found.kept and not (old or returned):
                tally.counts["kept_out"] += 1
                continue
            origin = _origin(found)
            if start := old or (returned and rules.reapplied(trash.as_it_was(returned))):
                new, conflicts = _followed(start, found.item, origin, last and last.slot, rules)
                if conflicts:
                    tally.conflicts.append(_change(new.post, conflicts))
            else:
                new = rules.applied(Kept(origin.said, origins=(origin,)))
            draft.put(self._with_step(old or returned, new, is_from_trash=bool(returned)))
            outcome = "added" if not old else "unchanged" if old.post == new.post else "replaced"
            tally.counts[outcome] += 1
            if old and outcome == "replaced":
                tally.changed.append(_change(new.post, three_way.differences(old.post, new.post)))
        if trashed:
            transaction.set_entries(trash.without(trashed))
        draft.save(known)
        return tally

    def _drop(self, transaction: Transaction, batch: Sequence[Member]) -> _Tally:
        """A post stays while another source has it, or if it was also saved by hand."""
        draft, tally, trashed = Draft(transaction, [m.kept.post.id for m in batch]), _Tally(), []
        for member in batch:
            if old := draft.get(member.kept.post.id):
                others = tuple(each for each in old.origins if each != member.origin)
                draft.put(new := self._with_step(old, old._replace(origins=others)))
                if old.origins and not others:
                    draft.remove(old.post.id)
                    trashed.append(new)
                    tally.removed.append(_change(old.post))
        tally.counts["forgotten"] = len(trashed)
        if trashed:
            transaction.set_entries(trash.holding(trashed))
        draft.save()
        return tally

    def _with_step(self, old: Kept | None, new: Kept, *, is_from_trash: bool = False) -> Kept:
        if not self._run or old == new:
            return new
        after = unmerged(new).post
        if not old:
            return new._replace(steps=(Step(self._run, None, after),))
        steps = [step for step in old.steps if step.run in self._live]
        step = Step(self._run, unmerged(old).post, after, old.origins, is_from_trash)
        return new._replace(steps=(*steps, step))


def _is_as_last_time(found: Match) -> bool:
    origin, item = found.origin, found.item
    if not origin or found.is_in_trash:
        return False
    is_same_row = (origin.slot, origin.key, origin.version) == (found.slot, item.key, item.version)
    return is_same_row and found.kept is not None and origin.said == _said(found.kept, item, origin)


def _is_meant(item: Item, kept: Kept) -> bool:
    """Whether a post that took this id a moment ago is the item."""
    return item.scope is IdScope.COLLECTION or identity.is_same(item.post, kept.post)


def _origin(found: Match) -> Origin:
    item, said = found.item, found.item.post.with_id(found.post_id)
    return Origin(*found.slot, item.place.format, item.scope, item.key, item.version, said)


def _said(kept: Kept, item: Item, last: Origin | None) -> Post:
    """What the source says, but for tags that tagrec wrote there and that are not confirmed."""
    said = item.post.with_id(kept.post.id)
    if applied := {*map(fold, kept.notes.get(APPLIED, ()))}:
        said = said.with_tags(tuple(tag for tag in said.tags if fold(tag) not in applied))
    return three_way.filled(said, item.silent, last.said) if last else said


def _followed(
    kept: Kept, item: Item, origin: Origin, last_slot: tuple[str, str] | None, rules: Rules
) -> tuple[Kept, list[str]]:
    if not kept.origins and not kept.legacy:
        kept = kept._replace(origins=(Origin.by_hand(kept.post),))
    last = kept.origin_at(last_slot) or kept.origin_at(origin.slot)
    said = _said(kept, item, last)
    base = last.said if last else _first_base(kept, item, said, rules)
    wanted = three_way.filled(said, item.silent, base)
    new, conflicts = three_way.follow(
        kept, base, wanted, rules, insists=item.scope is IdScope.COLLECTION
    )
    others = [each for each in kept.origins if each is not last and each.slot != origin.slot]
    return new._replace(origins=(*others, origin._replace(said=said))), conflicts


def _first_base(kept: Kept, item: Item, said: Post, rules: Rules) -> Post:
    if any(origin.said == said for origin in kept.imported) or legacy.is_last_copy(kept, said):
        return said
    if item.scope is IdScope.COLLECTION:
        return kept.post
    if not kept.imported and (copy := legacy.last_copy(kept)):
        if item.post.id == kept.post.id:
            return copy
        # An address alone does not show that it is the same source.
        kept = kept._replace(
            origins=(Origin("?", "", item.place.format, item.scope, "", "", copy),)
        )
    return three_way.first_base(kept, said, item.place.format, rules)


def _change(post: Post, fields: Sequence[str] = ()) -> Change:
    return Change(post.id, (post.title or post.url or post.text)[:200], fields)
