import gzip
import json
from datetime import UTC, datetime, timedelta
from urllib.parse import quote

import pytest

from tagrec.errors import StoreError
from tagrec.server import imports

LINES = {"Accept": "application/x-ndjson"}
EXPORT = b"".join(b'{"title": "Post %d", "tags": ["t%d"]}\n' % (n, n % 3) for n in range(25))


@pytest.mark.parametrize("post_id", ["a", "notes/a b.md", "https://x.example//a?b#c", "/é/\n"])
def test_a_post_is_saved_read_and_forgotten(empty, post_id):
    path = f"/api/posts/{quote(post_id)}"
    post = {"title": "Rye", "tags": ["bread"], "time": "2024-05-31T09:30:00Z"}
    assert empty.put(path, json=post).status_code == 201
    assert empty.put(path, json=post | {"tags": ["rye"], "id": "ignored"}).status_code == 200
    assert empty.get(path).json == post | {"id": post_id, "tags": ["rye"]}
    assert empty.delete(path).status_code == 204
    assert (empty.get(path).status_code, empty.delete(path).status_code) == (404, 404)


def test_a_new_post_gets_an_id_and_the_time(empty):
    post = {"url": "https://x.example/rye", "tags": ["bread"]}
    first, again = (empty.post("/api/posts", json=post) for _ in range(2))
    assert (first.status_code, again.status_code) == (201, 200)
    assert first.json["id"] == again.json["id"]
    assert abs(datetime.fromisoformat(first.json["time"]) - datetime.now(UTC)) < timedelta(hours=1)


def test_pages_hold_every_post_once_and_the_export_has_them_all(client):
    listed, query = [], {"limit": 160}
    while True:
        page = client.get("/api/posts", query_string=query).json
        listed += page["posts"]
        if page["next"] is None:
            break
        query["after"] = page["next"]
    assert len(listed) == 320
    assert listed[::-1] == [*map(json.loads, client.get("/api/export").text.splitlines())]


def test_posts_are_filtered(client):
    def listed(query):
        posts = client.get(f"/api/posts?limit=500&{query}").json["posts"]
        assert posts
        return posts

    assert all("bread" in post["tags"] for post in listed("tag=BREAD"))
    assert all("baguette" in post["title"].lower() for post in listed("word=baguette"))
    assert all("crumb.example" in post["url"] for post in listed("q=Crumb.Example"))
    assert len(listed("tagged=false")) == 20


def test_an_upload_is_learnt_once(empty):
    first = empty.post("/api/imports?name=a.jsonl.gz", data=gzip.compress(EXPORT + b"{\n")).json
    again = empty.post("/api/imports", data=EXPORT).json
    assert (first["added"], first["skipped"], again["unchanged"]) == (25, 1, 25)
    assert "line 26" in first["problems"][0]


@pytest.mark.parametrize(("named", "separator"), [("/", "/"), ("space", " "), ("Tab", "\t")])
def test_an_upload_takes_reading_options_as_the_command_does(empty, named, separator):
    query = f"name=a.csv&column=title=Kop&column=Tags+=+Onderwerp&tag_separator={named}"
    empty.post(f"/api/imports?{query}", data=f"Kop,Onderwerp\nRye,bread{separator}baking\n")
    (post,) = empty.get("/api/posts").json["posts"]
    assert (post["title"], post["tags"]) == ("Rye", ["bread", "baking"])


def test_an_upload_reports_its_progress(empty, embedded):
    embedded.store.batch_size = 10
    response = empty.post("/api/imports", data=EXPORT, headers=LINES)
    *progress, result = map(json.loads, response.text.splitlines())
    assert progress == [{"done": done, "total": 25} for done in (0, 10, 20, 25)]
    assert result["added"] == 25


def test_a_failure_during_an_upload_is_its_last_line(empty, embedded, monkeypatch):
    def fail(work):
        raise StoreError("The disk is full.")

    monkeypatch.setattr(embedded.store, "write", fail)
    last = json.loads(empty.post("/api/imports", data=EXPORT, headers=LINES).text.splitlines()[-1])
    assert (last["status"], last["detail"]) == (503, "The disk is full.")


def test_an_upload_past_the_limit_or_cut_short_changes_nothing(empty, monkeypatch):
    cut = empty.post("/api/imports", data=EXPORT, environ_overrides={"CONTENT_LENGTH": "9999"})
    monkeypatch.setattr(imports, "UPLOAD_BYTES", 100)
    assert (cut.status_code, empty.post("/api/imports", data=EXPORT).status_code) == (400, 413)
    assert empty.get("/api/status").json["posts"] == 0


def test_a_name_never_opens_a_local_file(empty, tmp_path):
    (path := tmp_path / "private.jsonl").write_bytes(EXPORT)
    assert empty.post("/api/imports", query_string={"name": str(path)}).json["posts"] == 0
    assert "Post" not in empty.post("/api/documents", query_string={"name": str(path)}).text
    assert empty.post("/api/fetch", json={"url": path.as_uri()}).status_code == 400
