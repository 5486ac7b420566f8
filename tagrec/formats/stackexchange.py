"""Posts.xml of a Stack Exchange dump. Questions are posts; answers have no tags of their own."""

from collections.abc import Iterator

from tagrec.formats import _html, _xml
from tagrec.formats._reading import Row, tidy_row
from tagrec.formats._source import Source
from tagrec.formats._tag_lists import split, split_angled


def recognises(source: Source) -> bool:
    return _xml.outline(source) == ("posts", "row")


def read(source: Source) -> Iterator[Row]:
    for row in _xml.elements(source, "row"):
        if row.get("PostTypeId", "1") != "1":
            continue
        number, created, tags = row.get("Id"), row.get("CreationDate", ""), row.get("Tags", "")
        yield tidy_row(
            row.sourceline,
            # Every site counts its questions from 1, and a dump does not name its site.
            id=number and f"stackexchange:{number}@{created}".rstrip("@"),
            title=row.get("Title"),
            text=_html.parse(row.get("Body", "")).get_text(),
            tags=split_angled(tags) if tags.lstrip().startswith("<") else split(tags, "|"),
            user=row.get("OwnerUserId"),
            time=created,
        )
