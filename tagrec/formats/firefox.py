"""Firefox's backup of its bookmarks, as JSON."""

from collections.abc import Iterator

from tagrec.formats import _json
from tagrec.formats._browser_json import leaves
from tagrec.formats._links import SAVED_SEARCH
from tagrec.formats._reading import Row, Skipped, paragraphs, skip, tidy_row
from tagrec.formats._source import Source
from tagrec.formats._tag_lists import split

_KEYS = {"children", "root", "title", "uri", "tags", "dateAdded", "annos", "name", "value"}
_DESCRIPTION = "bookmarkProperties/description"


def recognises(source: Source) -> bool:
    return source.first_line.startswith("{") and '"text/x-moz-place-container"' in source.head


def read(source: Source) -> Iterator[Row | Skipped]:
    document = _json.pruned(source, _KEYS)
    _json.required_list(document, "children")
    tops = _json.children(document, "children")
    # Old backups keep tags apart, as folders that hold each tagged address once more.
    tag_folders = [top for top in tops if top.get("root") == "tagsFolder"]
    old_tags: dict[str, list[str]] = {}
    for link, names in leaves(tag_folders, "title"):
        old_tags.setdefault(str(link.get("uri")), []).extend(names)
    # The backup of one folder has bookmarks at its top.
    tops = [top for top in tops if top.get("root") != "tagsFolder"]
    tops = [top if "children" in top else {"children": [top]} for top in tops]
    links = (leaf for leaf in leaves(tops, "title") if "uri" in leaf[0])
    for number, (link, folders) in enumerate(links, 1):
        place, url, tags = f"bookmark {number}", str(link["uri"]), link.get("tags")
        if url.startswith("place:"):
            yield skip(place, SAVED_SEARCH)
            continue
        notes = [
            a.get("value") for a in _json.children(link, "annos") if _DESCRIPTION in a.values()
        ]
        yield tidy_row(
            place,
            title=link.get("title"),
            url=url,
            text=paragraphs(*notes),
            tags=split(tags, ",") if isinstance(tags, str) else tags or old_tags.get(url),
            folders=folders,
            time=link.get("dateAdded"),
        )


EDITOR = _json.EDITOR._replace(
    refusal="Restoring a backup replaces all of Firefox's bookmarks. Give its HTML export."
)
