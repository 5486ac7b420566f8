"""Opens a store that needs an upgrade and cannot be written, such as a backup on a locked disk."""

import tempfile
from collections.abc import Callable
from contextlib import ExitStack, closing
from pathlib import Path
from typing import Any, NoReturn, cast

from tagrec.collection import recount
from tagrec.errors import ReadOnlyStoreError
from tagrec.graph import open_store
from tagrec.graph.embedded import file
from tagrec.graph.store import Store


def upgraded_copy(refusal: ReadOnlyStoreError, collection: str) -> Store:
    """It answers from a private copy, and refuses writes just as the store itself would."""
    if not (refusal.path.is_file() and refusal.path.stat().st_size):
        raise refusal
    with ExitStack() as cleanup:
        copy = Path(cleanup.enter_context(tempfile.TemporaryDirectory(prefix="tagrec-")), "copy.db")
        with (
            file.explained(refusal.path),
            closing(file.connect_to_read(refusal.path)[0]) as original,
            closing(file.connect(copy, option="mode=rwc")) as duplicate,
        ):
            original.backup(duplicate)
        store = cleanup.enter_context(closing(open_store(copy, collection)))
        recount.bring_up_to_date(store)
        return cast(Store, _ReadOnly(store, refusal, cleanup.pop_all().close))


class _ReadOnly:
    def __init__(self, copy: Store, refusal: ReadOnlyStoreError, close: Callable[[], None]) -> None:
        self._copy, self._refusal, self.close = copy, refusal, close
        self.address = str(refusal.path)

    def __getattr__(self, name: str) -> Any:
        return getattr(self._copy, name)

    def beside(self, collection: str) -> "_ReadOnly | None":
        if not (found := self._copy.beside(collection)):
            return None
        recount.bring_up_to_date(found)
        return _ReadOnly(found, self._refusal, found.close)

    def write(self, _: object) -> NoReturn:
        raise ReadOnlyStoreError(self._refusal.path)

    make_collection = remove_collection = write
