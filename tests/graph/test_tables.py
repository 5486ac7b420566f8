import pandas as pd
import pytest

from tagrec.errors import InputError

POSTS = [
    {"title": "Rye loaf", "tags": ["Bread", "rye"]},
    {"title": "Loaf", "tags": ["Bread"]},
]


def edges_of(tables):
    return sorted(zip(*tables.edges.values(), strict=True))


def test_the_graph_comes_as_tables_and_for_networkx(recommender):
    assert recommender.graph().to_networkx().size() == 0
    recommender.learn(POSTS, fit=False)
    whole = recommender.graph()
    assert pd.DataFrame(whole.edges).kind.value_counts().to_dict() == {
        "TITLE_TO_TAG": 4,
        "TAG_TO_TAG": 2,
        "TITLE_TO_TITLE": 2,
    }
    graph = whole.to_networkx()
    assert sorted(graph) == ["tag:Bread", "tag:rye", "word:loaf", "word:rye"]
    assert graph.nodes["tag:Bread"] == {"kind": "tag", "name": "Bread", "posts": 2}
    assert graph["word:loaf"]["tag:Bread"] == {"kind": "TITLE_TO_TAG", "weight": 2}

    heavy = recommender.graph(min_weight=2)
    assert edges_of(heavy) == [("word:loaf", "tag:Bread", "TITLE_TO_TAG", 2)]
    assert heavy.nodes["name"] == ["Bread", "loaf"]
    assert recommender.graph("tag") == recommender.graph(["TAG_TO_TAG"])
    assert [edge[:2] for edge in edges_of(recommender.graph("tag"))] == [
        ("tag:Bread", "tag:rye"),
        ("tag:rye", "tag:Bread"),
    ]
    assert edges_of(recommender.graph(min_weight=3)) == []


def test_an_unknown_kind_is_refused(embedded):
    with pytest.raises(InputError, match=r"no kind 'tags'.*TAG_TO_TAG"):
        embedded.graph("tags")
