from collections.abc import Sequence

from benchmarks.stand_ins.server import NOT_FOUND, Query, Reply, Row, StandIn


class PaperlessStandIn(StandIn):
    name = "paperless"
    me = 1

    def __init__(self) -> None:
        super().__init__()
        self.tags: dict[int, Row] = {}
        self.hidden: set[int] = set()
        self.names: dict[str, list[Row]] = {"correspondents/": [], "document_types/": []}
        self._last_tag = 0

    def blank(self, number: int) -> Row:
        time = "2024-05-31T11:30:00.123456+02:00"
        return {"id": number, "content": "", "added": time, "modified": time, "owner": self.me}

    def tag(self, name: str, owner: int | None = me, **fields: object) -> int:
        """A name is unique for its owner."""
        plain = {"owner": owner, "matching_algorithm": 1, "is_inbox_tag": False, "parent": None}
        known = (n for n, tag in self.tags.items() if (tag["name"], tag["owner"]) == (name, owner))
        number = next(known, self._last_tag + 1)
        self._last_tag = max(number, self._last_tag)
        self.tags.setdefault(number, {"id": number, "name": name, **plain}).update(fields)
        return number

    def set_tags(self, number: int, tags: Sequence[str]) -> None:
        """As in a bulk edit, `modified` stays as it was."""
        row = self.items[number]
        row["tags"] = sorted(self.tag(name, row["owner"]) for name in tags)

    def tags_of(self, number: int) -> list[str]:
        return sorted(self.tags[tag]["name"] for tag in self.items[number]["tags"])

    def answer(self, method: str, path: str, query: Query, body: Row) -> Reply:
        def trimmed(row: Row) -> Row:
            return {name: row.get(name) for name in query.get("fields", ",".join(row)).split(",")}

        if (method, path) == ("POST", "tags/"):
            return 201, self.tags[self.tag(body["name"])]
        if (method, path) == ("POST", "documents/bulk_edit/"):
            return self._bulk_edit(body)
        if path == "ui_settings/":
            return 200, {"user": {"id": self.me}}
        if path == "tags/":
            rows = [self._nested(tag) for n, tag in self.tags.items() if n not in self.hidden]
            rows.sort(key=lambda tag: tag["name"].lower())
        elif path == "documents/":
            numbers = map(int, query["id__in"].split(",")) if "id__in" in query else self.items
            rows = [self.items[n] for n in sorted(numbers) if n in self.items]
        elif path in self.names:
            rows = self.names[path]
        else:
            number = path.removeprefix("documents/").removesuffix("/")
            row = number.isdigit() and self.items.get(int(number))
            return (200, trimmed(row)) if row else NOT_FOUND
        size = int(query.get("page_size", 25))
        start = (int(query.get("page", 1)) - 1) * size
        status, page = self.page(rows, start, size)
        page["results"] = [*map(trimmed, page["results"])]
        return NOT_FOUND if start and start >= len(rows) else (status, page)

    def _nested(self, tag: Row) -> Row:
        """Children are listed whoever may see them."""
        children = [
            self._nested(each) for each in self.tags.values() if each["parent"] == tag["id"]
        ]
        return {**tag, "children": children}

    def _lineage(self, tag: int) -> set[int]:
        return {tag} | self._lineage(self.tags[tag]["parent"]) if tag in self.tags else set()

    def _bulk_edit(self, body: Row) -> Reply:
        """Adding a tag adds its ancestors, and removing one removes its descendants."""
        added, removed = body["parameters"]["add_tags"], body["parameters"]["remove_tags"]
        are_known = {*body["documents"]} <= self.items.keys() and {*added} <= self.tags.keys()
        if body["method"] != "modify_tags" or not are_known:
            return 400, {"documents": ["Some documents or tags don't exist."]}
        for row in (self.items[number] for number in body["documents"]):
            kept = {tag for tag in row["tags"] if self._lineage(tag).isdisjoint(removed)}
            row["tags"] = sorted(kept.union(*map(self._lineage, added)))
        return 200, {"result": "OK"}
