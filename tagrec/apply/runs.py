"""Write a plan, undo it, or confirm it."""

import tempfile
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING

from filelock import FileLock

from tagrec.apply.history import UNDO, Applied, History
from tagrec.apply.plan import Plan
from tagrec.apply.target import EDITED, Edit, LeftAloneError, Outcome, Target
from tagrec.collection import ledger
from tagrec.collection.history import APPLIED, Kept
from tagrec.collection.ledger import Progress
from tagrec.errors import NotFoundError
from tagrec.explore.lacking import decline
from tagrec.post import Post, fold
from tagrec.services.service import digest

if TYPE_CHECKING:
    from tagrec.recommender import Recommender

# Each batch costs one transaction of the store.
_EDITS_AT_ONCE = 50


def write(
    recommender: "Recommender", plan: Plan, progress: Progress = lambda done: None
) -> Outcome:
    """Add the planned tags. They are not learnt until they are confirmed."""
    target, outcome = plan.target, Outcome()
    with _alone():
        history = History(recommender, target)
        run = max((applied.run for applied in history.applied.values()), default=0)
        # A run that was cut short is carried on, so that one undo takes back the whole of it.
        if not _settle_pending(history, target):
            run += 1
        earlier = {id: applied._asdict() for id, applied in history.applied.items()}
        builds_on_own = plan.renames or plan.missing
        taken = {id for id, entry in earlier.items() if not (builds_on_own and entry["own"])}
        proposals = {p.post.id: p for p in plan.proposals if p.post.id not in taken}
        outcome.leave({p.post.id for p in plan.proposals} - proposals.keys(), EDITED)
        # The history is kept with the posts, so they must be in the store.
        _learn(recommender, target, proposals, fit=False)
        edits = target.edits({id: p.tags for id, p in proposals.items()}, outcome)
        finished: dict[str, Applied | None] = {}
        try:
            while batch := [*islice(edits, _EDITS_AT_ONCE)]:
                pending = {
                    id: Applied(
                        proposals[id].tags,
                        proposals[id].own,
                        run,
                        change,
                        True,
                        plan.renames,
                        earlier.get(id),
                    )
                    for edit in batch
                    for id, change in edit.changes.items()
                }
                history.save(finished | pending)
                finished = {}
                for edit in batch:
                    finished |= _commit(edit, pending, outcome)
                    progress(len(edit.changes))
        finally:
            history.save(finished)
    return outcome


def undo(
    recommender: "Recommender",
    target: Target,
    only: Collection[str] = (),
    progress: Progress = lambda done: None,
) -> Outcome:
    """Take back the last run, or what was written to `only` some items in any run."""
    outcome = Outcome()
    with _alone():
        history = History(recommender, target)
        undoable = {id: applied for id, applied in history.applied.items() if applied.run}
        if unknown := set(only) - undoable.keys():
            raise NotFoundError(f"There is nothing to undo for {min(unknown)!r}. See --review.")
        last = max((applied.run for applied in undoable.values()), default=0)
        chosen = {id: a for id, a in undoable.items() if (id in only if only else a.run == last)}
        for done in target.revert(chosen, outcome):
            progress(done)
        # What failed stays in the history, to be tried again.
        changes = {id: chosen[id].before() for id in chosen.keys() - outcome.failed.keys()}
        added = [id for id in changes if not chosen[id].renamed]
        outcome.leave(changes.keys() - {*added, *outcome.done}, EDITED)
        left = {id for id in added if len(outcome.done.get(id, ())) < len(chosen[id].tags)}
        posts = target.current(left)
        for id in sorted(left):
            # Tags that stay behind must stay unlearnt, also if their item is away for now.
            if tags := _among(chosen[id].tags, posts[id]) if id in posts else chosen[id].tags:
                changes[id] = chosen[id]._replace(tags=tags, run=0, change=None, pending=False)
                outcome.leave([] if id in outcome.done else [id], EDITED)
        ledger.revise_each(recommender.store, added, lambda k: _unsaid(k, chosen[k.post.id].tags))
        history.save(changes)
    return outcome


def unconfirmed(recommender: "Recommender", target: Target) -> list[Post]:
    """The posts that tagrec has tagged, each with just those of its tags that are still there."""
    marks = recommender.annotated(APPLIED)
    posts = target.current(marks).values()
    return [
        replace(post, tags=tuple(tags)) for post in posts if (tags := _among(marks[post.id], post))
    ]


def confirm(recommender: "Recommender", target: Target, only: Collection[str] = ()) -> Outcome:
    """Learn the tagged items as they stand now, with the user's corrections. This is final."""
    with _alone():
        marked, guesses = recommender.annotated(UNDO).keys(), recommender.annotated(APPLIED)
        posts = target.current(marked & only if only else marked)
        if unknown := set(only) - posts.keys():
            raise NotFoundError(f"There is nothing to confirm for {min(unknown)!r}. See --review.")
        # An item that the user has stripped keeps its history, so that it is not tagged again.
        tagged = [post for post in posts.values() if post.tags]
        removed = {p.id: {*map(fold, guesses.get(p.id, ()))} - {*map(fold, p.tags)} for p in tagged}
        decline(recommender, {id: [*tags] for id, tags in removed.items() if tags})
        recommender.annotate({p.id: {APPLIED: None, UNDO: None} for p in tagged})
        _learn(recommender, target, {post.id for post in tagged}, fit=True)
    return Outcome(done={post.id: post.tags for post in tagged})


def _learn(recommender: "Recommender", target: Target, ids: Collection[str], fit: bool) -> None:
    if ids:
        with recommender.importing(fit=fit, undoable=False) as run:
            run.add(target.delivery(ids), only=ids)


def _unsaid(kept: Kept, tags: Sequence[str]) -> Kept:
    """Or the next import would take the loss of these tags for the user's doing."""
    origins = []
    for origin in kept.origins:
        if origin.source:
            taken = _among(tags, origin.said)
            said = origin.said.with_tags(tuple(t for t in origin.said.tags if t not in taken))
            origin = origin._replace(said=said, version="")
        origins.append(origin)
    return kept._replace(origins=(*origins,))


def _commit(
    edit: Edit, pending: Mapping[str, Applied], outcome: Outcome
) -> Mapping[str, Applied | None]:
    """Make an edit, and give its posts' history as it is afterwards."""
    try:
        written = edit.commit()
    except LeftAloneError as error:
        outcome.leave(edit.changes, str(error))
        return {id: pending[id].before() for id in edit.changes}
    outcome.done |= {id: tuple(tags) for id, tags in written.items()}
    return {id: pending[id]._replace(tags=[*tags], pending=False) for id, tags in written.items()}


def _settle_pending(history: History, target: Target) -> bool:
    """Find out whether the writes that a crash left in doubt were made. False if there are none."""
    pending = {id: applied for id, applied in history.applied.items() if applied.pending}
    posts = target.current(pending)
    made = {id for id, post in posts.items() if _was_made(pending[id], post)}
    history.save(
        {id: a._replace(pending=False) if id in made else a.before() for id, a in pending.items()}
    )
    return bool(pending)


def _was_made(applied: Applied, post: Post) -> bool:
    return {*applied.tags} == {*post.tags} if applied.renamed else bool(_among(applied.tags, post))


def _among(tags: Sequence[str], post: Post) -> list[str]:
    folded = set(map(fold, tags))
    return [tag for tag in post.tags if fold(tag) in folded]


def _alone() -> FileLock:
    """One user's runs take turns, or they would overwrite each other's drafts and history."""
    return FileLock(Path(tempfile.gettempdir(), f"tagrec-apply-{digest(ascii(Path.home()))}.lock"))
