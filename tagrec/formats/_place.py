"""Where a post was found in a source, and how far the id that it has there can be trusted."""

from enum import Enum, auto
from typing import NamedTuple


class IdScope(Enum):
    """Among which posts an id is unique."""

    COLLECTION = auto()  # tagrec's own JSON or CSV: it is the stored post's id
    EVERYWHERE = auto()  # a service's key, the same in each of its exports
    FILE = auto()  # a row's number, or a BibTeX key
    NOTE = auto()  # made from the path of a file that is one post


class Place(NamedTuple):
    format: str
    id_scope: IdScope
    file: str = ""  # its path in the folder or ZIP, if one was read
