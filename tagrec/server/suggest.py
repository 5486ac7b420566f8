"""Routes that suggest tags."""

from typing import Annotated

from apiflask import APIBlueprint
from flask import Response
from pydantic import BaseModel, Field

from tagrec import limits, methods
from tagrec.methods import spec
from tagrec.post import Post, clues_from
from tagrec.server.exchange import collection, reply, suggest_many
from tagrec.server.limits import BATCH_POSTS, GIVEN_TAGS, QUERY_TAGS
from tagrec.server.schemas import (
    REPEATED,
    WHOLE,
    Body,
    Name,
    PostBody,
    QueryString,
    QueryText,
    Tag,
    Time,
)
from tagrec.suggestion import Suggestion, answer_json

routes = APIBlueprint("suggest", __name__, tag="Suggest", url_prefix="/api")


K = Annotated[int, Field(ge=1, le=limits.SUGGESTIONS), WHOLE]
NamedValue = Annotated[str, Field(max_length=limits.CLUE_LENGTH, pattern="^[^=]+=")]
Language = Annotated[str, Field(max_length=35, examples=["en"])]
MethodName = Annotated[str, Field(max_length=spec.LONGEST)]


class Options(BaseModel):
    k: K | None = Field(None, description="Without it, those worth showing.")
    method: MethodName | None = Field(
        None, description="See /api/methods.", examples=[methods.DEFAULT]
    )
    explain: bool = Field(False, description="Add the reasons and example posts.")
    new_tags: bool | None = Field(None, description="Allow tags that the collection lacks.")
    language: Language | None = Field(None, description="That of the subjects' labels.")
    only: list[Tag] | None = Field(
        None, max_length=GIVEN_TAGS, description="Choose among these tags."
    )

    def answers(self, posts: list[Post], chosen: bool = True) -> list[list[Suggestion]]:
        return suggest_many(
            posts,
            k=self.k,
            method=self.method,
            explain=self.explain,
            new_tags=self.new_tags,
            language=self.language,
            only=self.only,
            chosen=chosen,
        )


class Query(Options, QueryString):
    title: QueryText = ""
    text: QueryText = ""
    url: QueryText = ""
    user: Name = ""
    resource: Name = ""
    time: Time | None = None
    tag: Annotated[list[Tag], Field(max_length=QUERY_TAGS), REPEATED] = Field(
        default_factory=list, description="A tag that is already chosen. Repeatable."
    )
    only: Annotated[list[Tag] | None, REPEATED] = Field(
        None, max_length=QUERY_TAGS, description="Choose among these tags. Repeatable."
    )
    clue: Annotated[list[NamedValue], Field(max_length=QUERY_TAGS), REPEATED] = Field(
        default_factory=list, description="NAME=VALUE, as in folder=Web. Repeatable."
    )


class Question(Options, PostBody):
    """A post, whose `tags` are those already chosen."""


class Batch(Options, Body):
    posts: list[PostBody] = Field(max_length=BATCH_POSTS, fail_fast=True)


class Step(BaseModel):
    """One edge: `source` occurs in `count` posts, and `weight` of them have `target` too."""

    edge: str
    role: str
    source: str
    target: str
    weight: int
    count: int


class Reason(BaseModel):
    text: str
    strength: float
    path: list[Step]


class Example(BaseModel):
    id: str
    title: str
    url: str


class Suggested(BaseModel):
    tag: str
    score: float
    new: bool = Field(False, description="The collection does not have this tag yet.")
    uri: str = Field("", description="That of its subject in the vocabulary.")
    label: str = Field("", description="Its subject's, in the language that was asked for.")
    notation: str = ""
    reasons: list[Reason] = []
    examples: list[Example] = []


class Answer(BaseModel):
    id: str | None
    suggestions: list[Suggested]


class Answers(BaseModel):
    answers: list[Answer]


class Method(BaseModel):
    name: str
    summary: str
    extra: str | None
    installed: bool


class Methods(BaseModel):
    default: str
    methods: list[Method]


@routes.get("/suggest")
@routes.input(Query, location="query", arg_name="query")
@routes.output(Answer)
def by_query(query: Query) -> Response:
    """Suggest tags for a post given in the query string."""
    post = Post.from_json(vars(query) | {"tags": query.tag, "clues": clues_from(query.clue)})
    return reply(answer_json(None, query.answers([post])[0]))


@routes.post("/suggest")
@routes.input(Question, arg_name="question")
@routes.output(Answer)
def one(question: Question) -> Response:
    """Suggest tags for a post."""
    post = question.post()
    return reply(answer_json(post.id, question.answers([post])[0]))


@routes.post("/suggest/batch")
@routes.input(Batch, arg_name="batch")
@routes.output(Answers)
def many(batch: Batch) -> Response:
    """Suggest tags for many posts, in order. Their tags are not read."""
    posts = [body.post() for body in batch.posts]
    answers = batch.answers(posts, chosen=False)
    return reply({"answers": [*map(answer_json, (post.id for post in posts), answers)]})


@routes.get("/methods")
@routes.output(Methods)
def list_methods() -> Response:
    """List the methods."""
    return reply(
        {"default": methods.own_in(collection().state.settings), "methods": methods.describe()}
    )
