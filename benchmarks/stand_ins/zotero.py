from collections.abc import Iterable, Sequence

from benchmarks.stand_ins.server import NOT_FOUND, Query, Reply, Row, StandIn


class ZoteroStandIn(StandIn):
    """An item's `tags` give each name's type, which is 1 for an automatic one."""

    name = "zotero"
    home, api, token_kind = "/users/123", "/", "Bearer"

    def __init__(self) -> None:
        super().__init__()
        self.collections: dict[str, str] = {}
        self._versions: dict[int, tuple[str, int]] = {}
        self._library_version = 0

    def blank(self, number: int) -> Row:
        fields = {"itemType": "journalArticle", "abstractNote": "", "url": "", "collections": []}
        return {"key": self.key(number), **fields, "dateAdded": "2024-05-31T09:30:00Z"}

    def key(self, number: int) -> str:
        return f"K{number:07}"

    def set_tags(self, number: int, tags: Sequence[str]) -> None:
        self.items[number]["tags"] = dict.fromkeys(tags, 0)

    def tags_of(self, number: int) -> list[str]:
        return sorted(name for name, kind in self.items[number]["tags"].items() if not kind)

    def answer(self, method: str, path: str, query: Query, body: Row) -> Reply:
        if self.headers["Zotero-API-Version"] != "3":
            return 400, b"Invalid API version"
        limit = int(query.get("limit", 0))
        if path == "items/top" and query["format"] == "versions":
            top = (n for n in self._outside_bin(self.items) if not self.items[n].get("parentItem"))
            versions = [(self.key(number), self._version(number)) for number in top]
            deletions = self.last_number - len(self.items)
            header = "Last-Modified-Version", self._library_version + deletions
            return 200, dict(versions[: limit or None]), header
        if path == "items":
            numbers = [int(key[1:]) for key in query["itemKey"].split(",")][:50]
            return 200, [*map(self._shown, self._outside_bin(numbers))]
        if path == "collections":
            if query["format"] == "versions":
                return 200, dict.fromkeys(self.collections, 1)
            keys = query["collectionKey"].split(",")
            return 200, [{"data": {"key": key, "name": self.collections[key]}} for key in keys]
        if path == "tags":
            names = sorted({tag for row in self.items.values() for tag in row["tags"].items()})
            return 200, [
                {"tag": name} for name, _ in names[int(query["start"]) :][: min(limit, 100)]
            ]
        key = path.removeprefix("items/K")
        if not key.isdigit() or (number := int(key)) not in self.items:
            return NOT_FOUND
        return self._patch(number, body) if method == "PATCH" else (200, self._shown(number))

    def _patch(self, number: int, body: Row) -> Reply:
        if (named := self.headers["If-Unmodified-Since-Version"]) is None:
            return 428, b"If-Unmodified-Since-Version not provided"
        if int(named) < self._version(number):
            return 412, b"Item has been modified since specified version"
        self.items[number]["tags"] = {tag["tag"]: tag.get("type", 0) for tag in body["tags"]}
        return 204, b""

    def _outside_bin(self, numbers: Iterable[int]) -> list[int]:
        return [n for n in numbers if n in self.items and not self.items[n].get("deleted")]

    def _version(self, number: int) -> int:
        """An item that has changed in any way takes the library's next version."""
        state = repr(self.items[number])
        if self._versions.get(number, ("", 0))[0] != state:
            self._library_version += 1
            self._versions[number] = state, self._library_version
        return self._versions[number][1]

    def _shown(self, number: int) -> Row:
        row = self.items[number]
        tags = [{"tag": name} | ({"type": 1} if kind else {}) for name, kind in row["tags"].items()]
        return {"key": row["key"], "data": {**row, "version": self._version(number), "tags": tags}}
