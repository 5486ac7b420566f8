"""A post's clues: how they are checked, counted, asked with, saved and merged."""

import json

import pytest
from click.testing import CliRunner
from xxhash import xxh3_64_intdigest

from tagrec import limits
from tagrec.analysis.kinds import Kind, node_id
from tagrec.cli import tagrec as cli
from tagrec.collection import ledger
from tagrec.errors import InputError, LimitError
from tagrec.post import Post, as_post, clues_from

RYE = {"title": "Rye", "url": "https://bakery.example/rye", "tags": ["bread"]}


def clues_in(recommender):
    (post,) = recommender.posts()
    return post.clues_by_name()


def test_clues_have_one_form_however_they_are_given():
    post = Post.from_json({"clues": {"Year": 1843, " AUTHOR": ["b  c", "A", "a", ""], "x": None}})
    assert post.clues == (("author", "b c"), ("author", "A"), ("year", "1843"))
    assert post.to_json()["clues"] == {"author": ["b c", "A"], "year": ["1843"]}
    assert Post.loads(post.dumps()) == post == as_post(post.with_id("a").with_tags(()).with_id(""))
    assert clues_from(["year=1843", "author=b c", "Author=A"]) == post.clues


@pytest.mark.parametrize(
    ("clues", "error"),
    [
        ("author", InputError),
        (["author"], InputError),
        ({"author": [["a"]]}, InputError),
        ({"author": "a" * (limits.CLUE_LENGTH + 1)}, LimitError),
        ({"ß" * limits.CLUE_LENGTH: "a"}, LimitError),
        ({"link": [*range(limits.CLUES_PER_POST + 1)]}, LimitError),
    ],
)
def test_bad_clues_are_refused(clues, error):
    with pytest.raises(error, match="clue"):
        Post.from_json({"clues": clues})


def test_a_clue_leads_to_each_tag_of_its_posts_until_they_are_forgotten(recommender):
    def edges():
        nodes, edges = recommender.store.read(lambda view: view.dump())
        clue = node_id(Kind.CLUE, "author: baker")
        return dict(nodes.tolist()).get(clue), {t: w for s, t, w in edges.tolist() if s == clue}

    bread, rye = (node_id(Kind.TAG, tag) for tag in ("bread", "rye"))
    posts = [
        {"id": "1", "tags": ["bread", "rye"], "clues": {"author": "Baker"}},
        {"id": "2", "tags": ["bread"], "clues": {"author": "BAKER"}},
        {"id": "3", "tags": ["soup"], "clues": {"folder": "Baker"}},
    ]
    recommender.learn(posts, fit=False)
    assert edges() == (2, {bread: 2, rye: 1})
    assert recommender.suggest(clues={"author": "baker"}, k=1, explain=True)[0].tag == "bread"
    recommender.forget(["1", "2"])
    assert edges() == (None, {})


def test_saving_without_an_id_changes_only_the_names_that_it_gives(embedded):
    for clues in ({"author": "a", "folder": "b"}, {"folder": "c"}, None):
        embedded.learn([RYE | {"clues": clues}])
    assert clues_in(embedded) == {"author": ["a"], "folder": ["c"]}


def test_an_import_merges_clues_with_edits_and_can_be_undone(embedded, write, edit):
    def learn(name, clues):
        embedded.imports.learn(write(name, json.dumps(RYE | {"clues": clues})))

    learn("a.jsonl", {"author": ["a", "b"], "folder": "old"})
    edit(embedded, "Rye", clues={"author": "a", "folder": "old", "mood": "mine"})
    learn("a.jsonl", {"author": ["a", "b"], "folder": "new"})
    assert clues_in(embedded) == {"author": ["a"], "folder": ["new"], "mood": ["mine"]}
    embedded.imports.undo()
    assert clues_in(embedded) == {"author": ["a"], "folder": ["old"], "mood": ["mine"]}
    learn("later.jsonl", {"author": ["a", "b"], "folder": "last"})
    assert clues_in(embedded) == {"author": ["a"], "folder": ["last"], "mood": ["mine"]}


def test_rows_of_one_page_pool_their_clues(embedded, write):
    rows = [json.dumps(RYE | {"clues": {"folder": folder}}) for folder in "ab"]
    embedded.imports.learn(write("a.jsonl", "\n".join(rows)))
    assert clues_in(embedded) == {"folder": ["a", "b"]}


@pytest.mark.parametrize("title", ["Rye", "Edited since"])
def test_a_post_of_format_1_gains_its_clues(embedded, write, edit, title):
    post = Post.from_json(RYE | {"id": Post.from_json(RYE).natural_id()})
    embedded.learn([post])
    fingerprint = xxh3_64_intdigest(post.dumps()) >> 1
    ledger.revise_each(embedded.store, [post.id], lambda kept: kept._replace(legacy=fingerprint))
    edit(embedded, "Rye", title=title)
    embedded.imports.learn(write("a.jsonl", json.dumps(RYE | {"clues": {"folder": "a"}})))
    assert (embedded.get(post.id).title, clues_in(embedded)) == (title, {"folder": ["a"]})


def test_the_command_line_takes_clues():
    def run(clue):
        return CliRunner().invoke(cli, ["suggest", "--demo", "-k", "1", "--clue", clue])

    assert run("author=a").exit_code == 0
    assert "NAME=VALUE" in run("author").output
