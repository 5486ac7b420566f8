"""Write a plan, undo it, or confirm it."""

import tempfile
from collections.abc import Collection, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from filelock import FileLock

from tagrec.apply.history import UNDO, Applied, History
from tagrec.apply.plan import Plan
from tagrec.apply.target import EDITED, LeftAloneError, Outcome, Target
from tagrec.errors import NotFoundError
from tagrec.ledger import APPLIED, Progress
from tagrec.post import Post, fold
from tagrec.services.service import digest
from tagrec.services.sync import SYNCED

if TYPE_CHECKING:
    from tagrec.recommender import Recommender


def write(
    recommender: "Recommender", plan: Plan, progress: Progress = lambda done: None
) -> Outcome:
    """Add the planned tags. They are not learnt until they are confirmed."""
    target, outcome = plan.target, Outcome()
    with _alone():
        history = History(recommender, target.key)
        run = max((applied.run for applied in history.applied.values()), default=0)
        # A run that was cut short is carried on, so that one undo takes back the whole of it.
        if not _settle_pending(history, target):
            run += 1
        proposals = {p.post.id: p for p in plan.proposals if p.post.id not in history.applied}
        outcome.leave({p.post.id for p in plan.proposals} - proposals.keys(), EDITED)
        # The history is kept with the posts, so they must be in the store.
        recommender.learn([p.post for p in proposals.values()], imported=True, fit=False)
        finished: dict[str, Applied | None] = {}
        try:
            for edit in target.edits({id: p.tags for id, p in proposals.items()}, outcome):
                pending = {
                    id: Applied(proposals[id].tags, proposals[id].own, run, change, pending=True)
                    for id, change in edit.changes.items()
                }
                history.save(finished | pending)
                finished = {}
                try:
                    for id, tags in edit.commit().items():
                        finished[id] = pending[id]._replace(tags=list(tags), pending=False)
                        outcome.done[id] = tuple(tags)
                except LeftAloneError as error:
                    finished = dict.fromkeys(pending)
                    outcome.leave(pending, str(error))
                progress(len(pending))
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
        history = History(recommender, target.key)
        undoable = {id: applied for id, applied in history.applied.items() if applied.run}
        if unknown := set(only) - undoable.keys():
            raise NotFoundError(f"There is nothing to undo for {min(unknown)!r}. See --review.")
        last = max((applied.run for applied in undoable.values()), default=0)
        chosen = {id: a for id, a in undoable.items() if (id in only if only else a.run == last)}
        for done in target.revert(chosen, outcome):
            progress(done)
        posts = target.current(chosen)
        changes: dict[str, Applied | None] = {}
        # What failed stays in the history, to be tried again.
        for id in chosen.keys() - outcome.failed.keys():
            tags = _among(chosen[id].tags, posts[id]) if id in posts else chosen[id].tags
            changes[id] = chosen[id]._replace(tags=tags, run=0, change=None, pending=False)
            if not tags:
                changes[id] = None
            elif id not in outcome.done:
                outcome.leave([id], EDITED)
        # Or `sync` would take the loss of these tags for the user's doing.
        recommender.annotate({id: {SYNCED: None} for id in changes})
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
        marked = recommender.annotated(UNDO).keys()
        posts = target.current(marked & only if only else marked)
        if unknown := set(only) - posts.keys():
            raise NotFoundError(f"There is nothing to confirm for {min(unknown)!r}. See --review.")
        # An item that the user has stripped keeps its history, so that it is not tagged again.
        tagged = [post for post in posts.values() if post.tags]
        recommender.annotate({p.id: {APPLIED: None, UNDO: None, SYNCED: None} for p in tagged})
        recommender.learn(tagged, imported=True)
    return Outcome(done={post.id: post.tags for post in tagged})


def _settle_pending(history: History, target: Target) -> bool:
    """Find out whether the writes that a crash left in doubt were made. False if there are none."""
    pending = {id: applied for id, applied in history.applied.items() if applied.pending}
    posts = target.current(pending)
    made = {id for id, post in posts.items() if _among(pending[id].tags, post)}
    history.save(
        {id: a._replace(pending=False) if id in made else None for id, a in pending.items()}
    )
    return bool(pending)


def _among(tags: Sequence[str], post: Post) -> list[str]:
    folded = set(map(fold, tags))
    return [tag for tag in post.tags if fold(tag) in folded]


def _alone() -> FileLock:
    """One user's runs take turns, or they would overwrite each other's drafts and history."""
    return FileLock(Path(tempfile.gettempdir(), f"tagrec-apply-{digest(ascii(Path.home()))}.lock"))
