"""What makes two posts the same post: a DOI, a page or their content. Ids play no part."""

import re
from collections.abc import Iterable
from dataclasses import replace
from urllib.parse import unquote

from xxhash import xxh3_64_intdigest

from tagrec import formats
from tagrec.post import Post

_URL = re.compile(
    r"(?P<scheme>[a-z][a-z0-9+.-]*://)(?P<account>[^/?#@]*@)?(?P<host>[^/?#]*)"
    r"(?P<path>[^?#]*)(?:\?(?P<query>[^#]*))?(?:#(?P<fragment>.*))?",
    re.I | re.S,
)
_DOI = re.compile(r"(?:https?://(?:dx\.|www\.)?doi\.org/|doi:\s*)?(10\.\d{4,9}/[^\s?#]+)", re.I)
_TRACKING = re.compile(
    r"(?:utm_\w+|fbclid|gclid|gclsrc|dclid|gbraid|wbraid|msclkid|yclid|twclid|igshid|mc_cid|mc_eid"
    r"|_ga|_gl|_hsenc|_hsmi|mkt_tok)(?:=|$)",
    re.I,
)
# An anchor is a place in the page. `#/inbox`, `#!about` and `#gid=2` are other pages.
_ANCHOR = re.compile(r"[^/!?=&]*|:~:.*", re.S)
_DEFAULT_PORTS = {"http://": ":80", "https://": ":443"}


def page_of(url: str) -> str:
    """The address without what leads to the same page however it is written."""
    if not (match := _URL.fullmatch(url := url.strip())):
        return url
    scheme, account, host, path, query, fragment = match.groups("")
    scheme = scheme.lower()
    page = scheme + account + host.lower().removesuffix(_DEFAULT_PORTS.get(scheme, ""))
    page += path.rstrip("/")
    if query and (kept := [pair for pair in query.split("&") if not _TRACKING.match(pair)]):
        page += f"?{'&'.join(kept)}"
    return f"{page}#{fragment}" if fragment and not _ANCHOR.fullmatch(fragment) else page


def addresses_of(post: Post) -> list[str]:
    """What the post is about, as its resource and its URL give it. One user's are not another's."""
    return [f"{post.user}\0{_address(text)}" for text in (post.resource, post.url) if text]


def sign_of_row(post: Post) -> object:
    """What the rows of one file have in common if they are one post."""
    addresses = addresses_of(post)
    return (post.id, addresses[0], post.title, post.text) if addresses else post.without_clues()


def content_of(post: Post) -> str:
    return f"{post.user}\0{post.title}\0{post.text}"


def lookup(kind: str, key: str) -> int:
    return xxh3_64_intdigest(f"{kind}\0{key}".encode()) >> 1


def user_lookup(user: str) -> int:
    return lookup("user", user)


def lookups_of(post: Post) -> list[int]:
    """Two posts that are the same share one of these. The addresses come first."""
    found = [lookup("address", address) for address in addresses_of(post)]
    if post.title or post.text or not found:
        found += [lookup("content", content) for content in _contents_of(post)]
    return found


def is_same(one: Post, other: Post) -> bool:
    if (ours := addresses_of(one)) and (theirs := addresses_of(other)):
        if one.resource and other.resource:
            return ours[0] == theirs[0]
        return not {*ours}.isdisjoint(theirs)
    # Minutes or invoices have one title again and again.
    is_same_day = not (one.time and other.time) or one.time.date() == other.time.date()
    return is_same_day and not {*_contents_of(one)}.isdisjoint(_contents_of(other))


def with_ids(posts: Iterable[Post]) -> list[Post]:
    """Ids for posts that are in no store. Different posts that would get one id are numbered."""
    identified = []
    rivals: dict[str, dict[Post, str]] = {}
    for post in posts:
        if not post.id:
            natural = post.natural_id()
            ids = rivals.setdefault(natural, {})
            own = ids.setdefault(post, f"{natural}-{len(ids) + 1}" if ids else natural)
            post = replace(post, id=own)
        identified.append(post)
    return identified


def _contents_of(post: Post) -> list[str]:
    """Readers make HTML plain, and the same post may have been stored with it."""
    text = formats.plain_if_html(post.text) if "<" in post.text else post.text
    versions = [post] if text == post.text else [post, replace(post, text=text)]
    return [*map(content_of, versions)]


def _address(text: str) -> str:
    doi = "10." in text and _DOI.fullmatch(text.strip())
    return f"doi:{unquote(doi[1]).lower().rstrip('/')}" if doi else page_of(text)
