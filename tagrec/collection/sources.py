"""Where posts came from: a file or folder, a stream, or a service."""

import os
import re
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any, Literal, NamedTuple

from xxhash import xxh3_64_hexdigest

from tagrec.collection.history import Kept, Origin, source_lookup
from tagrec.graph.store import Finder, Selection, Store, Transaction, scan

_ENTRY = "sources"
# A path may hold bytes that are not text. No path holds a NUL, so that marks each of them.
_RAW_BYTE, _MARKED_BYTE = re.compile("[\udc80-\udcff]"), re.compile("\0(.)", re.S)
_SURROGATES = 0xDC00


Kind = Literal["path", "stream", "service"]


class Source(NamedTuple):
    id: str
    kind: Kind
    address: str  # an absolute path, an upload's name, or a server's account
    format: str = ""
    time: str = ""  # when it last changed the collection
    rows: int = 0  # how many posts it gave then
    skipped: int = 0  # and how many rows could not be read
    mirror: Mapping[str, Any] | None = None  # the options that `sync` repeats

    @classmethod
    def at(cls, kind: Kind, address: str, salt: str = "") -> "Source":
        return cls(xxh3_64_hexdigest(f"{kind} {address}{salt}".encode())[:8], kind, address)

    @classmethod
    def of_path(cls, path: str | os.PathLike[str]) -> "Source":
        """A link to a file keeps its own name, so that it may lead to a later export."""
        path = Path(path)
        real = path.resolve() if path.is_dir() else path.parent.resolve() / path.name
        return cls.at("path", storable(real.as_posix()))

    @property
    def path(self) -> Path:
        return path_of(self.address)

    @property
    def name(self) -> str:
        """The address, fit to be shown."""
        return _MARKED_BYTE.sub("\N{REPLACEMENT CHARACTER}", self.address)

    def overlaps(self, other: "Source") -> bool:
        is_nested = self.holds(other.address) or other.holds(self.address)
        return self.kind == other.kind == "path" and is_nested

    def holds(self, address: str) -> bool:
        """Whether this address is the source's own, or lies in it."""
        return f"{address}/".startswith(f"{self.address.rstrip('/')}/")


Sources = dict[str, Source]


def storable(path: str) -> str:
    return _RAW_BYTE.sub(lambda byte: f"\0{chr(ord(byte[0]) - _SURROGATES)}", path)


def path_of(address: str) -> Path:
    return Path(_MARKED_BYTE.sub(lambda byte: chr(ord(byte[1]) + _SURROGATES), address))


def joined(address: str, file: str) -> str:
    return f"{address.rstrip('/')}/{file}" if address and file else address or file


def address_of(origin: Origin, sources: Sources) -> str:
    """The file that the origin lies in. Empty if it has no source."""
    return joined(source.address, origin.file) if (source := sources.get(origin.source)) else ""


def is_gone(origin: Origin, sources: Sources) -> bool:
    """Whether its file was renamed, moved or deleted."""
    if not (source := sources.get(origin.source)) or source.kind != "path":
        return False
    is_in_archive = origin.file and os.path.isfile(source.path)  # noqa: PTH113
    return not (is_in_archive or os.access(path_of(address_of(origin, sources)), os.F_OK))


def stored(finder: Finder) -> Sources:
    found = finder.entries([_ENTRY]).get(_ENTRY, ())
    return {fields["id"]: Source(**fields) for fields in found}


def update(transaction: Transaction, changes: Mapping[str, Source | None]) -> None:
    before = stored(transaction)
    after = [source for source in (before | dict(changes)).values() if source]
    if after != [*before.values()]:
        transaction.set_entries({_ENTRY: [source._asdict() for source in after]})


def size(store: Store, source_id: str) -> int:
    return store.read(lambda view: view.count(Selection(lookup=source_lookup(source_id))))


def posts_of(store: Store, source_id: str) -> Iterator[Kept]:
    return map(Kept.of, scan(store, Selection(lookup=source_lookup(source_id))))
