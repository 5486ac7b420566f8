"""The shapes that several routes share."""

from typing import Annotated, Any

from pydantic import BaseModel, Field, WithJsonSchema

from tagrec import limits
from tagrec.post import Post
from tagrec.server.wire import WHOLE, Body, Tag

Title = Annotated[str, Field(max_length=limits.TITLE_LENGTH)]
Text = Annotated[str, Field(max_length=limits.TEXT_LENGTH)]
Url = Annotated[str, Field(max_length=limits.URL_LENGTH)]
Name = Annotated[str, Field(max_length=limits.ID_LENGTH)]
Time = Annotated[
    str,
    Field(min_length=len("2024-05-31")),
    WithJsonSchema({"type": "string", "anyOf": [{"format": "date-time"}, {"format": "date"}]}),
]
Number = Annotated[int, Field(ge=-(2**53), le=2**53), WHOLE]
Seconds = Annotated[float, Field(ge=-2e9, le=2e11, description="Seconds since 1970.")]


class PostBody(Body):
    """A bookmark, paper, question or document. Every field is optional."""

    id: Name | Number | None = None
    title: Title | None = Field(None, examples=["Getting started with jQuery plugins"])
    tags: list[Tag] | None = Field(None, max_length=limits.TAGS_PER_POST)
    text: Text | None = None
    url: Url | None = None
    user: Name | Number | None = None
    resource: Name | Number | None = None
    time: Time | Seconds | None = None

    def post(self, **changes: Any) -> Post:
        return Post.from_json(vars(self) | changes)


class StoredPost(BaseModel):
    id: str
    title: str = ""
    tags: list[str]
    text: str = ""
    url: str = ""
    user: str = ""
    resource: str = ""
    time: str = ""
