"""Makes a store's file that appears whole or not at all."""

import tempfile
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from tagrec.errors import StoreError
from tagrec.graph.embedded.file import companions
from tagrec.graph.embedded.store import EmbeddedStore
from tagrec.graph.store import Store


@contextmanager
def new_store(path: Path) -> Iterator[Store]:
    """An empty store, which takes the place of this path once it is filled without an error."""
    try:
        with tempfile.TemporaryDirectory(prefix=".tagrec-", dir=path.parent) as folder:
            draft = Path(folder, path.name)
            with closing(EmbeddedStore.open(str(draft))) as store:
                yield store
                store.flush()
            for leftover in companions(path):  # SQLite would apply an old log to the new file.
                leftover.unlink(missing_ok=True)
            draft.replace(path)
    except OSError as error:
        raise StoreError(f"Cannot write {path}: {error.strerror}. Check its folder.") from error
