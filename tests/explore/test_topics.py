from hypothesis import given
from hypothesis import strategies as st

import tagrec
from tagrec.analysis.kinds import Kind
from tagrec.explore.completion import Completer
from tagrec.explore.topics import MAPPED_TAGS, topics


def named(recommender, tag_lists):
    posts = [{"id": n, "title": "A post", "tags": tags} for n, tags in enumerate(tag_lists)]
    recommender.learn(posts, fit=False)
    tags = Completer(recommender.store, Kind.TAG).search("", MAPPED_TAGS)
    found = topics(recommender.store, tags)
    return [[tag.name for tag in group] for group in (*found.groups, found.others)]


def test_tags_that_go_together_are_a_topic_and_a_tag_on_everything_joins_none(recommender):
    baking = [["all", "bread", "rye"]] * 40 + [["all", "bread", "yeast"]] * 30
    code = [["all", "git", "shell"]] * 20
    assert named(recommender, [*baking, *code, ["rare"]])[-1] == ["rare"]
    assert named(recommender, [*baking, *code, ["all"]]) == [
        ["bread", "rye", "yeast"],
        ["all"],
        ["git", "shell"],
        [],
    ]


@given(st.lists(st.lists(st.sampled_from("abcdefghijklmnopqrstuvwxyz"), max_size=4), max_size=30))
def test_every_tag_has_one_place(tmp_path_factory, tag_lists):
    with tagrec.open(tmp_path_factory.mktemp("topics") / "store.db") as recommender:
        placed = [name for group in named(recommender, tag_lists) for name in group]
    assert sorted(placed) == sorted({tag for tags in tag_lists for tag in tags})
