"""Web pages: what the page is about, without the site around it."""

import re
import warnings
from collections.abc import Iterator
from itertools import islice

from bs4 import BeautifulSoup, NavigableString, Tag, UnusualUsageWarning

from tagrec import limits
from tagrec.analysis.found_clues import clues_of
from tagrec.documents.document import Document
from tagrec.formats import decoded

# The rest of a longer page is not read.
HTML_TAGS = 100_000

_HEADINGS = {f"h{level}": level for level in range(1, 7)}
_INLINE = set(
    "a abbr b bdi bdo big cite code data del dfn em font i ins kbd mark q s samp small span"  # noqa: SIM905
    " strike strong sub sup time tt u var wbr".split()
)
_NEVER_CONTENT = set(
    "head title script style noscript template svg iframe object button select textarea dialog"  # noqa: SIM905
    " nav rt".split()
)
# Sites also use these names on wrappers of the whole page, so one that holds an h1 is kept.
_FURNITURE = set(
    "header footer aside banner navigation contentinfo complementary search dialog nav navbar"  # noqa: SIM905
    " menu sidebar breadcrumb breadcrumbs toc comments share related advert ads site-header"
    " site-footer skip-link sr-only visually-hidden cookie-banner cookie-consent cookie-notice"
    " headerlink mw-editsection".split()
)
_HIDDEN_STYLE = re.compile(r"display\s*:\s*none", re.IGNORECASE)

_CLUES = {
    "author": ("citation_author", "dc.creator", "author"),
    "journal": ("citation_journal_title", "citation_conference_title"),
    "publisher": ("citation_publisher", "dc.publisher"),
    "section": ("article:section",),
}

# A page that looks like XML or like a file name is still to be read as a page.
warnings.filterwarnings("ignore", category=UnusualUsageWarning, module=__name__)


def read_html(data: bytes, encoding: str | None = None) -> Document:
    if cut := next(islice(re.finditer(b"<", data), HTML_TAGS, None), None):
        data = data[: cut.start()]
    page = BeautifulSoup(decoded(data, encoding)[1], "lxml")
    meta: dict[str, list[str]] = {}
    for element in page.find_all("meta", content=True):
        name = str(element.get("name") or element.get("property")).lower()
        meta.setdefault(name, []).append(str(element["content"]))

    def declared(*names: str) -> list[str]:
        return [value for name in names for value in meta.get(name, ()) if value.strip()]

    titles = declared("citation_title", "og:title")
    # <title> comes last because it usually carries the name of the site as well.
    if page.title and page.title.find_parent("svg") is None:
        titles.append(page.title.get_text())
    descriptions = declared("description", "og:description", "dc.description", "citation_abstract")
    content = _main_content(page)
    return Document.from_parts(
        title=next(iter(titles), ""),
        headings=content.headings,
        anchors=content.anchors,
        keywords=",".join(declared("keywords", "citation_keywords", "article:tag", "dc.subject")),
        description=next(iter(descriptions), ""),
        paragraphs=content.body.strip()[: limits.TEXT_LENGTH].split("\n"),
        clues=clues_of((clue, declared(*names)) for clue, names in _CLUES.items()),
    )


class _Content:
    """The headings, links and body under one element, gathered in one walk."""

    def __init__(self, root: Tag, kept: set[int]) -> None:
        self.headings: list[tuple[int, str]] = []
        self.anchors: list[str] = []
        pieces: list[str] = []
        # No recursion: tags that are never closed nest as deep as the page is long.
        stack: list[tuple[Tag, Iterator[object], int]] = [(root, iter(root.contents), 0)]
        in_link: Tag | None = None
        while stack:
            element, children, start = stack[-1]
            child = next(children, None)
            if type(child) is NavigableString:
                pieces.append(child.replace("\n", " "))
            elif isinstance(child, Tag) and not _is_boilerplate(child, kept):
                if child.name not in _INLINE:
                    pieces.append("\n")
                elif child.name == "a" and in_link is None and child.has_attr("href"):
                    in_link = child
                stack.append((child, iter(child.contents), len(pieces)))
            elif child is None:
                stack.pop()
                if element is in_link:
                    self.anchors.append("".join(pieces[start:]))
                    in_link = None
                elif element.name in _HEADINGS:
                    self.headings.append((_HEADINGS[element.name], "".join(pieces[start:])))
                    del pieces[start:]
                if element.name not in _INLINE:
                    pieces.append("\n")
        self.body = "".join(pieces)


def _main_content(page: BeautifulSoup) -> _Content:
    """The page's `main` element, else its only article, else all of it."""
    main = page.find("main") or page.find(role="main")
    articles = page.find_all("article", limit=2)
    kept: set[int] = set()
    for heading in page.find_all("h1"):
        for parent in heading.parents:
            if id(parent) in kept:
                break
            kept.add(id(parent))
    if root := main or (articles[0] if len(articles) == 1 else None):
        content = _Content(root, kept)
        if content.body.strip():
            return content
    return _Content(page, kept)


def _is_boilerplate(element: Tag, kept: set[int]) -> bool:
    if element.name in _NEVER_CONTENT:
        return True
    if id(element) in kept or element.name in ("html", "body"):
        return False
    attributes = element.attrs
    names = [
        element.name,
        attributes.get("role"),
        attributes.get("id"),
        *attributes.get("class", ()),
    ]
    return (
        not _FURNITURE.isdisjoint(names)
        or "hidden" in attributes
        or _HIDDEN_STYLE.search(str(attributes.get("style", ""))) is not None
    )
