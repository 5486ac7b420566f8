from collections import Counter
from collections.abc import Sequence

from benchmarks.stand_ins.server import NOT_FOUND, Query, Reply, Row, StandIn


class KarakeepStandIn(StandIn):
    """An item's `tags` say who attached each name."""

    name = "karakeep"
    api, token_kind = "/api/v1/", "Bearer"

    def __init__(self) -> None:
        super().__init__()
        self.tags: set[str] = set()

    def blank(self, number: int) -> Row:
        content = {"type": "link", "url": f"https://example.net/{number}", "crawlStatus": "success"}
        time = "2024-05-31T09:30:00.000Z"
        return {"id": self.key(number), "createdAt": time, "note": None, "content": content}

    def key(self, number: int) -> str:
        return f"k{number}"

    def set_tags(self, number: int, tags: Sequence[str]) -> None:
        self.items[number]["tags"] = {}
        for name in tags:
            self.attach(number, name, "human")

    def attach(self, number: int, name: str, by: str) -> None:
        """A tag that is there already stays as it was attached."""
        self.tags.add(name := name.strip().lstrip("#"))
        self.items[number]["tags"].setdefault(name, by)

    def tags_of(self, number: int) -> list[str]:
        return sorted(name for name, by in self.items[number]["tags"].items() if by == "human")

    def answer(self, method: str, path: str, query: Query, body: Row) -> Reply:
        if path == "tags":
            uses = Counter(name for number in self.items for name in self.tags_of(number))
            rows = [
                {"name": n, "numBookmarksByAttachedType": {"human": uses[n]}} for n in self.tags
            ]
            return 200, {"tags": sorted(rows, key=lambda row: row["name"]), "nextCursor": None}
        if path == "bookmarks":
            return self._bookmarks(int(query.get("limit", 20)), query.get("cursor"))
        key, _, rest = path.removeprefix("bookmarks/k").partition("/")
        if not key.isdigit() or (number := int(key)) not in self.items:
            return NOT_FOUND
        if not rest:
            return 200, self._shown(number)
        for tag in body["tags"]:
            if method == "POST":
                self.attach(number, tag["tagName"], tag.get("attachedBy", "human"))
            else:
                self.items[number]["tags"].pop(tag["tagName"], None)
        return 200, {}

    def _bookmarks(self, limit: int, cursor: str | None) -> Reply:
        """The newest first, with no total. The cursor names the first item of the next page."""
        if limit > 100:
            return 400, {"success": False}
        first = int(cursor.partition("_")[0][1:]) if cursor else self.last_number
        numbers = [number for number in reversed(self.items) if number <= first][: limit + 1]
        after = self.items[numbers.pop()] if len(numbers) > limit else None
        cursor = after and f"{after['id']}_{after['createdAt']}"
        return 200, {"bookmarks": [*map(self._shown, numbers)], "nextCursor": cursor}

    def _shown(self, number: int) -> Row:
        row = self.items[number]
        return {**row, "tags": [{"name": n, "attachedBy": by} for n, by in row["tags"].items()]}
