"""Routes that load, show and remove the collection's vocabulary."""

from typing import Literal

from apiflask import APIBlueprint, EmptySchema
from flask import Response
from pydantic import BaseModel, Field

from tagrec.collection import vocabulary
from tagrec.errors import NotFoundError
from tagrec.explore import subjects
from tagrec.server.exchange import RAW_BODY, collection, no_content, reply, uploaded
from tagrec.server.limits import LISTED, UPLOAD_BYTES
from tagrec.server.schemas import Name, QueryString
from tagrec.server.suggest import Language

routes = APIBlueprint("vocabulary", __name__, tag="Vocabulary", url_prefix="/api")


class VocabularyUpload(QueryString):
    name: Name = Field("", description="The file's name.")
    language: Language | None = Field(None, description="Whose labels are the tags.")
    closed: bool | None = Field(None, description="By default, true if its subjects have URIs.")
    encoding: Name | None = None


class Vocabulary(BaseModel):
    loaded: bool
    name: str
    subjects: int
    deprecated: int
    languages: list[str]
    language: str = Field(description="That of the labels which are the tags.")
    closed: bool = Field(description="Only its subjects are suggested.")
    used: int = Field(description="How many of its subjects some post has.")
    outside: list[str] = Field(description="The most used tags that are not in it.")
    ambiguous: list[str] = Field(description="Tags that are the label of several subjects.")


class SubjectName(QueryString):
    name: Name = Field(description="A URI, a tag or any label.")


class SubjectNode(BaseModel):
    id: str
    kind: Literal["tag"]
    name: str = Field(description="Its tag.")
    posts: int


class DescribedSubject(SubjectNode):
    uri: str
    notation: str
    labels: dict[str, str] = Field(description="By language code, which may be empty.")
    alternative: list[str]
    deprecated: bool
    broader: list[SubjectNode]
    narrower: list[SubjectNode]
    related: list[SubjectNode]


class DescribedSubjects(BaseModel):
    subjects: list[DescribedSubject]


@routes.get("/vocabulary")
@routes.output(Vocabulary)
def show() -> Response:
    """Describe the vocabulary. `loaded` is false if there is none."""
    return _summary(collection().vocabulary.show())


@routes.put("/vocabulary")
@routes.input(VocabularyUpload, location="query", arg_name="upload")
@routes.output(Vocabulary)
@routes.doc(extensions=RAW_BODY)
def load(upload: VocabularyUpload) -> Response:
    """Load the file in the body: SKOS, Annif's TSV or CSV, or one tag a line."""
    with uploaded(UPLOAD_BYTES) as file:
        return _summary(collection().vocabulary.load(file, **upload.model_dump()))


@routes.delete("/vocabulary")
@routes.output(EmptySchema, 204)
def remove() -> Response:
    """Remove the vocabulary. Posts get back the tags that they were learnt with."""
    if not collection().vocabulary.remove():
        raise NotFoundError("There is no vocabulary to remove.")
    return no_content()


@routes.get("/subjects")
@routes.input(SubjectName, location="query", arg_name="query")
@routes.output(DescribedSubjects)
def find(query: SubjectName) -> Response:
    """Describe the subjects that have a URI or label."""
    return reply({"subjects": subjects.described(collection().store, query.name)})


def _summary(summary: vocabulary.Summary) -> Response:
    lists = {"outside": summary.outside[:LISTED], "ambiguous": summary.ambiguous[:LISTED]}
    return reply(vars(summary) | lists)
