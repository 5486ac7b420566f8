"""RSS and Atom feeds, and the exports of WordPress and Blogger, which are feeds too."""

import io
import re
from collections.abc import Iterator
from time import strftime
from typing import Any

from tagrec import limits
from tagrec.errors import InputError, LimitError
from tagrec.formats import _html, _xml
from tagrec.formats._reading import Row, tidy_row
from tagrec.formats._records import scope_id
from tagrec.formats._source import Source

_BLOGGER_KIND = "http://schemas.google.com/g/2005#kind"
_WORDPRESS_TAGS = ("post_tag", "tag")
# What WordPress files a post under when its author chose nothing.
_NO_CATEGORY = ("uncategorized", "uncategorised")


def recognises(source: Source) -> bool:
    root = _xml.outline(source)[0]
    return root in ("rss", "feed") or (root == "rdf:RDF" and 'purl.org/rss/1.0/"' in source.head)


def read(source: Source) -> Iterator[Row]:
    entries = [entry for entry in _entries(source) if _is_post(entry)]
    # A blog that has tags uses its categories as folders.
    has_tags = any(_terms(entry, *_WORDPRESS_TAGS) for entry in entries)
    for number, entry in enumerate(entries, 1):
        contents = entry.get("content") or [entry.get("summary_detail")]
        row = tidy_row(
            f"entry {number}",
            id=entry.get("id"),
            title=_text(entry.get("title_detail")),
            url=entry.get("link") if "://" in entry.get("link", "") else None,
            text=_text(contents[0])[: limits.TEXT_LENGTH],
            tags=_terms(entry, *_WORDPRESS_TAGS) if has_tags else _terms(entry),
            folders=_terms(entry, "category") if has_tags else [],
            time=_time(entry),
            evidence=[("author", entry.get("authors"))],
        )
        yield scope_id(row, source)


def _entries(source: Source) -> list[Any]:
    import feedparser

    content = source.whole().lstrip()
    if b"<!ENTITY" in content[: content.find(b"<title")]:
        raise InputError("The feed defines entities, which tagrec does not expand. Remove them.")
    # The parser compares each category of an entry with all the others.
    counts = (part.count(b"<category") for part in re.split(rb"</?(?:item|entry)[\s>]", content))
    if max(counts) > 4 * limits.TAGS_PER_POST:
        raise LimitError(f"An entry may have {limits.TAGS_PER_POST} tags. Remove some.")
    given = source.options.encoding
    try:
        # Given bytes or text, the parser would take them for a path or a URL, and open that.
        feed = feedparser.parse(
            io.BytesIO(content),
            response_headers={"content-type": f"text/xml; charset={given}"} if given else None,
            sanitize_html=False,
            resolve_relative_uris=False,
        )
    except Exception as error:  # Its lenient parser lets errors of every kind through.
        raise InputError("The feed is broken. Export it again.") from error
    if not feed.get("version"):
        raise InputError("This is no RSS or Atom feed. Check --format.")
    if feed.bozo:
        problem = " ".join(str(feed.bozo_exception).split())
        source.warnings.append(f"The feed is flawed, and may be read only in part ({problem}).")
    return list(feed.entries)


def _is_post(entry: Any) -> bool:
    """An export also holds comments, menus, pictures, settings and what was thrown away."""
    if any(not kind.endswith("#post") for kind in _terms(entry, _BLOGGER_KIND)):
        return False
    kind = entry.get("wp_post_type") or entry.get("blogger_type") or "post"
    is_binned = entry.get("wp_status") in ("trash", "auto-draft")
    return not is_binned and (kind.lower() == "post" or bool(_terms(entry, *_WORDPRESS_TAGS)))


def _terms(entry: Any, *schemes: str) -> list[str]:
    """The entry's categories in these schemes, else in all that people choose from."""
    own = (_BLOGGER_KIND, "post_format")
    return [
        _html.plain(name) if "&" in name else name
        for tag in entry.get("tags", ())
        if (tag.get("scheme") in schemes if schemes else tag.get("scheme") not in own)
        and (name := tag.get("label") or tag.get("term"))
        and name.lower() not in _NO_CATEGORY
    ]


def _text(detail: Any) -> str:
    if not detail:
        return ""
    return _html.plain(detail["value"]) if "html" in detail["type"] else str(detail["value"])


def _time(entry: Any) -> str | None:
    for key in ("published", "updated"):
        if key in entry.keys() and (parsed := entry.get(f"{key}_parsed")):  # noqa: SIM118
            # WordPress dates a draft to the year -1.
            return strftime("%Y-%m-%dT%H:%M:%SZ", parsed) if parsed[0] > 1 else None
    return entry.get("wp_post_date")
