"""Posts that are saved or edited on purpose: in Python, over HTTP or on the page."""

from collections import Counter
from collections.abc import Callable, Container, Sequence
from dataclasses import replace
from functools import partial

from tagrec.collection import identity, ledger
from tagrec.collection.history import BY_HAND, Kept, Origin
from tagrec.collection.ledger import Draft, Job, KnownTerms, Learnt, Progress, Workers
from tagrec.collection.lookalikes import Lookalikes
from tagrec.collection.ties import tied, ties_of
from tagrec.graph.store import Finder, State, Store, Transaction
from tagrec.graph.subjects import subjects_of
from tagrec.post import FIELDS, Post, distinct, fold


def save_all(
    store: Store, posts: Sequence[Post], progress: Progress, workers: Workers | None = None
) -> tuple[Learnt, State]:
    """Also gives the state that the last write began from."""
    outcomes: Counter[str] = Counter(untagged=sum(not post.tags for post in posts))
    state, claimed = State(), dict[str, Post]()
    work = partial(_save_batch, claimed=claimed)
    job = Job(posts, identity.with_ids, work, is_stateful=not all(post.id for post in posts))
    written = workers.write(store, job) if workers else job.write(store)
    for done, (counted, saved, state) in written:  # noqa: B007
        outcomes += counted
        claimed |= saved
        progress(done)
    return Learnt(**outcomes), state


def change(
    store: Store, post: Post, decide: Callable[[Post | None], Post]
) -> tuple[Post | None, Post, State]:
    """Save what `decide` makes of the stored post that is this one, in the same transaction.

    Gives the post as it was and as it is, and the state that the write began from.
    """

    def work(transaction: Transaction) -> tuple[Post | None, Post, State]:
        draft = Draft(transaction, [post.id])
        (post_id,) = _ids(transaction, draft, [post], {})
        old = draft.get(post_id)
        new = _saved(old, decide(old.post if old else None), post_id)
        draft.put(new)
        draft.save()
        return old.post if old else None, (draft.get(post_id) or new).post, transaction.state

    return store.write(work)


def find(finder: Finder, post: Post) -> Post | None:
    """The stored post that saving this one would change."""
    if post.id:
        return record.post if (record := finder.records([post.id]).get(post.id)) else None
    return _same(post, Lookalikes(finder.found_by(identity.lookups_of(post))), {})


def _same(post: Post, lookalikes: Lookalikes, claimed: Container[str]) -> Post | None:
    """By how a stored post stands now, whatever its source calls it."""
    alike = lookalikes.of(post, identity.lookups_of(post), lambda kept: kept.post.id in claimed)
    free = (kept.post for kept in alike if kept.post.id not in claimed)
    return next((other for other in free if identity.is_same(post, other)), None)


def _save_batch(
    transaction: Transaction, posts: Sequence[Post], claimed: dict[str, Post], known: KnownTerms
) -> tuple[Counter[str], dict[str, Post], State]:
    draft, outcomes = Draft(transaction, [post.id for post in posts]), Counter[str]()
    ids = _ids(transaction, draft, posts, claimed)
    updates: list[tuple[Post, Kept]] = []
    for post, post_id in zip(posts, ids, strict=True):
        old = draft.get(post_id)
        draft.put(new := _saved(old, post, post_id))
        if old:
            updates.append((old.post, new))
        else:
            outcomes["added"] += 1
    as_stored = tied([new for _, new in updates], subjects_of(transaction))
    for (before, _), after in zip(updates, as_stored, strict=True):
        outcomes["unchanged" if before == after.post else "replaced"] += 1
    draft.save(known)
    saved = {post_id: post for post, post_id in zip(posts, ids, strict=True) if not post.id}
    return outcomes, saved, transaction.state


def _ids(
    transaction: Transaction, draft: Draft, posts: Sequence[Post], earlier: dict[str, Post]
) -> list[str]:
    """Different rows of one call stay different posts. `earlier` has those of earlier batches."""
    if not (nameless := dict.fromkeys([post for post in posts if not post.id], "")):
        return [post.id for post in posts]
    lookups = {lookup for post in nameless for lookup in identity.lookups_of(post)}
    found = transaction.found_by([*lookups]) if transaction.state.posts else []
    draft.include(found)
    claimed = {r.post.id: earlier[r.post.id] for r in found if r.post.id in earlier}
    repeats, lookalikes = {post: post_id for post_id, post in claimed.items()}, Lookalikes(found)
    for post in nameless:
        if post in repeats:
            nameless[post] = repeats[post]
        elif found and (same := _same(post, lookalikes, claimed)):
            nameless[post], claimed[same.id] = same.id, post
    new = [post for post, post_id in nameless.items() if not post_id]
    wanted, given = [post.natural_id() for post in new], [post.id for post in posts]
    nameless.update(zip(new, ledger.unused_ids(transaction, wanted, given), strict=True))
    return [post.id or nameless[post] for post in posts]


def _saved(old: Kept | None, post: Post, post_id: str) -> Kept:
    """With an id, a post replaces the stored one. Without, it changes only the fields it has."""
    if post.id:
        return old._replace(post=post) if old else Kept(post)
    post = post.with_id(post_id)
    if not old:
        return Kept(post, origins=(Origin.by_hand(post),))
    last = old.origin_at((BY_HAND, ""))
    tags = last.said.tags if last else () if old.origins else old.post.tags
    said = post.filled([name for name in FIELDS if not getattr(post, name)], old.post)
    if post.clues:
        said = replace(said, clues=old.post.with_clues(post.clues_by_name()).clues)
    if not post.tags:
        return old._replace(post=said)
    dropped = {*map(fold, tags)}  # Tags from elsewhere stay, since the caller may not know of them.
    dropped |= {fold(tie.tag) for tie in ties_of(old) if fold(tie.said) in dropped}
    staying = [tag for tag in old.post.tags if fold(tag) not in dropped]
    new = said.with_tags(distinct([*post.tags, *staying]))
    new = new.with_tags(old.post.tags) if {*new.tags} == {*old.post.tags} else new
    return old._replace(post=new, origins=(*old.imported, Origin.by_hand(said)))
