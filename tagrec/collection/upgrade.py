"""Fills in what the posts of a format 1 store lack: look-ups, their services and merge rules.

The store has its new layout by now. Any process can carry this on, and none uses the store before.
"""

from collections.abc import Iterable, Iterator

from tagrec.collection import ledger, legacy, sources
from tagrec.collection.history import Kept, Origin
from tagrec.collection.rules import MERGES, Rule, lost, notes_of
from tagrec.collection.sources import Source
from tagrec.formats import IdScope
from tagrec.graph.store import UPGRADING, Store, Transaction, scan
from tagrec.post import Post

_SERVICES = ("linkding:", "paperless:")
_SYNCED = "synced"  # format 1's note: [version, whether it had tags]


def finish(store: Store) -> None:
    ids, services, rules = [], dict[str, Source | None](), dict[str, Rule]()
    for kept in map(Kept.of, scan(store)):
        ids.append(kept.post.id)
        if source := _service_of(kept):
            services[source.id] = source
        for rule in _rules(kept):
            tags = {*rule.tags, *rules.get(rule.id, rule).tags}
            rules[rule.id] = rule._replace(tags=sorted(tags))
    ledger.revise_each(store, ids, _filled_in)

    def close(transaction: Transaction) -> None:
        if transaction.state.settings.get(UPGRADING):  # or else another process was quicker
            sources.update(transaction, services)
            transaction.configure(MERGES, _in_order(rules.values()))
            transaction.configure(UPGRADING, None)

    store.write(close)
    store.settle()


def _service_of(kept: Kept) -> Source | None:
    account, mark, _ = kept.post.id.rpartition("#")
    if not (kept.legacy and mark and account.startswith(_SERVICES)):
        return None
    return Source.at("service", account)._replace(format=account.partition(":")[0])


def _filled_in(kept: Kept) -> Kept:
    if kept.origins or not (source := _service_of(kept)):
        return kept
    version = kept.notes.get(_SYNCED, [""])[0] or ""
    said = legacy.last_copy(kept) or Post(kept.post.id)
    origin = Origin(source.id, "", source.format, IdScope.EVERYWHERE, said.id, version, said)
    return kept._replace(origins=(origin,)).with_notes({_SYNCED: None})


def _rules(kept: Kept) -> Iterator[Rule]:
    dated = (note for note in notes_of(kept) if "time" in note)
    return (Rule(note["id"], note["time"], lost(note), note["into"]) for note in dated)


def _in_order(rules: Iterable[Rule]) -> list[dict[str, object]] | None:
    return [rule._asdict() for rule in sorted(rules, key=lambda rule: rule.time)] or None
