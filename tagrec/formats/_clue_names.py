"""Which columns, keys and fields hold clues.

Only known names are taken unasked, since any other column may hold the tags in another form.
"""

from collections.abc import Iterable

from tagrec.formats._field_names import plain
from tagrec.formats._reading import ReadOptions

_NAMES = {
    "author": "author authors authornames creator creators byline publishedby reporter au",
    "journal": "journal journaltitle journalname journalbook publicationtitle sourcetitle "
    "containertitle publication periodical periodicalfull venue conference conferencename "
    "booktitle so",
    "publisher": "publisher",
    "section": "section sections category categories",
    "series": "series",
    "folder": "notebook collection collections",
    "project": "project",
    "keyword": "automatictags",
}
_CLUE_OF_NAME = {name: clue for clue, names in _NAMES.items() for name in names.split()}


def clue_columns(names: Iterable[str], options: ReadOptions) -> dict[str, str]:
    """Those of the names that hold clues, each with its clue's name."""
    wanted = {plain(name): name.lower() for name in options.clue_columns} | _CLUE_OF_NAME
    for field, name in options.columns.items():
        if field != "clues":
            wanted.pop(plain(name), None)
    return {name: wanted[plain(name)] for name in names if plain(name) in wanted}
