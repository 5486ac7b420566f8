from itertools import combinations

import pytest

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


def around(recommender, key, **filters):
    (found,) = browse.around(recommender.store, [key], **filters).links.items()
    return found


def test_neighbours_have_their_weights_and_can_be_filtered(recommender):
    recommender.learn(POSTS)

    def links(key, **filters):
        found = around(recommender, key, **filters)[1]
        return [(link.edge, link.neighbour.name, link.weight) for link in found]

    assert links("word:RYES", min_weight=2) == [
        ("TITLE_TO_TAG", "baking", 2),
        ("TITLE_TO_TAG", "bread", 2),
    ]
    assert links("tag:c#", edges=["TAG_TO_TAG"]) == [("TAG_TO_TAG", "breadboard", 1)]
    # `the` has the heaviest edge to bread, and tells nothing about it.
    closest = links("tag:bread", edges=["TITLE_TO_TAG"], limit=2)
    assert {name for _, name, _ in closest} == {"rye", "starter"}
    with pytest.raises(NotFoundError):
        links("word:bread")


def test_stop_words_and_numbers_are_no_neighbours_but_such_tags_are(embedded):
    embedded.learn([*POSTS, {"title": "8 tips on C and R", "tags": ["code", "to", "2008"]}])
    names = {link.neighbour.name for link in around(embedded, "tag:code")[1]}
    assert names == {"tips", "c", "r", "to", "2008"}


def test_a_node_that_is_gone_is_named_and_the_rest_are_found(embedded):
    embedded.learn(POSTS)
    links, missing = browse.around(embedded.store, ["tag:gone", "word:rye"])
    assert ([node.name for node in links], missing) == (["rye"], ["tag:gone"])


def assert_legible(nodes):
    for one, other in combinations(nodes, 2):
        width = 4 * (len(one["name"]) + len(other["name"])) + 20
        assert abs(one["x"] - other["x"]) > width or abs(one["y"] - other["y"]) > 26


@pytest.mark.parametrize("portrait", [False, True])
def test_opening_a_node_moves_no_other_and_covers_no_label(embedded, portrait):
    embedded.learn(demo_posts(), fit=False)
    opened, places = {}, {}
    for name in ("howto", "bread", "baking", "python", "css", "recipes"):
        node, opened[node] = around(embedded, f"tag:{name}", limit=25)
        nodes = layout.draw(opened, portrait)["nodes"]
        assert_legible(nodes)
        places.pop(f"tag:{name}", None)
        before, places = places, {node["id"]: (node["x"], node["y"]) for node in nodes}
        assert before.items() <= places.items()


def test_a_hub_of_20_000_edges_is_drawn_with_a_few(embedded):
    titles = (" ".join(f"w{post}x{word}" for word in range(10)) for post in range(2_000))
    embedded.learn([{"title": title, "tags": ["hub"]} for title in titles], fit=False)
    assert embedded.status()["words"] == 20_000
    nodes = layout.draw(dict([around(embedded, "tag:hub", limit=12)]))["nodes"]
    assert len(nodes) == 13
    assert_legible(nodes)
