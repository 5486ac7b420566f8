"""Takes back the latest import, and forgets sources."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

from tagrec.collection import ledger, sources, stamps, trash
from tagrec.collection.history import APPLIED, Kept, Step, run_lookup
from tagrec.collection.imports import log
from tagrec.collection.imports.log import Run
from tagrec.collection.imports.three_way import follow
from tagrec.collection.ledger import Draft, Progress
from tagrec.collection.rules import Rules
from tagrec.collection.sources import Source
from tagrec.errors import ConflictError, NotFoundError
from tagrec.graph.batches import write_in_batches
from tagrec.graph.store import Selection, Store, Transaction, scan


@dataclass(frozen=True)
class Undone:
    id: str
    sources: Sequence[str]
    removed: int = 0  # posts that the import had added
    restored: int = 0  # posts that it had changed or taken away
    kept: int = 0  # posts that it had added, and that have been edited since


def undo_import(store: Store, run_id: str = "", progress: Progress = lambda done: None) -> Undone:
    """Edits made since are kept. If this is cut short, running it again finishes it."""
    run = _latest(store.read(log.stored), run_id)
    ids = [record.post.id for record in scan(store, Selection(lookup=run_lookup(run.id)))]
    ids += [kept.post.id for kept in trash.contents(store) if _steps(kept, run)]
    outcomes: list[str] = []
    for done, some in write_in_batches(store, [*dict.fromkeys(ids)], partial(_undo, run=run)):
        outcomes += some
        progress(done)
    in_use = {source_id for source_id in run.sources if sources.size(store, source_id)}
    store.write(partial(_strike, run=run, in_use=in_use))
    return Undone(run.id, run.addresses, *map(outcomes.count, ("removed", "restored", "kept")))


def _latest(past: Sequence[Run], run_id: str) -> Run:
    if not any(run_id in ("", run.id) for run in past):
        raise NotFoundError(f"There is no import {f'{run_id[:20]!r} ' * bool(run_id)}to undo.")
    if run_id not in ("", past[0].id):
        raise ConflictError("A later import may build on this one. Undo that first.")
    return past[0]


def _undo(transaction: Transaction, ids: Sequence[str], run: Run) -> list[str]:
    draft, rules, outcomes = Draft(transaction, ids), Rules(transaction.state), []
    trashed, known = trash.get(transaction, ids), sources.stored(transaction)
    entries = trash.without(post_id for post_id, kept in trashed.items() if _steps(kept, run))
    for post_id in ids:
        stored = draft.get(post_id)
        kept = stored or (rules.reapplied(trashed[post_id]) if post_id in trashed else None)
        if not kept or not (steps := _steps(kept, run)):
            continue
        for step in reversed(steps):
            kept = _before(kept, step, run, rules, known)
        draft.put(kept)
        first = steps[0]
        if first.before and not first.was_in_trash:
            outcomes += ["restored"] * (not stored or stored.post != kept.post)
        elif kept.origins or APPLIED in kept.notes or not _is_as_left(kept, first, rules):
            outcomes.append("kept")
            # Its source must still know it, or the next reading would double it.
            draft.put(kept._replace(origins=(stored or kept).origins))
        else:
            outcomes.append("removed")
            draft.remove(post_id)
            entries |= trash.holding([kept] if first.was_in_trash and kept.steps else [])
    if entries:
        transaction.set_entries(entries)
    draft.save()
    return outcomes


def _steps(kept: Kept, run: Run) -> list[Step]:
    return [step for step in kept.steps if step.run == run.id]


def _before(kept: Kept, step: Step, run: Run, rules: Rules, known: sources.Sources) -> Kept:
    origins = {each.slot: each for each in kept.origins if each.source not in run.sources}
    origins |= {each.slot: each for each in step.origins if each.source in known}
    if step.before:
        # With no origins, every field that differs from what the import left counts as edited.
        kept, _ = follow(kept._replace(origins=()), step.after, step.before, rules)
    steps = tuple(each for each in kept.steps if each is not step)
    return kept._replace(origins=(*origins.values(),), steps=steps)


def _is_as_left(kept: Kept, step: Step, rules: Rules) -> bool:
    post, left = kept.post, step.before or step.after
    is_tagged_alike = rules.outcomes(post.tags) == rules.outcomes(left.tags)
    return is_tagged_alike and post.with_tags(()) == left.with_tags(())


def _strike(transaction: Transaction, run: Run, in_use: set[str]) -> None:
    known = sources.stored(transaction)
    stamps.clear(transaction, known, run.sources)
    before = {key: Source(**was) if was else None for key, was in run.sources.items()}
    for source_id in in_use & known.keys():
        before[source_id] = before[source_id] or known[source_id]._replace(mirror=None)
    sources.update(transaction, before)
    log.strike(transaction, [run.id])


def forget_source(store: Store, source_id: str, *, keep_posts: bool = False) -> tuple[int, int]:
    """Gives how many posts were forgotten, and how many stay because another source has them.

    This cannot be undone, but reading the source again brings its posts back.
    """

    def without(kept: Kept) -> Kept | None:
        others = tuple(origin for origin in kept.origins if origin.source != source_id)
        steps = tuple(step for step in kept.steps if step.run not in struck)
        return kept._replace(origins=others, steps=steps) if others or keep_posts else None

    def strike(transaction: Transaction) -> None:
        stamps.clear(transaction, sources.stored(transaction), [source_id])
        log.strike(transaction, struck)

    struck = {run.id for run in store.read(log.stored) if source_id in run.sources}
    store.write(strike)
    staying = {kept.post.id: bool(without(kept)) for kept in sources.posts_of(store, source_id)}
    ledger.revise_each(store, [*staying], without)
    store.write(lambda transaction: sources.update(transaction, {source_id: None}))
    return len(staying) - sum(staying.values()), sum(staying.values())
