from contextlib import suppress

import pytest
from click.testing import CliRunner
from hypothesis import given
from hypothesis import strategies as st

import tagrec
from tagrec.cli import tagrec as cli
from tagrec.collection.near_duplicates import near_duplicates
from tagrec.errors import ConflictError, InputError, NotFoundError, TagrecError

POSTS = [
    {"id": "a", "title": "Grids", "tags": ["css", "Web-Design"]},
    {"id": "b", "title": "Colour", "tags": ["web-design", "art", "webdesign"]},
    {"id": "c", "title": "Fonts", "tags": ["webdesign"]},
]
TAGS = st.sampled_from(["a", "A", "b", "c", "d"])


def tags_by_id(recommender):
    return {post.id: [*post.tags] for post in recommender.posts()}


def graph(recommender):
    dump = recommender.store.read(lambda view: view.dump())
    return [sorted(rows.tolist()) for rows in dump]


def test_a_merge_and_its_undo_restore_the_counts(recommender):
    recommender.learn(POSTS)
    before = tags_by_id(recommender), graph(recommender)
    done = recommender.merges.merge(["WEB-design"], "webdesign")
    assert (done.posts, done.tags) == (2, ["Web-Design", "web-design"])
    assert tags_by_id(recommender) == {
        "a": ["css", "webdesign"],
        "b": ["webdesign", "art"],
        "c": ["webdesign"],
    }
    assert recommender.merges.history() == [done]
    assert recommender.merges.undo(done.id) == 2
    assert (tags_by_id(recommender), graph(recommender)) == before
    assert (recommender.merges.history(), recommender.notes("a")) == ([], {})


@given(
    st.lists(st.lists(TAGS, min_size=1), min_size=1, max_size=5),
    st.lists(st.tuples(st.lists(TAGS, min_size=1, max_size=2), TAGS), max_size=4),
    st.randoms(),
)
def test_merges_undone_in_any_allowed_order_restore_every_tag(
    tmp_path_factory, tag_lists, wanted, random
):
    with tagrec.open(tmp_path_factory.mktemp("tidy") / "store.db") as recommender:
        recommender.learn([{"id": n, "tags": tags} for n, tags in enumerate(tag_lists)], fit=False)
        before = {key: {*tags} for key, tags in tags_by_id(recommender).items()}
        for tags, into in wanted:
            with suppress(TagrecError):
                recommender.merges.merge(tags, into)
        for _ in wanted:
            for done in random.sample(history := recommender.merges.history(), len(history)):
                with suppress(TagrecError):
                    recommender.merges.undo(done.id)
        assert {key: {*tags} for key, tags in tags_by_id(recommender).items()} == before


def test_undo_keeps_edits_made_since(embedded):
    embedded.learn(POSTS)
    done = embedded.merges.merge(["web-design"], "design")
    embedded.learn([POSTS[0] | {"tags": ["design", "layout"]}, POSTS[1] | {"tags": ["art"]}])
    embedded.merges.undo(done.id)
    assert (embedded.get("a").tags, embedded.get("b").tags) == (("Web-Design", "layout"), ("art",))


def test_a_merge_that_a_later_one_builds_on_must_wait(embedded):
    embedded.learn(POSTS)
    first = embedded.merges.merge(["css"], "styles")
    embedded.merges.merge(["styles"], "looks")
    with pytest.raises(ConflictError, match="Undo that first"):
        embedded.merges.undo(first.id)


def test_a_merge_outlives_a_second_import_and_its_posts(embedded):
    embedded.learn(POSTS, imported=True)
    embedded.merges.merge(["css"], "styles")
    embedded.learn(POSTS, imported=True)
    assert "styles" in embedded.get("a").tags
    embedded.forget("a")
    assert [(done.into, done.posts) for done in embedded.merges.history()] == [("styles", 0)]


@pytest.mark.parametrize(
    ("tags", "into", "error"),
    [(["css"], " ", InputError), (["nil"], "x", NotFoundError), (["css"], "css", ConflictError)],
)
def test_a_merge_that_can_do_nothing_is_refused(embedded, tags, into, error):
    embedded.learn(POSTS)
    with pytest.raises(error):
        embedded.merges.merge(tags, into)


def pairs_found(recommender, posts):
    recommender.learn([{"id": n, "tags": tags.split()} for n, tags in enumerate(posts)], fit=False)
    return {(p.tag.name, p.into.name, p.reason) for p in near_duplicates(recommender.store)}


def test_the_graph_confirms_what_spelling_only_hints_at(recommender):
    usual = ["webdesign", "café", "libraries", "javascript browser dom", "mercurial vcs"]
    usual += ["baking bread", "organ music"]
    rare = ["web-design", "cafe", "library", "js browser dom", "mercurail vcs"]
    rare += ["biking roads", "organic food", "bg colour"]
    assert pairs_found(recommender, usual * 2 + rare) == {
        ("web-design", "webdesign", "spelling"),
        ("cafe", "café", "spelling"),
        ("library", "libraries", "plural"),
        ("js", "javascript", "abbreviation"),
        ("mercurail", "mercurial", "typo"),
    }


def test_tags_that_differ_in_a_sign_or_number_are_not_duplicates(embedded):
    tags = ["c", "c++", "c#", "net", ".net", "python2", "python3", "1.0", "10", "new", "news", "-"]
    assert pairs_found(embedded, [f"{tag} code" for tag in tags]) == set()


def test_the_verb(embedded):
    embedded.learn(POSTS)

    def run(*arguments):
        return CliRunner().invoke(cli, ["tags", *arguments, "--store", embedded.store.address])

    assert "-> Web-Design (2): spelling" in run("duplicates").output
    assert run("history").stderr == "There is no merge to undo.\n"
    merged = run("merge", "CSS", "art", "arty", "--into", "looks")
    assert merged.stderr == "No post has the tag 'arty'.\n"
    merge_id = merged.stdout.split()[-1]
    assert "art, css -> looks (2 posts)" in run("history").output
    assert run("undo", merge_id).output == "Restored 2 posts.\n"
