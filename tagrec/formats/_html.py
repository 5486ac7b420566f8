"""Parse HTML with Beautiful Soup, for the formats that are made of it."""

import re
from typing import TYPE_CHECKING

from tagrec.formats._source import Source

if TYPE_CHECKING:
    from bs4 import BeautifulSoup


def markup_of(source: Source) -> str:
    from bs4 import UnicodeDammit

    given = [source.options.encoding] if source.options.encoding else []
    markup = UnicodeDammit(source.whole(), given, is_html=True).unicode_markup or ""
    # linkding ends its lines with LF and then CR.
    return re.sub(r"\r\n|\n\r(?!\n)|\r", "\n", markup)


def parse(markup: str) -> "BeautifulSoup":
    from bs4 import BeautifulSoup

    return BeautifulSoup(f"<body>{markup}", "lxml", multi_valued_attributes=None)
