"""Annif's REST API, so that its clients can switch by changing an address."""

from collections.abc import Mapping
from contextlib import suppress
from pathlib import PurePath
from typing import Any
from urllib.parse import quote, unquote

from apiflask import APIBlueprint, EmptySchema
from flask import Response
from pydantic import BaseModel, ConfigDict, Field, RootModel

from tagrec import limits, methods
from tagrec.analysis.language import code_of
from tagrec.collection.summary import tag_count, vocabulary_of
from tagrec.collection.vocabulary_answers import label_languages
from tagrec.errors import EmptyStoreError, NotFoundError
from tagrec.explore import browse
from tagrec.formats.annif import document_fields
from tagrec.post import Post
from tagrec.recommender import Recommender
from tagrec.server import access, annif_language
from tagrec.server.exchange import (
    API_VERSION,
    collection,
    no_content,
    open_collections,
    reply,
    suggest_many,
)
from tagrec.server.limits import BATCH_POSTS
from tagrec.server.posts import timed
from tagrec.server.problems import problem
from tagrec.server.schemas import Body, Name, Tag, Text
from tagrec.server.suggest import Language
from tagrec.suggestion import Suggestion

routes = APIBlueprint("annif", __name__, tag="Annif", url_prefix="/v1")
routes.register_error_handler(EmptyStoreError, lambda error: problem(503, str(error)))
routes.register_blueprint(annif_language.routes)

# The projects over one collection, with their methods. None is the collection's own.
PROJECTS = {"tagrec": None} | {each["name"]: each["name"] for each in methods.describe()}
_TAG_URI = "urn:tagrec:tag:"
_METADATA = "metadata_"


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
    language: Language | None = Field(None, description="That of the labels.")


class Form(Cut):
    """Each field `metadata_NAME` is read too, as in `metadata_title`."""

    model_config = ConfigDict(extra="allow")

    text: Text


class Document(Body):
    text: Text
    document_id: Name | None = None
    metadata: dict[str, Text] = Field({}, fail_fast=True)


class Documents(Body):
    documents: list[Document] = Field(max_length=BATCH_POSTS, fail_fast=True)


class Subject(Body):
    uri: Name
    label: Tag | None = None
    # Not read, but a suggestion may be sent back as it came.
    notation: Name | None = None
    score: float | None = None


class Lesson(Body):
    text: Text = ""
    document_id: Name | None = None
    subjects: list[Subject] = Field([], max_length=limits.TAGS_PER_POST)
    metadata: dict[str, Text] = Field({}, fail_fast=True)


class Lessons(RootModel[list[Lesson]]):
    root: list[Lesson] = Field(max_length=BATCH_POSTS, fail_fast=True)


class Hit(BaseModel):
    uri: str
    label: str
    notation: str | None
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
    """List the one vocabulary: the collection's, or else its tags."""
    return reply({"vocabs": [_described(collection())["vocab"]]})


@routes.get("/projects")
@routes.output(Projects)
def projects() -> Response:
    """List the projects: each collection, and for this one `tagrec` and each method by name."""
    listed, described = {}, _described(collection())
    if access.is_at_its_address():
        listed = {name: _project(name, method, described) for name, method in PROJECTS.items()}
    for name in access.collections_as_projects():
        with suppress(NotFoundError):  # It was removed meanwhile.
            other = open_collections().find(name).served.recommender
            listed[name] = _project(name, None, _described(other))
    return reply({"projects": [*listed.values()]})


@routes.get("/projects/<project_id>")
@routes.output(Project)
def project(project_id: str) -> Response:
    """Describe a project."""
    return reply(_project(project_id, _method(project_id), _described(collection())))


@routes.post("/projects/<project_id>/suggest")
@routes.input(Form, location="form", arg_name="form")
@routes.output(Hits)
def suggest(project_id: str, form: Form) -> Response:
    """Suggest subjects for a text."""
    extra = (form.model_extra or {}).items()
    metadata = {name.removeprefix(_METADATA): v for name, v in extra if name.startswith(_METADATA)}
    post = _post(form.text, metadata)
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
    subjects = [each for lesson in lessons.root for each in lesson.subjects]
    names = {name for each in subjects for name in (each.uri, each.label) if name}
    known = browse.known_tags(collection().store, [*names])
    posts = [
        _post(
            lesson.text,
            lesson.metadata,
            id=lesson.document_id,
            tags=[_tag(s, known) for s in lesson.subjects],
        )
        for lesson in lessons.root
        if lesson.subjects and (lesson.text or any(lesson.metadata.values()))
    ]
    # The same text on another day would be another post.
    collection().learn([post if collection().find(post) else timed(post) for post in posts])
    return no_content()


def _method(project_id: str) -> str | None:
    if project_id == access.served().name:
        return None
    if project_id not in PROJECTS:
        raise NotFoundError(f"Project {project_id[:80]!r} not found. /v1/projects lists them.")
    return PROJECTS[project_id]


def _described(recommender: Recommender) -> dict[str, Any]:
    """What all the projects of the collection have in common."""
    vocabulary = vocabulary_of(state := recommender.state)
    languages = label_languages(state)
    vocab = {
        "vocab_id": PurePath(vocabulary.name if vocabulary else "").name.partition(".")[0]
        or "tags",
        "languages": sorted(languages),
        "size": vocabulary.size if vocabulary else tag_count(recommender.store),
        "loaded": True,
    }
    return {
        "language": code_of(state.analyser.settings.language),
        "vocab": vocab,
        "vocab_language": (vocabulary and vocabulary.language) or languages[0],
        "is_trained": state.tagged > 0 or bool(vocabulary),
    }


def _project(project_id: str, method: str | None, described: Mapping[str, Any]) -> dict[str, Any]:
    return {
        "project_id": project_id,
        "name": f"tagrec ({method or project_id})",
        "backend": {"backend_id": "tagrec"},
        "modification_time": None,
        **described,
    }


def _post(text: str, metadata: Mapping[str, str], **fields: Any) -> Post:
    return Post.from_json(document_fields(text, metadata) | fields)


def _hits(project_id: str, posts: list[Post], cut: Cut) -> list[list[dict[str, Any]]]:
    k, method = min(max(cut.limit, 1), limits.SUGGESTIONS), _method(project_id)
    # Tags that come from no vocabulary may be in any language.
    language = cut.language if cut.language and vocabulary_of(collection().state) else None
    # Annif's vocabularies are closed, so its clients expect no new tag.
    answers = suggest_many(posts, k=k, method=method, new_tags=False, language=language)
    return [
        [_hit(found) for found in answer[: cut.limit] if found.score >= cut.threshold]
        for answer in answers
    ]


def _hit(found: Suggestion) -> dict[str, Any]:
    return {
        "uri": found.uri or _uri(found.tag),
        "label": found.label or found.tag,
        "notation": found.notation or None,
        "score": found.score,
    }


def _uri(tag: str) -> str:
    is_uri = tag.startswith(("http://", "https://", "urn:")) and not tag.startswith(_TAG_URI)
    return tag if is_uri else _TAG_URI + quote(tag, safe="")


def _tag(subject: Subject, known: Mapping[str, str]) -> str:
    """The reverse of `_uri`. Another vocabulary's subject joins the tag with its label, if any."""
    if subject.uri.startswith(_TAG_URI):
        return unquote(subject.uri.removeprefix(_TAG_URI))
    return known.get(subject.uri) or known.get(subject.label or "", subject.uri)
