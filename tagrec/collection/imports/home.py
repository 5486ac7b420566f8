"""Finds the recorded source that a delivery carries on."""

import secrets
from collections import Counter

from tagrec.batching import batches
from tagrec.collection import identity
from tagrec.collection.history import Kept
from tagrec.collection.imports.delivery import IN_PYTHON, Delivery
from tagrec.collection.sources import Source, Sources
from tagrec.graph.store import Selection, Store


def home_of(store: Store, delivery: Delivery, known: Sources) -> Source:
    """Notes that are read by themselves belong to the folder around them, if that was learnt."""
    source = delivery.source
    if source.kind == "stream" and source != IN_PYTHON:
        return _earlier_stream(store, delivery, known)
    if source.id not in known and delivery.has_notes() and not delivery.mirror:
        around = [s for s in known.values() if s.kind == "path" and s.holds(source.address)]
        return max(around, key=lambda each: len(each.address), default=source)
    return known.get(source.id, source)


def _earlier_stream(store: Store, delivery: Delivery, known: Sources) -> Source:
    """Two uploads may share a name and nothing else, so their posts tell which this is."""
    source = delivery.source
    alike = [s for s in known.values() if s.kind == "stream" and s.address == source.address]
    if not alike:
        return source
    shared = Counter[str]()
    for items in batches(delivery.items, Selection.limit):
        lookups = [identity.lookups_of(item.post)[0] for item in items]
        for record in store.read(lambda view: view.found_by(lookups)):  # noqa: B023
            shared.update({origin.source for origin in Kept.of(record).origins})
    best = max(reversed(alike), key=lambda each: shared[each.id])
    # With no post and no key in common they cannot disturb each other, so one entry does for both.
    is_harmless = not shared[best.id] and not delivery.has_local_keys()
    if is_harmless or 2 * shared[best.id] >= best.rows:
        return best
    return Source.at("stream", source.address, secrets.token_hex())
