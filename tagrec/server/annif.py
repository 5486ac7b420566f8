"""Annif's REST API, so that its clients can switch by changing an address."""

from collections.abc import Mapping
from typing import Any
from urllib.parse import quote, unquote

from apiflask import APIBlueprint, EmptySchema
from flask import Response
from pydantic import BaseModel, ConfigDict, Field, RootModel

from tagrec import limits, methods
from tagrec.analysis.language import code_of
from tagrec.errors import EmptyStoreError, NotFoundError
from tagrec.explore import browse
from tagrec.formats import text_fields
from tagrec.post import Post
from tagrec.server.exchange import API_VERSION, collection, no_content, reply, suggest_many
from tagrec.server.limits import BATCH_POSTS
from tagrec.server.posts import timed
from tagrec.server.problems import problem
from tagrec.server.schemas import Body, Name, Tag, Text, Url

routes = APIBlueprint("annif", __name__, tag="Annif", url_prefix="/v1")
routes.register_error_handler(EmptyStoreError, lambda error: problem(503, str(error)))

PROJECTS = {"tagrec": methods.DEFAULT} | {each["name"]: each["name"] for each in methods.describe()}
_TAG_URI = "urn:tagrec:tag:"
_METADATA = ("title", "url", "user", "resource")


class Info(BaseModel):
    title: str
    version: str


class Vocab(BaseModel):
    vocab_id: str
    languages: list[str]
    size: int
    loaded: bool


class Vocabs(BaseModel):
    vocabs: list[Vocab]


class Project(BaseModel):
    project_id: str
    name: str
    language: str
    backend: dict[str, str]
    vocab: Vocab
    vocab_language: str
    is_trained: bool
    modification_time: str | None


class Projects(BaseModel):
    projects: list[Project]


class Cut(BaseModel):
    limit: int = Field(10, ge=0, description=f"No more than {limits.SUGGESTIONS} are given.")
    threshold: float = Field(0, ge=0, le=1)


class Form(Cut):
    """`metadata_title`, `metadata_url`, `metadata_user` and `metadata_resource` are read too."""

    model_config = ConfigDict(extra="allow")

    text: Text


class Document(Body):
    text: Text
    document_id: Name | None = None
    metadata: dict[str, Url] = Field({}, fail_fast=True)


class Documents(Body):
    documents: list[Document] = Field(max_length=BATCH_POSTS, fail_fast=True)


class Subject(Body):
    uri: Name
    label: Tag | None = None


class Lesson(Body):
    text: Text = ""
    subjects: list[Subject] = Field([], max_length=limits.TAGS_PER_POST)
    metadata: dict[str, Url] = Field({}, fail_fast=True)


class Lessons(RootModel[list[Lesson]]):
    root: list[Lesson] = Field(max_length=BATCH_POSTS, fail_fast=True)


class Hit(BaseModel):
    uri: str
    label: str
    notation: None
    score: float


class Hits(BaseModel):
    results: list[Hit]


class DocumentHits(Hits):
    document_id: str | None


class BatchHits(RootModel[list[DocumentHits]]):
    pass


@routes.get("/")
@routes.output(Info)
def info() -> Response:
    """Name this API."""
    return reply({"title": "Annif REST API, served by tagrec", "version": API_VERSION})


@routes.get("/vocabs")
@routes.output(Vocabs)
def vocabs() -> Response:
    """List the one vocabulary: the collection's tags."""
    return reply({"vocabs": [_vocab(collection().status())]})


@routes.get("/projects")
@routes.output(Projects)
def projects() -> Response:
    """List the projects: `tagrec`, which is the default method, and each method by name."""
    status = collection().status()
    return reply({"projects": [_project(project_id, status) for project_id in PROJECTS]})


@routes.get("/projects/<project_id>")
@routes.output(Project)
def project(project_id: str) -> Response:
    """Describe a project."""
    return reply(_project(project_id, collection().status()))


@routes.post("/projects/<project_id>/suggest")
@routes.input(Form, location="form", arg_name="form")
@routes.output(Hits)
def suggest(project_id: str, form: Form) -> Response:
    """Suggest subjects for a text."""
    extra = form.model_extra or {}
    post = _post(form.text, {name: extra.get(f"metadata_{name}", "") for name in _METADATA})
    return reply({"results": _hits(project_id, [post], form)[0]})


@routes.post("/projects/<project_id>/suggest-batch")
@routes.input(Cut, location="query", arg_name="cut")
@routes.input(Documents, arg_name="batch")
@routes.output(BatchHits)
def suggest_batch(project_id: str, cut: Cut, batch: Documents) -> Response:
    """Suggest subjects for many texts, in order."""
    found = _hits(project_id, [_post(each.text, each.metadata) for each in batch.documents], cut)
    return reply(
        [
            {"results": hits, "document_id": document.document_id}
            for document, hits in zip(batch.documents, found, strict=True)
        ]
    )


@routes.post("/projects/<project_id>/learn")
@routes.input(Lessons, arg_name="lessons")
@routes.output(EmptySchema, 204)
def learn(project_id: str, lessons: Lessons) -> Response:
    """Learn from texts and their subjects. The same text again replaces itself."""
    _method(project_id)
    labels = {each.label for lesson in lessons.root for each in lesson.subjects if each.label}
    known = browse.known_tags(collection().store, [*labels])
    posts = [
        _post(lesson.text, lesson.metadata, tags=[_tag(s, known) for s in lesson.subjects])
        for lesson in lessons.root
        if lesson.text and lesson.subjects
    ]
    # The same text on another day would be another post.
    collection().learn([post if collection().find(post) else timed(post) for post in posts])
    return no_content()


def _method(project_id: str) -> str:
    if project_id not in PROJECTS:
        raise NotFoundError(f"Project {project_id[:80]!r} not found. Use 'tagrec'.")
    return PROJECTS[project_id]


def _vocab(status: Mapping[str, Any]) -> dict[str, Any]:
    language = code_of(status["language"])
    return {"vocab_id": "tags", "languages": [language], "size": status["tags"], "loaded": True}


def _project(project_id: str, status: Mapping[str, Any]) -> dict[str, Any]:
    vocab = _vocab(status)
    return {
        "project_id": project_id,
        "name": f"tagrec ({_method(project_id)})",
        "language": vocab["languages"][0],
        "backend": {"backend_id": "tagrec"},
        "vocab": vocab,
        "vocab_language": vocab["languages"][0],
        "is_trained": status["tagged"] > 0,
        "modification_time": None,
    }


def _post(text: str, metadata: Mapping[str, str], **fields: Any) -> Post:
    """Read as the texts of an Annif corpus are when they are learnt."""
    content = {"text": text} if metadata.get("title") else text_fields(text)
    known = {name: metadata[name] for name in _METADATA if metadata.get(name)}
    return Post.from_json(content | known | fields)


def _hits(project_id: str, posts: list[Post], cut: Cut) -> list[list[dict[str, Any]]]:
    k, method = min(max(cut.limit, 1), limits.SUGGESTIONS), _method(project_id)
    # Annif's vocabularies are closed, so its clients expect no new tag.
    answers = suggest_many(posts, k=k, method=method, new_tags=False)
    return [
        [
            {"uri": _uri(found.tag), "label": found.tag, "notation": None, "score": found.score}
            for found in answer[: cut.limit]
            if found.score >= cut.threshold
        ]
        for answer in answers
    ]


def _uri(tag: str) -> str:
    is_uri = tag.startswith(("http://", "https://", "urn:")) and not tag.startswith(_TAG_URI)
    return tag if is_uri else _TAG_URI + quote(tag, safe="")


def _tag(subject: Subject, known: Mapping[str, str]) -> str:
    """The reverse of `_uri`. Another vocabulary's subject joins the tag with its label, if any."""
    if subject.uri.startswith(_TAG_URI):
        return unquote(subject.uri.removeprefix(_TAG_URI))
    return known.get(subject.label or "", subject.uri)
