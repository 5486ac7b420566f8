import pytest
from hypothesis import given
from hypothesis import strategies as st

import tagrec
from tagrec.analysis.kinds import Kind
from tagrec.explore.completion import Completer

TAGS = [["bread", "baking"], ["bread", "flatbread"], ["bread", "C#"], ["C#", "breadboard"]]
POSTS = [{"title": f"Post {number}", "tags": tags} for number, tags in enumerate(TAGS)]


def test_search_puts_the_name_before_starts_and_parts_and_follows_changes(recommender):
    tags = Completer(recommender.store, Kind.TAG)

    def search(text, limit=9):
        return [node.name for node in tags.search(text, limit)]

    assert search("") == []
    recommender.learn(POSTS)
    assert search("BREAD") == ["bread", "breadboard", "flatbread"]
    assert search("", 2) == ["bread", "C#"]
    assert search("c#") == ["C#"]
    recommender.learn([{"id": "new", "tags": ["read"]}])
    assert search("read", 2) == ["read", "bread"]
    recommender.forget("new")
    assert search("read", 1) == ["bread"]


def test_a_new_or_forgotten_post_does_not_read_every_name_again(recommender, monkeypatch):
    recommender.learn([*POSTS, {"id": "backlog", "title": "Posting rye"}])
    words = Completer(recommender.store, Kind.WORD)
    assert words.search("rye", 1) == []
    monkeypatch.setattr(words, "_read_anew", lambda view: pytest.fail("It read them all."))
    recommender.learn([{"id": "backlog", "title": "Posting rye", "tags": ["bread"]}])
    recommender.learn([{"title": "Rye", "tags": ["bread"]}])
    recommender.never_suggest(["baking"])
    assert [(node.name, node.posts) for node in words.search("", 2)] == [("post", 5), ("rye", 2)]
    recommender.forget([recommender.ids()[0], "backlog"])
    assert [(node.name, node.posts) for node in words.search("", 2)] == [("post", 3), ("1", 1)]
    assert words.search("0", 1) == []


NAMES = st.lists(st.sampled_from(["ab", "AB", "abc", "bab", "c"]), max_size=3)
CHANGE = st.tuples(st.sampled_from("1234"), st.none() | NAMES, st.booleans())


@pytest.mark.parametrize("kind", [Kind.TAG, Kind.WORD])
@given(changes=st.lists(CHANGE, max_size=10))
def test_following_changes_equals_reading_anew(tmp_path_factory, kind, changes):
    with tagrec.open(tmp_path_factory.mktemp("names") / "store.db") as recommender:
        following = Completer(recommender.store, kind)
        for id, names, is_searched in changes:
            if names is None:
                recommender.forget(id)
            else:
                recommender.learn([{"id": id, "title": " ".join(names), "tags": names}])
            for text in ("", "ab") if is_searched else ():
                expected = Completer(recommender.store, kind).search(text, 3)
                assert following.search(text, 3) == expected
