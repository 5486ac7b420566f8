"""Routes that show the graph: what a post activates, and what lies around a word or tag."""

from typing import Annotated, Any, Literal

from apiflask import APIBlueprint
from flask import Response
from pydantic import BaseModel, Field

from tagrec import limits, network
from tagrec.explore import browse, browser_links, subjects
from tagrec.server.exchange import collection, completer, reply
from tagrec.server.limits import NEIGHBOURS, OPENED_NODES, PICTURED_NEIGHBOURS
from tagrec.server.schemas import REPEATED, QueryString, Tag
from tagrec.server.suggest import Answer, Question
from tagrec.server.tags import Search
from tagrec.server.vocabulary import DescribedSubject
from tagrec.suggestion import answer_json

routes = APIBlueprint("graph", __name__, tag="Graph", url_prefix="/api")

EdgeKind = Literal["TITLE_TO_TAG", "TAG_TO_TAG", "TITLE_TO_TITLE"]
NodeKind = Literal["word", "tag"]
NodeKey = Annotated[str, Field(pattern="^(word|tag):", max_length=len("word:") + limits.TAG_LENGTH)]


class InBrowser(BaseModel):
    browser_url: str | None = Field(description="The same in Neo4j Browser, on the Neo4j store.")


class ActiveNode(BaseModel):
    id: str
    label: str
    kind: str
    state: Literal["activated", "expanded", "recommended"]
    tags: list[str] = Field(description="The suggestions that it leads to.")


class ActiveEdge(BaseModel):
    source: str
    target: str
    edge: str
    weight: int
    count: int
    strength: float
    tags: list[str]
    main: bool = Field(description="One of the few edges that carry the scores.")


class Network(Answer, InBrowser):
    nodes: list[ActiveNode]
    edges: list[ActiveEdge]


class Found(BaseModel):
    id: str
    kind: NodeKind
    name: str
    posts: int


class Matches(BaseModel):
    nodes: list[Found]


class EdgeFilter(QueryString):
    edge: Annotated[list[EdgeKind], REPEATED] = Field(
        default_factory=list, description="Only these kinds. Repeatable."
    )
    min_weight: int = Field(1, ge=1)
    limit: int = Field(10, ge=1, le=NEIGHBOURS, description="For each kind of edge.")

    def around(self, keys: list[str]) -> browse.Neighbourhoods:
        edges = self.edge or browse.EDGES
        return browse.around(collection().store, keys, edges, self.min_weight, self.limit)


class Centre(EdgeFilter):
    kind: NodeKind
    name: Tag


class Neighbour(Found):
    edge: EdgeKind
    weight: int = Field(description="The number of posts that have both.")
    closeness: float


class Neighbours(Found, InBrowser):
    neighbours: list[Neighbour]
    subject: DescribedSubject | None = Field(description="What the vocabulary says of the tag.")


class Opened(EdgeFilter):
    open: Annotated[list[NodeKey], REPEATED] = Field(
        min_length=1, max_length=OPENED_NODES, examples=[["tag:bread"]]
    )
    limit: int = Field(10, ge=1, le=PICTURED_NEIGHBOURS, description="For each kind of edge.")
    portrait: bool = False


class PlacedNode(Found):
    opened: bool
    x: int
    y: int


class PlacedEdge(BaseModel):
    source: str
    target: str
    edge: EdgeKind
    weight: int


class Picture(InBrowser):
    nodes: list[PlacedNode]
    edges: list[PlacedEdge]
    missing: list[str] = Field(description="Those of `open` that no tagged post has.")


class Topic(BaseModel):
    uses: int = Field(description="The sum of its tags' numbers of posts.")
    tags: list[Found]


class Topics(BaseModel):
    topics: list[Topic]
    others: Topic = Field(description="The tags that are in none of the topics.")


class NetworkQuestion(Question):
    only_if_likely: bool = Field(False, description="With `k`: give no tags if none is likely.")


@routes.post("/network")
@routes.input(NetworkQuestion, arg_name="question")
@routes.output(Network)
def activated(question: NetworkQuestion) -> Response:
    """Suggest tags with their reasons, and join the reasons' paths into one network."""
    post, suggestions = question.post(), []
    plain = question.model_copy(update={"k": None, "explain": False})
    if not question.only_if_likely or any(plain.answers([post])):
        (suggestions,) = question.model_copy(update={"explain": True}).answers([post])
    language = collection().state.analyser.settings.language
    answer = answer_json(post.id, suggestions) | network.activated(suggestions, post.tags, language)
    return reply(answer | {"browser_url": browser_links.for_network(collection(), answer)})


@routes.get("/search")
@routes.input(Search, location="query", arg_name="search")
@routes.output(Matches)
def search(search: Search) -> Response:
    """Find tags and title words by a part of their name: up to `limit` of each."""
    nodes = [n for kind in ("tag", "word") for n in completer(kind).search(search.q, search.limit)]
    return reply({"nodes": [*map(browse.node_json, nodes)]})


@routes.get("/neighbours")
@routes.input(Centre, location="query", arg_name="centre")
@routes.output(Neighbours)
def neighbours(centre: Centre) -> Response:
    """List the closest neighbours of a word or tag."""
    ((node, links),) = centre.around([f"{centre.kind}:{centre.name}"]).links.items()
    listed: list[dict[str, Any]] = [
        browse.node_json(end) | {"edge": edge, "weight": weight, "closeness": round(closeness, 4)}
        for edge, end, weight, closeness in links
    ]
    url = browser_links.for_neighbours(collection(), {node: links})
    subject = subjects.behind(collection().store, node.name) if centre.kind == "tag" else None
    around = {"neighbours": listed, "subject": subject, "browser_url": url}
    return reply(browse.node_json(node) | around)


@routes.get("/picture")
@routes.input(Opened, location="query", arg_name="opened")
@routes.output(Picture)
def picture(opened: Opened) -> Response:
    """Lay out the neighbours of some words and tags. Opening one more moves none of the others."""
    from tagrec.explore.layout import draw  # networkx is slow to import

    links, missing = opened.around(opened.open)
    url = browser_links.for_neighbours(collection(), links)
    return reply(draw(links, opened.portrait) | {"missing": missing, "browser_url": url})


@routes.get("/topics")
@routes.output(Topics)
def list_topics() -> Response:
    """Group the most used tags into the collection's main topics, the largest first."""
    from tagrec.explore import topics  # networkx is slow to import

    found = topics.topics(collection().store, completer("tag").search("", topics.MAPPED_TAGS))
    *groups, others = (
        {"uses": topics.uses(tags), "tags": [*map(browse.node_json, tags)]}
        for tags in (*found.groups, found.others)
    )
    return reply({"topics": groups, "others": others})
