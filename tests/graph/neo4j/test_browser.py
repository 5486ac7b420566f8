"""The saved queries, guide and links for Neo4j Browser."""

from urllib.parse import unquote, urlsplit
from urllib.request import urlopen

import pytest
from bs4 import BeautifulSoup

import tagrec
from tagrec.explore import browser_links
from tagrec.graph.neo4j.cypher import query
from tagrec.shipped import shipped

SAVED = ["tags_together", "word", "tag", "title", "posts"]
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


def test_every_saved_query_draws_its_paths(collection, cypher):
    found = {name: drawn(cypher(query(name, "browser"))) for name in SAVED}
    assert len(found["tags_together"]) == 2
    assert found["word"] == {
        "bread TITLE_TO_TAG baking",
        "bread TITLE_TO_TAG bread",
        "bread TITLE_TO_TITLE sourdough",
    }
    assert {"baking TAG_TO_TAG bread", "starter TITLE_TO_TAG baking"} < found["tag"]
    assert {
        "sourdough TITLE_TO_TAG bread",
        "starter TITLE_TO_TAG baking TAG_TO_TAG bread",
        "bread TITLE_TO_TITLE sourdough TITLE_TO_TAG baking",
    } < found["title"]
    assert found["posts"] == {
        "Sourdough bread TAGGED baking",
        "Sourdough bread TAGGED bread",
        "Feeding a starter TAGGED baking",
    }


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


@pytest.mark.parametrize(
    ("link", "text", "path"),
    [
        (browser_links.for_word, "C#", "c# TITLE_TO_TITLE generics"),
        (browser_links.for_tag, "c#", "generics TITLE_TO_TAG C#"),
        (browser_links.for_tag, "R&D '}) // 100%", "R&D '}) // 100% TAG_TO_TAG C#"),
        (browser_links.for_title, "Generic & typed\n#1", "generics TITLE_TO_TAG C#"),
    ],
)
def test_a_link_opens_its_view(collection, cypher, neo4j_server, link, text, path):
    url = link(collection, text)
    assert url.startswith(neo4j_server.browser_url)
    assert path in drawn(cypher(editor_text(url)))


def test_a_title_without_words_draws_nothing(collection, cypher):
    assert cypher(editor_text(browser_links.for_title(collection, "&#"))) == []


def test_browsers_address_can_be_given(collection, monkeypatch):
    monkeypatch.setenv("NEO4J_BROWSER_URL", "https://graph.example.org/browser/")
    assert browser_links.for_tag(collection, "x").startswith("https://graph.example.org/browser/?")


def test_the_embedded_store_has_no_links(embedded):
    assert browser_links.for_word(embedded, "bread") is None
