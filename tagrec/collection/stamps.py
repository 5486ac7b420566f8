"""Which files of a mirror are as they were when it was last read, so that they need not be again.

A stamp is a keyed hash, so it does not keep the name of a note that is forgotten.
"""

import os
import time
from collections.abc import Collection, Iterable
from pathlib import Path

from tagrec.collection.secret import keyed_hash
from tagrec.collection.sources import Source, Sources
from tagrec.graph.store import Finder, Transaction

_PREFIX = "stamps/"
# A file system's clock ticks, and a second change within one tick would leave the same stamp.
_FINE_TICK_NS, _COARSE_TICK_NS, _SECOND_NS = 50_000_000, 2_000_000_000, 1_000_000_000


def of_files(folder: Path, files: Iterable[str], secret: str, salt: str) -> dict[str, str]:
    """A file that is gone, or that has only just changed, gets an empty stamp."""
    stamps, now = {}, time.time_ns()
    for file in files:
        try:
            status = os.stat(f"{folder}/{file}")  # noqa: PTH116
        except OSError:
            stamps[file] = ""
            continue
        changed = status.st_mtime_ns
        is_settled = abs(now - changed) > (
            _FINE_TICK_NS if changed % _SECOND_NS else _COARSE_TICK_NS
        )
        sign = f"{salt} {file!a} {status.st_size} {changed} {status.st_ctime_ns}"
        stamps[file] = keyed_hash(secret, sign) if is_settled else ""
    return stamps


def stored(finder: Finder, source: Source) -> tuple[set[str], int]:
    """The stamps of the files that were learnt whole, and how many files there were in all."""
    found, files = finder.entries([_PREFIX + source.id]).get(_PREFIX + source.id) or ("", -1)
    return {*found.split()}, files


def save(transaction: Transaction, source: Source, stamps: Collection[str], files: int) -> None:
    transaction.set_entries({_PREFIX + source.id: [" ".join(stamps), files]})


def clear(transaction: Transaction, known: Sources, source_ids: Iterable[str]) -> None:
    """These sources' posts are about to change, so mirrors that could have them are read whole."""
    changed = [known[source_id] for source_id in source_ids if source_id in known]
    if mirrors := [s for s in known.values() if s.mirror and any(map(s.overlaps, changed))]:
        transaction.set_entries({_PREFIX + source.id: [] for source in mirrors})
