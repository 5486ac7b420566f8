import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tagrec.analysis.kinds import KIND_MASK, Kind
from tagrec.analysis.term_arrays import Terms
from tagrec.analysis.terms import analyser_for
from tagrec.demo import demo_posts
from tagrec.graph.left_out import LeftOut
from tagrec.graph.memory import MemoryGraph
from tagrec.graph.store import Record
from tagrec.post import Post

TAGGED = [post for post in demo_posts() if post.tags]
WORDS = st.lists(
    st.sampled_from(["rye", "bread", "breads", "oven", "rye-bread", "tea"]), max_size=4
)
POSTS = st.builds(Post, title=WORDS.map(" ".join), tags=WORDS.filter(bool).map(set).map(tuple))


def graph_of(posts):
    graph = MemoryGraph({})
    graph.add([*map(Record, posts, analyser_for("{}").counted(posts))])
    return graph


@settings(max_examples=30, derandomize=True, deadline=None)
@given(st.lists(POSTS, min_size=2, max_size=6), st.integers(1, 3))
def test_each_post_sees_the_graph_of_all_the_others(posts, limit):
    own = analyser_for("{}").counted(posts)
    nodes = np.unique(Terms.unpack(own).ids)
    nodes = nodes[nodes & KIND_MASK != Kind.WORD_WORDS]
    askers = np.arange(len(posts)).repeat(len(nodes))
    found = LeftOut(own).traverse(graph_of(posts), np.tile(nodes, len(posts)), askers, limit)
    for number in range(len(posts)):
        right = graph_of(posts[:number] + posts[number + 1 :]).traverse(nodes, limit)
        for place, at in enumerate(np.flatnonzero(askers == number)):
            assert found.counts[at] == right.counts[place]
            assert [*found.of(at).items()] == [*right.of(place).items()]
            assert min(found.degrees[at], limit + 1) == min(right.degrees[place], limit + 1)


@pytest.mark.parametrize("method", ["ranker", "quick"])
def test_a_stored_post_is_not_its_own_evidence(recommender, method):
    odd = {"id": "odd", "title": "A rye sourdough with zqxv", "tags": ["electronics"]}
    recommender.learn([*TAGGED[:50], odd])
    stored, copied = recommender.suggest_many(
        [odd, odd | {"id": "copy"}], k=5, method=method, new_tags=False
    )
    assert "electronics" in [each.tag for each in copied]
    assert "electronics" not in [each.tag for each in stored]
    recommender.forget("odd")
    (after,) = recommender.suggest_many([odd], k=5, method=method, new_tags=False)
    assert dict(each[:2] for each in stored[:2]) == pytest.approx(
        dict(each[:2] for each in after[:2]), abs=0.03
    )


def test_a_post_is_not_an_example_for_itself(embedded):
    embedded.learn([{"id": str(n), "title": "Rye", "tags": ["bread"]} for n in range(5)])
    ((best,),) = embedded.suggest_many([embedded.get("4")], k=1, explain=True)
    assert [post.id for post in best.examples] == ["3", "2", "1"]
    assert "4 of 4 posts" in best.reasons[0].text


def test_the_only_post_has_no_evidence(embedded):
    embedded.learn([{"id": "1", "title": "Rye", "tags": ["bread"]}])
    assert embedded.suggest_many([embedded.get("1")], k=3, new_tags=False) == [[]]
