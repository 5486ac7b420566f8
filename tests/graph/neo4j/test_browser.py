"""The saved queries, guide and links for Neo4j Browser."""

import re
from types import SimpleNamespace
from urllib.parse import unquote, urlsplit
from urllib.request import urlopen

import pytest
from bs4 import BeautifulSoup
from hypothesis import example, given
from hypothesis import strategies as st

import tagrec
from tagrec.analysis.kinds import Kind
from tagrec.demo import demo_posts
from tagrec.explore import browse, browser_links
from tagrec.graph import open_store
from tagrec.graph.neo4j.cypher import query
from tagrec.graph.store import Node
from tagrec.recommender import Recommender
from tagrec.server.app import create_app
from tagrec.shipped import shipped

SAVED = ["tags_together", "word", "tag", "title", "recommend", "posts"]
IN_BROWSER = SimpleNamespace(
    store=SimpleNamespace(browser_url="http://localhost/", collection="default")
)
POSTS = [
    {"title": "Sourdough bread", "tags": ["baking", "bread"]},
    {"title": "Feeding a starter", "tags": ["baking"]},
    {"title": "Generics in C#", "tags": ["C#", "R&D '}) // 100%"]},
]


@pytest.fixture
def collection(neo4j_address):
    with tagrec.open(neo4j_address) as opened:
        opened.learn(POSTS)
        yield opened


def drawn(rows):
    """Each path's captions and edge types, in a line."""

    def line(path):
        parts = [path.start_node.get("name") or path.start_node["title"]]
        for edge in path.relationships:
            parts += [edge.type, edge.end_node["name"]]
        return " ".join(parts)

    return {line(row["path"]) for row in rows}


def editor_text(link):
    """Browser decodes the whole address before it splits it."""
    command, text = urlsplit(unquote(link).replace("\n", "\0")).query.split("&")
    assert command == "cmd=edit"
    return text.removeprefix("arg=").replace("\0", "\n")


def edited(name, chosen):
    return query(name, "browser").replace("WITH '' AS", f"WITH '{chosen}' AS")


@pytest.mark.parametrize("name", SAVED)
def test_a_saved_query_starts_from_the_collections_own_data(collection, cypher, name):
    assert cypher(query(name, "browser"))


def test_a_saved_query_draws_the_paths_of_what_is_put_into_it(collection, cypher):
    assert len(drawn(cypher(query("tags_together", "browser")))) == 2
    assert drawn(cypher(edited("word", "Bread"))) == {
        "bread TITLE_TO_TAG baking",
        "bread TITLE_TO_TAG bread",
        "bread TITLE_TO_TITLE sourdough",
    }
    assert drawn(cypher(edited("tag", "bread"))) == {
        "bread TAG_TO_TAG baking",
        "bread TITLE_TO_TAG bread",
        "sourdough TITLE_TO_TAG bread",
    }
    assert {
        "sourdough TITLE_TO_TAG bread",
        "starter TITLE_TO_TAG baking TAG_TO_TAG bread",
        "bread TITLE_TO_TITLE sourdough TITLE_TO_TAG baking",
    } < drawn(cypher(edited("title", "Sourdough bread: starter")))
    assert drawn(cypher(edited("posts", "baking"))) == {
        "Sourdough bread TAGGED baking",
        "Sourdough bread TAGGED bread",
        "Feeding a starter TAGGED baking",
    }


def test_queries_and_links_stay_within_one_collection(collection, cypher, neo4j_address):
    def results():
        return [[row.data() for row in cypher(query(name, "browser"))] for name in SAVED]

    before = results()
    with Recommender(open_store(neo4j_address, "my-work")) as work:
        work.learn([{"title": "Bread crumbs", "tags": ["baking", "ducks"]}], fit=False)
        link = browser_links.for_neighbours(work, browse.around(work.store, ["tag:baking"]).links)
    assert results() == before
    around_baking = drawn(cypher(edited("tag", "baking").replace("Tagrec", "`Tagrec_my-work`")))
    assert drawn(cypher(editor_text(link))) == around_baking
    assert around_baking == {
        "baking TAG_TO_TAG ducks",
        "bread TITLE_TO_TAG baking",
        "crumbs TITLE_TO_TAG baking",
    }


def test_a_recommendation_in_cypher_equals_the_methods(collection, cypher):
    posts = demo_posts()[:120]
    collection.learn(posts)
    collection.learn({"title": "hub", "tags": [f"t{n}", f"t{n // 2}"]} for n in range(60))
    plain = [post.title for post in posts if re.fullmatch(r"[\w ,:?-]+", post.title) and post.tags]
    for title in [*plain[:40:4], "hub", f"{plain[0]} {plain[-1]} {plain[0]} unheard"]:
        expected = collection.suggest(title, method="title-to-tag", k=5)
        found = cypher(edited("recommend", title))
        assert [row["tag"] for row in found] == [each.tag for each in expected] != []
        assert [row["score"] for row in found] == pytest.approx([each.score for each in expected])


def test_the_server_offers_the_style_and_a_guide_with_every_saved_query(neo4j_server):
    folder = shipped("cypher") / "browser"
    assert {file.name for file in folder.iterdir()} == {
        "guide.html",
        "tagrec.grass",
        *(f"{name}.cypher" for name in SAVED),
    }
    with urlopen(f"{neo4j_server.browser_url}tagrec/tagrec.grass") as style:
        assert style.read() == (folder / "tagrec.grass").read_bytes()
    with urlopen(f"{neo4j_server.browser_url}tagrec/guide.html") as guide:
        shown = [block.text for block in BeautifulSoup(guide, "lxml").select("pre.runnable")]
    assert shown == [query(name, "browser").strip() for name in SAVED]


@pytest.fixture
def api(collection):
    return create_app(collection, token=None).test_client()


@pytest.mark.parametrize(
    "view",
    [
        {"open": ["tag:baking"]},
        {"open": ["tag:baking", "word:breads", "tag:bread", "tag:c#"]},
        {"open": ["tag:baking", "word:bread"], "edge": ["TITLE_TO_TAG"], "limit": 1},
    ],
)
def test_a_link_draws_the_picture_that_the_page_shows(api, cypher, neo4j_server, view):
    picture = api.get("/api/picture", query_string=view).json
    names = {node["id"]: node["name"] for node in picture["nodes"]}
    shown = {f"{names[e['source']]} {e['edge']} {names[e['target']]}" for e in picture["edges"]}
    assert picture["browser_url"].startswith(neo4j_server.browser_url)
    assert drawn(cypher(editor_text(picture["browser_url"]))) == shown


def test_an_open_node_is_drawn_when_no_edge_passes_the_filters(api, cypher):
    picture = api.get("/api/picture?open=tag:baking&min_weight=9").json
    assert drawn(cypher(editor_text(picture["browser_url"]))) == {"baking"}


def test_a_link_reads_by_name(api):
    link = api.get("/api/neighbours?kind=tag&name=Baking&edge=TAG_TO_TAG").json["browser_url"]
    assert editor_text(link) == (
        "MATCH path = (:Tagrec:Tag {name: 'baking'})-[:TAG_TO_TAG]->(other:Tagrec:Tag)\n"
        "WHERE other.name IN ['bread']\n"
        "RETURN path"
    )


def test_a_link_draws_the_paths_of_suggestions(api, cypher):
    question = {"title": "Breads & starters", "method": "title-to-tag"}
    link = api.post("/api/network", json=question).json["browser_url"]
    assert drawn(cypher(editor_text(link))) == {
        "bread TITLE_TO_TAG baking",
        "bread TITLE_TO_TAG bread",
        "starter TITLE_TO_TAG baking",
    }


PIECES = [*"'\"\\#&%+;`\n\té😀", "u0027", "u005C", "%27", "//", "})", "$x"]


@given(st.lists(st.sampled_from(PIECES), min_size=1, max_size=6).map("".join))
@example("\\u0027")
@example("\\\\u0027")
def test_any_name_stays_text_in_a_link(cypher, name):
    link = browser_links.for_neighbours(IN_BROWSER, {Node(Kind.TAG, name, 1): []})
    cypher("MERGE (:Tagrec:Tag {name: $name})", name=name)
    assert drawn(cypher(editor_text(link))) == {name}


def test_there_is_no_link_that_neo4j_would_refuse_as_too_long(neo4j_server):
    def link(letters):
        opened = {Node(Kind.TAG, "a" * letters, 1): []}
        store = SimpleNamespace(browser_url=neo4j_server.browser_url, collection="default")
        return browser_links.for_neighbours(SimpleNamespace(store=store), opened)

    with urlopen(link(15_800)) as page:
        assert page.status == 200
    assert link(16_000) is None


def test_browsers_address_can_be_given(api, monkeypatch):
    monkeypatch.setenv("NEO4J_BROWSER_URL", "https://graph.example.org/browser/")
    link = api.get("/api/picture?open=tag:baking").json["browser_url"]
    assert link.startswith("https://graph.example.org/browser/?")


def test_the_embedded_store_has_no_links(embedded):
    assert browser_links.for_neighbours(embedded, {Node(Kind.TAG, "bread", 1): []}) is None
