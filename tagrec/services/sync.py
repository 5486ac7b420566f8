"""Bring a collection up to date with a server."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any

from tagrec.batching import batches
from tagrec.collection.ledger import Progress
from tagrec.errors import InputError, ServiceError
from tagrec.graph.store import Selection, scan
from tagrec.post import Post
from tagrec.services.service import Entry, Service

if TYPE_CHECKING:
    from tagrec.recommender import Recommender

SYNCED = "synced"
"""The topic of the note that says how a post stood on its server: [version, had tags]."""

_BATCH = 2_000


@dataclass(frozen=True)
class Synced:
    added: int = 0
    replaced: int = 0
    unchanged: int = 0
    forgotten: int = 0
    # Items that are past a limit, by id, with the reason.
    skipped: dict[str, str] = field(default_factory=dict)


def sync(
    recommender: "Recommender",
    service: Service,
    *,
    force: bool = False,
    progress: Progress = lambda done: None,
) -> Synced:
    """Learn what is new or changed, and forget what was deleted."""
    known, entries = compare(recommender, service, force=force)
    # An item can slip between two pages while others come and go, so each is asked for.
    gone = [id for id in known if id not in entries and service.read(id) is None]
    changed = [
        id for id, entry in entries.items() if id not in known or known[id][0] != entry.version
    ]
    counts = Counter(unchanged=len(entries) - len(changed))
    skipped: dict[str, str] = {}
    for ids in batches(changed, _BATCH):
        posts = _posts(service, ids, entries, skipped)
        # An import never removes a post's last tag, but here the user is known to have done so.
        cleared = {id for id in ids if id in known and known[id][1] and not entries[id].tagged}
        bare = [replace(post, tags=()) for post in posts if post.id in cleared]
        edited = recommender.learn(bare, fit=False)
        learnt = recommender.learn(posts, imported=True, fit=False)
        counts.update(
            added=learnt.added,
            replaced=learnt.replaced + edited.replaced,
            unchanged=learnt.unchanged - edited.replaced,
        )
        states = (entries[post.id] for post in posts)
        recommender.annotate({e.id: {SYNCED: [e.version, e.tagged]} for e in states})
        progress(len(ids))
    if gone:
        counts["forgotten"] = recommender.forget(gone)
    recommender.learn([])  # Fits the method, once, if that has become due.
    return Synced(**counts, skipped=skipped)


def compare(
    recommender: "Recommender", service: Service, *, force: bool = False
) -> tuple[dict[str, Any], dict[str, Entry]]:
    """The service's items by id: as they were last synced, and as it lists them now.

    Without `force`, having none in common is taken for a fault or for another account.
    """
    # Read before the listing, so that a post that another process adds is not taken for deleted.
    records = scan(recommender.store, Selection(id_prefix=service.prefix))
    known = {record.post.id: record.notes.get(SYNCED, [None, False]) for record in records}
    entries = {entry.id: entry for entry in service.entries()}
    if known and known.keys().isdisjoint(entries) and not force:
        raise ServiceError(
            f"{service.client.address} lists none of the {len(known):,} items it had, so nothing "
            "was changed. Add --user NAME for another account, or sync with --force to forget them."
        )
    return known, entries


def _posts(
    service: Service, ids: Sequence[str], entries: dict[str, Entry], skipped: dict[str, str]
) -> list[Post]:
    posts = []
    for fields in service.items(ids):
        try:
            post = Post.from_json(fields)
        except InputError as error:
            skipped[fields["id"]] = str(error)
        else:
            posts.append(post if entries[post.id].reviewed else replace(post, tags=()))
    return posts
