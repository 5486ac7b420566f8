"""Choosing among given tags, a collection's own method, and one user's posts."""

import json

import pytest
from click.testing import CliRunner

import tagrec
from tagrec import methods
from tagrec.cli import tagrec as command_line
from tagrec.errors import InputError, NotFoundError
from tagrec.server.app import create_app

# More tags go with "bread" than any method looks at unasked, and `rare` is the last of them.
POSTS = [
    *({"id": f"{n}", "title": "Bread", "tags": [f"t{i}" for i in range(150)]} for n in range(2)),
    {"id": "rare", "title": "Bread and herons", "tags": ["Rare"], "user": "u"},
    {"id": "other", "title": "Tax", "tags": ["money"], "user": "v"},
]
PLAIN_METHODS = [each["name"] for each in methods.describe() if not each["extra"]]


@pytest.fixture
def tags(embedded):
    embedded.learn(POSTS, fit=False)
    return embedded


@pytest.fixture
def client(tags):
    return create_app(tags, token=None).test_client()


@pytest.fixture
def run(tags):
    def run(*words):
        return CliRunner().invoke(command_line, [*words, "--store", tags.store.address])

    return run


def names(answer):
    return [each.tag for each in answer]


def test_no_method_answers_outside_the_given_tags(tags):
    tags.never_suggest(["t7"])
    for method in PLAIN_METHODS:
        asked = {"user": "u", "k": 3, "method": method, "explain": True}
        answer = tags.suggest("Bread loaves", only=["RARE", "t7", "unknown"], **asked)
        assert {*names(answer)} <= {"Rare"}, method
        assert tags.suggest("Bread loaves", only=[], **asked) == [], method


@pytest.mark.parametrize("method", ["ranker", "quick", "popular"])
def test_a_given_tag_is_found_behind_any_number_of_others(tags, method):
    assert names(tags.suggest("Bread", only=["rare"], k=1, method=method)) == ["Rare"]


def test_given_tags_may_be_old_names_or_subjects(tags, tmp_path):
    tags.merges.merge(["money"], "finance")
    assert names(tags.suggest("Tax", only=["money"], k=2)) == ["finance"]
    (file := tmp_path / "subjects.tsv").write_text("<http://a.example/1>\tRare\n")
    tags.vocabulary.load(file)
    assert names(tags.suggest("Herons", only=["http://a.example/1"], k=2)) == ["Rare"]
    with pytest.raises(InputError, match="list of tags"):
        tags.suggest("Tax", only="money")


def test_every_front_end_takes_given_tags(client, run):
    answers = [
        client.get("/api/suggest?title=Tax&k=5&only=money&only=rare").json,
        client.post("/api/suggest", json={"title": "Tax", "k": 5, "only": ["money", "rare"]}).json,
        json.loads(run("suggest", "Tax", "-k5", "--only=money", "--only=rare", "--json").stdout),
    ]
    assert [[s["tag"] for s in each["suggestions"]] for each in answers] == [["money", "Rare"]] * 3


def test_a_collections_own_method_answers_everywhere_at_once(tags, client, run):
    popular = tags.suggest("Tax", k=1, method="popular")
    assert names(tags.suggest("Tax", k=1)) == ["money"] != names(popular)
    assert "popular" in run("settings", "--method", " Popular").stdout
    assert tags.suggest("Tax", k=1) == popular
    assert client.get("/api/methods").json["default"] == "popular"
    asked = client.post("/v1/projects/tagrec/suggest", data={"text": "Tax", "limit": 1})
    assert asked.json["results"][0]["label"] == popular[0].tag
    assert tags.collections.open("other").status()["method"] == "ranker"

    assert client.patch("/api/settings", json={"method": "ranker"}).json["method"] == "ranker"
    assert names(tags.suggest("Tax", k=1)) == ["money"]
    with pytest.raises(NotFoundError, match="no method"):
        tags.use_method("poplar")


def test_learning_keeps_the_own_method_fitted_and_no_other(tags):
    def fitted():
        settings = tags.state.settings.items()
        return {name: fit["posts"] for name, fit in settings if name.startswith(methods.FITTED)}

    tags.use_method("harenslak")
    assert fitted() == {"fitted:harenslak": 4}
    tags.learn([{"title": f"Tax {n}", "tags": ["money"]} for n in range(4)])
    assert fitted() == {"fitted:harenslak": 8}


def test_posts_are_saved_even_if_the_own_method_is_not_installed(tags, caplog):
    tags.configure(methods.OWN, "gone")
    assert tags.learn([{"title": "Rye", "tags": ["rye"]}]).added == 1
    assert "Could not fit gone" in caplog.text
    tags.use_method("ranker")
    assert names(tags.suggest("Rye", k=1)) == ["rye"]


def test_a_method_that_is_mended_elsewhere_is_used_again(tags):
    tags.configure(methods.OWN, "gone")
    with pytest.raises(NotFoundError):
        tags.suggest("Tax")
    with tagrec.open(tags.store.address) as other:
        other.use_method("ranker")
    assert names(tags.suggest("Tax", k=1)) == ["money"]


def test_forgetting_a_user_takes_their_untagged_and_trashed_posts(recommender, tmp_path):
    rows = [{"id": f"{user}{n}", "title": f"Rye {n}", "user": user} for user in "uv" for n in "12"]
    rows[0]["tags"] = ["rye"]
    file = tmp_path / "posts.jsonl"
    for kept in (rows, [rows[0], *rows[2:]]):
        file.write_text("\n".join(map(json.dumps, kept)))
        recommender.imports.sync(file)
    recommender.learn([{"id": "u3", "user": "u"}])
    assert [post.id for post in recommender.posts(user="u")] == ["u1", "u3"]
    assert recommender.forget_user("u") == 3
    recommender.imports.undo()
    assert recommender.ids() == ["v1", "v2"]
    with pytest.raises(InputError, match="Name the user"):
        recommender.forget_user("")


def test_the_command_line_exports_and_forgets_one_user(tags, run):
    assert json.loads(run("export", "--user", "v").stdout)["id"] == "other"
    assert "No post has the user 'V'" in run("forget", "--user", "V").stderr
    assert run("forget", "--user", "v").stdout == "Forgot 1 post.\n"
    assert tags.state.posts == 3
