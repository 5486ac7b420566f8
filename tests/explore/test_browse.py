from itertools import combinations

import pytest

from tagrec.analysis.kinds import Kind
from tagrec.demo import demo_posts
from tagrec.errors import NotFoundError
from tagrec.explore import browse, layout

POSTS = [
    {"title": "The rye loaves", "tags": ["bread", "baking"]},
    {"title": "The rye starter", "tags": ["bread", "baking"]},
    {"title": "The wheat starter", "tags": ["bread", "flatbread"]},
    {"title": "The compiler", "tags": ["C#"]},
    {"title": "The linker", "tags": ["C#", "breadboard"]},
]


def around(recommender, kind, name, **filters):
    def read(view):
        node = browse.find(view, kind, name)
        return node, browse.neighbours(view, node, **filters)

    return recommender.store.read(read)


def test_neighbours_have_their_weights_and_can_be_filtered(recommender):
    recommender.learn(POSTS)

    def links(kind, name, **filters):
        found = around(recommender, kind, name, **filters)[1]
        return [(link.edge, link.neighbour.name, link.weight) for link in found]

    assert links(Kind.WORD, "RYES", min_weight=2) == [
        ("TITLE_TO_TAG", "baking", 2),
        ("TITLE_TO_TAG", "bread", 2),
        ("TITLE_TO_TITLE", "the", 2),
    ]
    assert links(Kind.TAG, "c#", edges=["TAG_TO_TAG"]) == [("TAG_TO_TAG", "breadboard", 1)]
    # `the` has the heaviest edge to bread, and tells nothing about it.
    closest = links(Kind.TAG, "bread", edges=["TITLE_TO_TAG"], limit=2)
    assert {name for _, name, _ in closest} == {"rye", "starter"}
    with pytest.raises(NotFoundError):
        links(Kind.WORD, "bread")


def assert_legible(nodes):
    for one, other in combinations(nodes, 2):
        width = 4 * (len(one["name"]) + len(other["name"])) + 20
        assert abs(one["x"] - other["x"]) > width or abs(one["y"] - other["y"]) > 26


@pytest.mark.parametrize("portrait", [False, True])
def test_opening_a_node_moves_no_other_and_covers_no_label(embedded, portrait):
    embedded.learn(demo_posts(), fit=False)
    opened, places = {}, {}
    for name in ("howto", "bread", "baking", "python", "css", "recipes"):
        node, opened[node] = around(embedded, Kind.TAG, name, limit=25)
        nodes = layout.draw(opened, portrait)["nodes"]
        assert_legible(nodes)
        places.pop(f"tag:{name}", None)
        before, places = places, {node["id"]: (node["x"], node["y"]) for node in nodes}
        assert before.items() <= places.items()


def test_a_hub_of_20_000_edges_is_drawn_with_a_few(embedded):
    titles = (" ".join(f"w{post}x{word}" for word in range(10)) for post in range(2_000))
    embedded.learn([{"title": title, "tags": ["hub"]} for title in titles], fit=False)
    assert embedded.status()["words"] == 20_000
    nodes = layout.draw(dict([around(embedded, Kind.TAG, "hub", limit=12)]))["nodes"]
    assert len(nodes) == 13
    assert_legible(nodes)
