"""Bring a collection up to date with a server."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from tagrec.batching import batches
from tagrec.collection import sources
from tagrec.collection.imports.claims import Member
from tagrec.collection.imports.delivery import Delivery
from tagrec.collection.imports.delivery import Item as Delivered
from tagrec.collection.imports.report import Imported
from tagrec.collection.ledger import Progress
from tagrec.collection.sources import Source
from tagrec.errors import InputError, ServiceError
from tagrec.formats import IdScope, Place
from tagrec.post import Post
from tagrec.services.service import Entry, Item, Service

if TYPE_CHECKING:
    from tagrec.recommender import Recommender

_BATCH = 2_000


@dataclass(frozen=True)
class Synced(Imported):
    # Items that are past a limit, by id, with the reason.
    skipped: dict[str, str] = field(default_factory=dict)
    # Items that are new since the last sync, by id.
    arrived: list[str] = field(default_factory=list, compare=False)

    def to_json(self) -> dict[str, Any]:
        return {name: value for name, value in super().to_json().items() if name != "arrived"}


def sync(
    recommender: "Recommender",
    service: Service,
    *,
    force: bool = False,
    bring_back: bool = False,
    progress: Progress = lambda done: None,
) -> Synced:
    """Learn what is new or changed, and forget what was deleted."""
    known, entries = compare(recommender, service, force=force)
    # An item can slip between two pages while others come and go, so each is asked for.
    gone = {key for key in known if key not in entries and service.read(key) is None}
    changed = [key for key, entry in entries.items() if not _is_known(entry, known)]
    arrived = [key for key in changed if key not in known]
    skipped: dict[str, str] = {}
    with recommender.importing(bring_back=bring_back, progress=progress) as run:
        run.count(unchanged=len(entries) - len(changed))
        for keys in batches(changed, _BATCH):
            run.add(delivery_of(service, service.items(keys), entries, skipped))
        members = _members(recommender, service) if gone else ()
        run.drop(source_of(service), [member for member in members if member.origin.key in gone])
        return Synced(**vars(run.finish()), skipped=skipped, arrived=arrived)


def compare(
    recommender: "Recommender", service: Service, *, force: bool = False
) -> tuple[dict[str, Entry], dict[str, Entry]]:
    """The service's items by key: as they were when last synced, and as it lists them now.

    Without `force`, having none in common is taken for a fault or for another account.
    """
    # Read before the listing, so that a post that another process adds is not taken for deleted.
    known = {
        origin.key: Entry(origin.key, origin.version, bool(origin.said.tags))
        for _, origin in _members(recommender, service)
    }
    entries = {entry.id: entry for entry in service.entries()}
    if known and known.keys().isdisjoint(entries) and not force:
        raise ServiceError(
            f"{service.client.address} lists none of the {len(known):,} items it had, so nothing "
            "was changed. Add --user NAME for another account, or sync with --force to forget them."
        )
    return known, entries


def ids_of(recommender: "Recommender", service: Service, *, tagged: bool) -> list[str]:
    """At least the items that have tags, or those that have none."""
    known, entries = compare(recommender, service)
    # Tags that were there at the last sync need not be fetched to know that they still are.
    listed = (
        entry._replace(tagged=True)
        if entry.tagged is None and _is_known(entry, known) and known[entry.id].tagged
        else entry
        for entry in entries.values()
    )
    return [entry.id for entry in listed if entry.tagged in (tagged, None)]


def source_of(service: Service) -> Source:
    return Source.at("service", service.prefix.removesuffix("#"))


def delivery_of(
    service: Service, items: Iterable[Item], entries: Mapping[str, Entry], skipped: dict[str, str]
) -> Delivery:
    """An item that is in no listing gets no version, so the next sync reads it again."""
    place, delivered = Place(service.name, IdScope.EVERYWHERE), []
    for item in items:
        try:
            post = Post.from_json(item.to_json())
        except InputError as error:
            skipped[item.id] = str(error)
            continue
        version = entries[item.id].version if item.id in entries else ""
        if item.reviewed:
            delivered.append(Delivered(post, place, (), version))
        else:
            delivered.append(Delivered(post.with_tags(()), place, ("tags",), version))
    return Delivery(source_of(service), delivered, service.name)


def _is_known(entry: Entry, known: Mapping[str, Entry]) -> bool:
    return entry.id in known and known[entry.id].version == entry.version


def _members(recommender: "Recommender", service: Service) -> Iterable[Member]:
    source_id = source_of(service).id
    for kept in sources.posts_of(recommender.store, source_id):
        yield from (Member(kept, origin) for origin in kept.origins if origin.source == source_id)
