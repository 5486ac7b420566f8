import json

import pytest
from click.testing import CliRunner

from tagrec.cli import tagrec
from tagrec.server.app import create_app


def run(*words, **options):
    return CliRunner().invoke(tagrec, [*map(str, words)], catch_exceptions=False, **options)


@pytest.fixture
def client(embedded, skos, uri):
    embedded.learn([{"id": "a", "title": "Buns", "tags": [uri("bread"), "mine"]}])
    client = create_app(embedded, token=None).test_client()
    assert client.get("/api/vocabulary").json["loaded"] is False
    assert client.put("/api/vocabulary?name=food.ttl", data=skos.read_bytes()).status_code == 200
    return client


def test_the_commands_load_show_and_remove(skos, uri):
    run("learn", "-", input='{"title": "Buns", "tags": ["loaves", "mine", "turkey"]}')
    loaded = run("vocabulary", "load", skos).stdout
    assert "food.ttl has 6 subjects and 1 deprecated. Your posts use 1." in loaded
    assert "unless you load it with --open: mine." in loaded
    assert "have no URI: turkey." in loaded
    assert run("vocabulary", "show").stdout == loaded
    assert "  broader   baking\n" in run("vocabulary", "show", "loaves").stdout
    lines = run("suggest", "Buns and bread", "-k1", "--language", "fi").stdout.split()
    assert (lines[0], lines[2]) == ("leipä", uri("bread"))
    assert run("vocabulary", "remove").exit_code == 0
    assert json.loads(run("vocabulary", "show", "--json").stdout)["loaded"] is False
    assert run("vocabulary", "remove").exit_code == 1
    assert "only in en" in run("suggest", "Buns", "--language", "fi").stderr


def test_a_list_is_read_from_standard_input():
    loaded = run("vocabulary", "load", "-", "--json", input="bread\ncoffee\n").stdout
    assert {"subjects": 2, "closed": False}.items() <= json.loads(loaded).items()


def test_suggestions_over_http_have_uri_and_label(client, uri):
    (best,) = client.get("/api/suggest?title=Buns&k=1&language=fi").json["suggestions"]
    assert (best["tag"], best["label"], best["uri"]) == ("bread", "leipä", uri("bread"))
    assert client.get("/api/suggest?title=Buns&language=sv").status_code == 400


def test_a_bad_file_over_http_leaves_the_vocabulary(client):
    before = client.get("/api/vocabulary").json
    assert (before["subjects"], before["outside"]) == (6, ["mine"])
    assert client.put("/api/vocabulary", data=b"@prefix : <u:> . :a :b").status_code == 400
    assert client.get("/api/vocabulary").json == before
    assert [client.delete("/api/vocabulary").status_code for _ in range(2)] == [204, 404]


def test_browsing_shows_labels_and_the_hierarchy(client, uri):
    subject = client.get("/api/neighbours?kind=tag&name=bread").json["subject"]
    assert (subject["uri"], subject["alternative"]) == (uri("bread"), ["loaves"])
    assert [(node["name"], node["posts"]) for node in subject["narrower"]] == [("rye bread", 0)]
    unused = client.get("/api/neighbours?kind=tag&name=baking").json
    assert (unused["posts"], unused["subject"]["narrower"][0]["posts"]) == (0, 1)
    assert len(client.get("/api/picture?open=tag:baking").json["nodes"]) == 1
    assert client.get("/api/neighbours?kind=tag&name=mine").json["subject"] is None
    assert len(client.get("/api/subjects?name=turkey").json["subjects"]) == 2
    assert client.get("/api/subjects?name=mine").status_code == 404
    assert len(client.get("/api/posts", query_string={"tag": uri("bread")}).json["posts"]) == 1


@pytest.mark.parametrize(
    ("text", "found"),
    [
        ("", [("bread", 1), ("mine", 1)]),
        ("brea", [("bread", 1), ("rye bread", 0)]),
        ("loav", [("bread", 1)]),
        ("hiiv", [("yeast", 0)]),
        ("lard", []),
    ],
)
def test_completion_knows_every_label_of_the_subjects_in_use(client, text, found):
    tags = client.get("/api/tags", query_string={"q": text}).json["tags"]
    assert [(tag["name"], tag["posts"]) for tag in tags] == found
