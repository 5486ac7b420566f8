"""One family of errors. Each message is a single line that says what to do next."""

from pathlib import Path


class TagrecError(Exception):
    """Something that the user can put right."""


class InputError(TagrecError):
    """A post, file or option that cannot be used as it is."""


class LimitError(InputError):
    """Input past one of the stated limits."""


class NotFoundError(TagrecError):
    """A post, tag or method that does not exist."""


class EmptyStoreError(TagrecError):
    """A question put to a collection that has no tagged post and no vocabulary."""


class StoreError(TagrecError):
    """A store that cannot be opened, reached or written."""


class DamagedStoreError(StoreError):
    """A store's file that is cut short, or has bytes that make no sense."""

    def __init__(self, address: object) -> None:
        super().__init__(address)
        self.address = str(address)

    def __str__(self) -> str:
        return (
            f"The store {self.address} is damaged or cut short."
            " Run `tagrec check --repair` on it, or restore a backup."
        )


class DamagedVocabularyError(StoreError):
    """A vocabulary of which the store lacks a piece."""

    def __str__(self) -> str:
        return "A piece of the vocabulary is missing. Run `tagrec vocabulary load` on it again."


class ReadOnlyStoreError(StoreError):
    """A store's file that cannot be written."""

    def __init__(self, path: Path) -> None:
        super().__init__(path)
        self.path = path

    def __str__(self) -> str:
        return (
            f"Cannot use the store {self.path}: it or its folder is read-only. Make both writable."
        )


class ServiceError(TagrecError):
    """A server that tagrec was told to use, which cannot be reached or refuses."""


class ConflictError(TagrecError):
    """A change that the collection's present state rules out."""
