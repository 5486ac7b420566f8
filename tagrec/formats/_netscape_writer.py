"""Write Netscape bookmark HTML, and say what it has no place for."""

from collections import Counter
from collections.abc import Iterable
from html import escape
from typing import IO

from tagrec.formats.netscape import GENERATOR
from tagrec.post import Post

_OPENING = f"""<!DOCTYPE NETSCAPE-Bookmark-file-1>
<META HTTP-EQUIV="Content-Type" CONTENT="text/html; charset=UTF-8">
{GENERATOR}
<TITLE>Bookmarks</TITLE>
<H1>Bookmarks</H1>
<DL><p>
"""


def write(posts: Iterable[Post], file: IO[str]) -> list[str]:
    losses: Counter[str] = Counter()
    file.write(_OPENING)
    for post in posts:
        losses.update(_losses(post))
        if post.url:
            file.write(_entry(post))
    file.write("</DL><p>\n")
    return [f"{loss}: {count:,}." for loss, count in losses.items()]


def _entry(post: Post) -> str:
    added = f' ADD_DATE="{int(post.time.timestamp())}"' if post.time else ""
    tags = escape(",".join(" ".join(tag.replace(",", " ").split()) for tag in post.tags))
    note = f"<DD>{escape(post.text)}\n" if post.text else ""
    # Some services publish an imported bookmark unless it is marked private.
    attributes = f'HREF="{escape(post.url)}"{added} PRIVATE="1" TAGS="{tags}"'
    return f"<DT><A {attributes}>{escape(post.title)}</A>\n{note}"


def _losses(post: Post) -> list[str]:
    if not post.url:
        return ["Posts left out, as a bookmark needs a URL"]
    has_own_id = post.id not in ("", post.natural_id())
    lost = {
        "Posts with a comma in a tag, written as a space": any("," in tag for tag in post.tags),
        "Posts written without their user or resource": post.user or post.resource,
        "Posts written without their clues": post.clues,
        "Posts written without their id, as a bookmark has none": has_own_id,
    }
    return [loss for loss, applies in lost.items() if applies]
