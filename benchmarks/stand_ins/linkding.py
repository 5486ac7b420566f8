import random
from collections.abc import Sequence
from operator import itemgetter

from benchmarks.stand_ins.server import NOT_FOUND, Query, Reply, Row, StandIn


class LinkdingStandIn(StandIn):
    name = "linkding"

    def __init__(self) -> None:
        super().__init__()
        self.tags: dict[str, str] = {}
        self.auto_tags: list[str] = []
        self._chance = random.Random(0)

    def blank(self, number: int) -> Row:
        return {
            "id": number,
            "url": f"https://example.org/{number}",
            "description": "",
            "notes": "",
            "is_archived": False,
            "date_added": f"2024-05-31T09:30:00.{number:06}Z",
            "website_title": None,
            "website_description": None,
        }

    def set_tags(self, number: int, tags: Sequence[str]) -> None:
        """Names are split at commas and lose their spaces; a stored spelling wins."""
        names = [name.strip().replace(" ", "-") for name in ",".join(tags).split(",") if name]
        stored = {self.tags.setdefault(name.lower(), name) for name in names + self.auto_tags}
        self.items[number]["tag_names"] = sorted(stored)

    def tags_of(self, number: int) -> list[str]:
        return self.items[number]["tag_names"]

    def answer(self, method: str, path: str, query: Query, body: Row) -> Reply:
        span = int(query.get("offset", 0)), int(query.get("limit", 100))
        if path == "tags/":
            rows = [{"id": n, "name": name} for n, name in enumerate(self.tags.values())]
            return self.page(self._unordered(rows), *span)
        if path in ("bookmarks/", "bookmarks/archived/"):
            archived = path != "bookmarks/"
            rows = self._unordered([r for r in self.items.values() if r["is_archived"] == archived])
            rows.sort(key=itemgetter("date_added"), reverse=query.get("sort") != "added_asc")
            return self.page(rows, *span)
        number = path.removeprefix("bookmarks/").removesuffix("/")
        if not number.isdigit() or int(number) not in self.items:
            return NOT_FOUND
        if method == "PATCH":
            self.set_tags(int(number), body["tag_names"])
        return 200, self.items[int(number)]

    def _unordered(self, rows: list[Row]) -> list[Row]:
        """As on PostgreSQL, rows that the order does not tell apart come in any order."""
        return self._chance.sample(rows, len(rows))
