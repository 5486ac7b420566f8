"""The tags of a paperless-ngx server. They nest, and a name is unique only for one owner."""

from collections.abc import Collection, Iterable

from tagrec.post import fold
from tagrec.services.client import Fields
from tagrec.services.service import Tag


class TagTree:
    def __init__(self, rows: Iterable[Fields]) -> None:
        self.visible: dict[int, Fields] = {}
        self._by_name: dict[str, list[Fields]] = {}
        self._parents: dict[int, int | None] = {}
        for row in rows:
            self.add(row)

    def add(self, row: Fields) -> None:
        self.visible[row["id"]] = row
        self._by_name.setdefault(fold(row["name"]), []).append(row)
        # Its children include those that this user may not see.
        below = [row]
        for each in below:
            self._parents[each["id"]] = each.get("parent")
            below += each.get("children") or ()

    def named(self, name: str) -> list[Fields]:
        return self._by_name.get(fold(name), [])

    def tag(self, number: int) -> Tag:
        """An inbox tag is a marker. One that this user may not see has no name."""
        row = self.visible.get(number, {"name": "", "is_inbox_tag": False})
        return Tag(row["name"], not row["is_inbox_tag"], number)

    def lineage(self, number: int | None) -> list[int]:
        """The tag, its parent, and so on."""
        numbers: list[int] = []
        while number is not None and number not in numbers:
            numbers.append(number)
            number = self._parents.get(number)
        return numbers

    def edited(self, numbers: set[int], add: Collection[int], remove: set[int]) -> set[int]:
        """As the server does it: a tag comes with its ancestors, and goes with its descendants."""
        kept = {number for number in numbers if remove.isdisjoint(self.lineage(number))}
        return kept.union(*map(self.lineage, add))
