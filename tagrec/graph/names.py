"""What a collection may be called, and the address of a store in memory."""

import re
from typing import TypeGuard

from tagrec.errors import InputError

IN_MEMORY = ":memory:"

DEFAULT_COLLECTION = "default"
"""Every store has this one, and it cannot be removed."""

# Such a name needs no escaping in an address, a command or a Neo4j label.
_NAME = re.compile("[a-z0-9][a-z0-9_-]{0,63}")


def is_collection_name(name: object) -> TypeGuard[str]:
    return isinstance(name, str) and bool(_NAME.fullmatch(name))


def checked_name(name: object) -> str:
    if not is_collection_name(name):
        raise InputError(
            f"{name!r:.80} cannot name a collection. Use up to 64 of a-z, 0-9, - and _,"
            " and start with a letter or digit."
        )
    return name
