"""One import, of any number of deliveries, in a way that can be undone."""

from collections.abc import Container, Sequence
from dataclasses import replace
from datetime import UTC, datetime
from functools import partial
from typing import Any

from tagrec.collection import refit, sources, stamps
from tagrec.collection.imports import log, writing
from tagrec.collection.imports.claims import Match, Member
from tagrec.collection.imports.delivery import Delivery
from tagrec.collection.imports.matching import Matches, match
from tagrec.collection.imports.report import Imported, Tally
from tagrec.collection.imports.writing import Steps
from tagrec.collection.ledger import Job, Progress, Workers
from tagrec.collection.sources import Source
from tagrec.formats import Reading
from tagrec.graph.batches import write_in_batches
from tagrec.graph.store import Store, Transaction
from tagrec.post import Post


class ImportRun:
    """Saved in batches. If it is cut short, the same import again carries it on."""

    def __init__(
        self,
        store: Store,
        *,
        undoable: bool = True,
        bring_back: bool = False,
        progress: Progress = lambda done: None,
        workers: Workers | None = None,
    ) -> None:
        self.store = store
        self._undoable, self._bring_back = undoable, bring_back
        self._progress, self._workers = progress, workers
        self._steps, self._tally = Steps(), Tally()
        self._readings: list[tuple[str, Reading]] = []

    def add(
        self, delivery: Delivery, *, force: bool = False, only: Container[str] | None = None
    ) -> Matches:
        """A mirror also loses what its source has lost. `force` believes a file with new faults."""
        matches = match(self.store, delivery, bring_back=self._bring_back)
        home, wanted = matches.home, [m for m in matches.found if only is None or m.post_id in only]
        todo = [found for found in wanted if not writing.is_as_last_time(found)]
        # A row that can no longer be read has not been deleted. Such a note is known by its file.
        has_new_faults = delivery.format != "markdown" and delivery.skipped > home.skipped
        is_in_doubt = bool(matches.vanished) and has_new_faults and not force
        dropped = matches.vanished if delivery.mirror and not is_in_doubt else []
        self.count(
            unchanged=len(matches.found) - len(todo),
            untagged=sum(not found.item.post.tags for found in matches.found),
            kept_out=len(matches.forgotten),
            missing=len(matches.vanished) - len(dropped),
        )
        if passed := len(delivery.items) + delivery.repeats - len(todo):
            self._progress(passed)
        source = home._replace(mirror=delivery.mirror or home.mirror)
        if todo or dropped or source != home:
            if matches.is_whole:
                skipped = home.skipped if is_in_doubt else delivery.skipped
                source = source._replace(
                    format=delivery.format, rows=len(delivery.items), skipped=skipped
                )
            self._begin(source)
        if todo:
            self._merge(todo)
        self._drop(dropped)
        return matches

    def drop(self, source: Source, members: Sequence[Member]) -> None:
        """For a source that knows by itself what it has lost."""
        if members:
            self._begin(source)
            self._drop(members)

    def count(self, **numbers: int) -> None:
        self._tally.counts.update(numbers)

    def note(self, source: Source, reading: Reading) -> None:
        self._readings.append((source.name, replace(reading, posts=[], places=[])))

    def finish(self) -> Imported:
        if self._steps.run:
            self.store.write(partial(log.finish, run_id=self._steps.run))
        fields: dict[str, Any] = {**vars(self._tally)}
        return Imported(
            id=self._steps.run, readings=self._readings, **fields.pop("counts"), **fields
        )

    def _begin(self, source: Source) -> None:
        """The source and the import are recorded before any post names them."""
        source = source._replace(time=datetime.now(UTC).isoformat(timespec="seconds"))

        def work(transaction: Transaction) -> Steps:
            known = sources.stored(transaction)
            sources.update(transaction, {source.id: source})
            stamps.clear(transaction, known, [source.id])
            if not self._undoable:
                return Steps()
            runs = log.begin(transaction, self._steps.run, source, known.get(source.id))
            return Steps(runs[0].id, {run.id for run in runs})

        self._steps = self.store.write(work)

    def _merge(self, todo: Sequence[Match]) -> None:
        state = self.store.read(lambda view: view.state)
        refit.follow_language(self.store, state, [found.item.post for found in todo])
        job = Job(todo, _posts_of, partial(writing.merge, steps=self._steps))
        written = self._workers.write(self.store, job) if self._workers else job.write(self.store)
        for done, tally in written:
            self._tally.add(tally)
            self._progress(done)

    def _drop(self, members: Sequence[Member]) -> None:
        work = partial(writing.drop, steps=self._steps)
        for _, tally in write_in_batches(self.store, members, work):
            self._tally.add(tally)


def _posts_of(matches: Sequence[Match]) -> list[Post]:
    return [found.item.post.with_id(found.post_id) for found in matches]
