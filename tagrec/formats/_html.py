"""Parse HTML with Beautiful Soup, for the formats that are made of it."""

import re
from typing import TYPE_CHECKING

from tagrec.formats._encoding import decoded
from tagrec.formats._source import Source

if TYPE_CHECKING:
    from bs4 import BeautifulSoup


def markup_of(source: Source) -> str:
    data = source.whole()
    given = source.options.encoding
    encoding, markup = (given, data.decode(given)) if given else decoded(data)
    # A title may be cut inside a letter, but where most are lost the declaration is untrue.
    if 2 * markup.count("\ufffd") > len(markup) - len(markup.encode("ascii", "ignore")):
        markup = data.decode(encoding)
    # linkding ends its lines with LF and then CR.
    return re.sub(r"\r\n|\n\r(?!\n)|\r", "\n", markup)


def parse(markup: str) -> "BeautifulSoup":
    from bs4 import BeautifulSoup

    return BeautifulSoup(f"<body>{markup}", "lxml", multi_valued_attributes=None)
