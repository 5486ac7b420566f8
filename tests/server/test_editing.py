"""A client changes only what it means to, and can take an import back."""

import pytest

RYE = {
    "title": "Rye",
    "url": "https://bakery.example/rye",
    "text": "Sour",
    "tags": ["bread", "old"],
}
PATH = "/api/posts/rye"


@pytest.fixture
def etag(empty, embedded):
    """That of an undated post."""
    embedded.learn([RYE | {"id": "rye"}])
    return empty.get(PATH).headers["ETag"]


@pytest.mark.parametrize(
    ("body", "changes"),
    [
        ({}, {}),
        ({"title": "Loaf", "id": "ignored"}, {"title": "Loaf"}),
        ({"tags": None}, {"tags": []}),
        ({"add_tags": ["Bread", "new"], "remove_tags": ["OLD"]}, {"tags": ["bread", "new"]}),
    ],
)
def test_a_patch_changes_what_it_names_and_gives_no_date(empty, etag, body, changes):
    reply = empty.patch(PATH, json=body, headers={"If-Match": etag})
    assert reply.json == empty.get(PATH).json == RYE | {"id": "rye"} | changes
    assert (reply.headers["ETag"] != etag) == bool(changes)
    assert empty.get("/api/posts").json["etags"] == {"rye": reply.headers["ETag"]}


def test_a_put_replaces_but_gives_no_date(empty, etag):
    assert empty.put(PATH, json={"title": "Loaf"}).json == {
        "id": "rye",
        "title": "Loaf",
        "tags": [],
    }


@pytest.mark.parametrize("method", ["PATCH", "PUT", "DELETE"])
def test_a_stale_client_overwrites_nothing_and_brings_nothing_back(empty, etag, method):
    def stale():
        return empty.open(PATH, method=method, json={"tags": ["stale"]}, headers={"If-Match": etag})

    edited = empty.patch(PATH, json={"title": "Edited"}).json
    assert (stale().status_code, stale().mimetype) == (412, "application/problem+json")
    assert empty.get(PATH).json == edited
    empty.delete(PATH)
    assert (stale().status_code in (404, 412), empty.get(PATH).status_code) == (True, 404)


def test_saving_what_is_there_is_told_and_wipes_nothing(empty, etag):
    again = {"url": "https://Bakery.example/rye/"}
    assert empty.post("/api/lookup", json=again).json == {"post": RYE | {"id": "rye"}, "etag": etag}
    assert empty.post("/api/lookup", json={"title": "Rye"}).json == {"post": None, "etag": None}
    refused = empty.post("/api/posts", json=again, headers={"If-None-Match": "*"})
    assert (refused.status_code, refused.json["id"]) == (412, "rye")
    merged = empty.post("/api/posts", json=again)
    assert (merged.status_code, merged.json) == (200, RYE | again | {"id": "rye"})


def test_every_filter_must_hold(client):
    def listed(query):
        page = client.get(f"/api/posts?limit=500&{query}").json
        assert (
            page["total"]
            == len(page["posts"])
            == client.get(f"/api/posts?limit=1&{query}").json["total"]
        )
        return {post["id"] for post in page["posts"]}

    for one, other, both in [
        ("tag=bread", "tag=sourdough", "tag=bread&tag=sourdough"),
        ("word=sourdough", "word=starter", "word=sourdough&word=starter"),
        ("q=starter", "q=sourdough", "q=starter+sourdough"),
        ("tagged=true", "word=sourdough", "tagged=true&word=sourdough"),
    ]:
        assert set() < listed(both) == listed(one) & listed(other) < listed(one)


def test_an_upload_names_its_changes_and_is_undone_once(empty, etag):
    table = f"url,title,tags\n{RYE['url']},Rye,rye\nhttps://a.example,Soup,soup"
    done = empty.post("/api/imports?name=links.csv", data=table).json
    assert done["changed"] == [{"id": "rye", "title": "Rye", "fields": ["tags"]}]
    assert [each["id"] for each in empty.get("/api/imports").json["imports"]] == [done["id"]]
    first, second = (empty.delete(f"/api/imports/{done['id']}") for _ in range(2))
    assert (first.json["removed"], first.json["restored"], second.status_code) == (1, 1, 404)
    assert empty.get("/api/posts").json["posts"] == [RYE | {"id": "rye"}]


def test_only_a_mirror_can_be_synced_and_a_source_is_named_by_id_alone(empty, embedded, tmp_path):
    files = [tmp_path / name for name in ("mirrored.csv", "learnt.csv")]
    for file, way in zip(files, (embedded.imports.sync, embedded.imports.learn), strict=True):
        file.write_text(f"title,tags\n{file.name},old")
        way(file)
        file.write_text(f"title,tags\n{file.name},new")
    mirror, learnt = (
        f"/api/sources/{each['id']}" for each in empty.get("/api/sources").json["sources"]
    )
    assert empty.post(f"{mirror}/sync").json["replaced"] == 1
    assert empty.post(f"{learnt}/sync").status_code == 409
    assert empty.post("/api/sources/learnt.csv/sync").status_code == 404
    assert empty.delete(learnt).json == {"forgotten": 1, "kept": 0}
    assert empty.delete(f"{mirror}?keep_posts=true").json == {"forgotten": 0, "kept": 1}
    assert ([post.tags for post in embedded.posts()], embedded.imports.mirrors()) == (
        [("new",)],
        [],
    )


def test_a_patch_changes_the_clues_that_it_names(empty, etag):
    def patched(clues):
        return empty.patch(PATH, json={"clues": clues}).json.get("clues")

    assert patched({"author": ["a", "b"], "folder": "c"}) == {"author": ["a", "b"], "folder": ["c"]}
    assert patched({"Author": None, "link": "d"}) == {"folder": ["c"], "link": ["d"]}
    assert empty.get("/api/suggest?clue=folder=c&clue=link=d&k=1").json["suggestions"]
    assert empty.get("/api/suggest?clue=folder").status_code in (400, 422)
    assert patched(None) is None
