"""Tells when the files of a mirror have changed."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing
from pathlib import Path
from threading import Event

from tagrec.collection.imports.mirrors import Mirror
from tagrec.collection.sources import storable
from tagrec.errors import InputError

_TURN_MILLISECONDS = 250


def changes(mirrors: Sequence[Mirror], stop: Event | None = None) -> Iterator[Mirror]:
    """All the mirrors once they are being watched, and from then on those that have changed."""
    for changed in turns(mirrors, stop):
        yield from changed


def turns(mirrors: Sequence[Mirror], stop: Event | None = None) -> Iterator[list[Mirror]]:
    """As `changes`, a few times a second, for a caller that has other things to do between."""
    if mirrors:
        yield from _watched(mirrors, stop)
        return
    stop = stop or Event()
    while not stop.wait(_TURN_MILLISECONDS / 1000):
        yield []


def _watched(mirrors: Sequence[Mirror], stop: Event | None) -> Iterator[list[Mirror]]:
    from watchfiles import watch

    paths = [mirror.source.path for mirror in mirrors]
    folders = {path for path in paths if path.is_dir()}
    # A file is often replaced rather than written to, so it is seen through its own folder.
    parents = {path.parent for path in paths if path not in folders and path.parent.is_dir()}
    if not (folders or parents):
        raise InputError(f"There is no file or folder {paths[0]}. Check the path.")
    with ExitStack() as stack:
        watchers = [
            watch(
                *watched,
                watch_filter=None,
                recursive=watched is folders,
                stop_event=stop,
                rust_timeout=_TURN_MILLISECONDS,
                yield_on_timeout=True,
                ignore_permission_denied=True,
            )
            for watched in (folders, parents)
            if watched
        ]
        together = zip(*(stack.enter_context(closing(each)) for each in watchers), strict=False)
        for number, turn in enumerate(together):
            changed = [storable(Path(path).as_posix()) for events in turn for _, path in events]
            yield [m for m in mirrors if not number or any(_concerns(m, c) for c in changed)]


def _concerns(mirror: Mirror, address: str) -> bool:
    is_hidden = "/." in address.removeprefix(mirror.source.address)
    return mirror.source.holds(address) and not is_hidden
