"""Parse HTML, for the formats that are made of it, and make the HTML in a text plain."""

import re
from html import unescape
from itertools import islice, pairwise
from typing import TYPE_CHECKING

from tagrec.formats._encoding import decoded
from tagrec.formats._source import Source

if TYPE_CHECKING:
    from bs4 import BeautifulSoup

_INLINE = "a|abbr|b|big|cite|code|del|em|font|i|ins|kbd|mark|s|small|span|strong|sub|sup|tt|u"
_BLOCK = (
    "article|blockquote|br|center|dd|details|div|dl|dt|figcaption|figure|h[1-6]|hr|iframe|img|li|"
    "ol|p|pre|section|summary|table|tbody|td|th|thead|tr|ul"
)
_IS_INLINE = re.compile(_INLINE).fullmatch
_SIGN_OF_HTML = re.compile(rf"</(?:{_INLINE}|{_BLOCK})>|<(?:br ?/?|p)>|<img ", re.I)
# Code comes first, to be kept as it is.
_CODE_OR_TAG = re.compile(
    rf"(`[^`]*+`)|<!--(?:[^<-]++|-(?!->)|<(?!!--))*+-->"
    rf"|</?(?:({_BLOCK})|{_INLINE})(?:\s[^<>=]*+=[^<>]*+|\s*+/?)>",
    re.I,
)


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


def pieces(markup: str, start: str) -> list[str]:
    """The markup, cut before every 500th tag that starts so.

    Where tags are never closed, a parser's time grows with the square of their number.
    """
    cuts = [found.start() for found in islice(re.finditer(start, markup, re.I), 500, None, 500)]
    return [markup[begin:end] for begin, end in pairwise([0, *cuts, len(markup)])]


def plain(markup: str) -> str:
    """The text that HTML shows, with a line for each block."""
    from lxml import etree

    text = _Text()
    for piece in pieces(markup, rf"<(?:{_BLOCK})\b"):
        parser = etree.HTMLParser(target=text, encoding="utf-8", huge_tree=True)
        parser.feed(f"<body>{piece}".encode(errors="replace"))
        parser.close()
    lines = (" ".join(line.split()) for line in "".join(text.found).split("\n"))
    return "\n".join(filter(None, lines))


def plain_if_html(text: str) -> str:
    """For a text of unknown kind. One that does not open with a tag may only mention some."""
    if not _SIGN_OF_HTML.search(text):
        return text
    return plain(text) if text.lstrip().startswith("<") else unescape(without_tags(text))


def without_tags(text: str) -> str:
    """Markdown or prose without the usual HTML tags and comments. `vector<int>` stays."""
    if "<" not in text:
        return text
    return _CODE_OR_TAG.sub(lambda found: found[1] or " " * bool(found[2]), text)


class _Text:
    """Gathers what lxml's parser finds, with no tree, so that no depth is too much."""

    def __init__(self) -> None:
        self.found: list[str] = []
        self._is_shown = True

    def start(self, name: str, attributes: object) -> None:
        self.end(name)
        self._is_shown = name not in ("script", "style")

    def end(self, name: str) -> None:
        self._is_shown = True
        if not _IS_INLINE(name):
            self.found.append("\n")

    def data(self, text: str) -> None:
        if self._is_shown:
            self.found.append(text.replace("\n", " "))

    def close(self) -> None:
        self._is_shown = True
