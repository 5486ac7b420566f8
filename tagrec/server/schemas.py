"""The shapes that several routes share."""

from difflib import get_close_matches
from functools import cache
from typing import Annotated, Any

from flask import request
from pydantic import (
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    ValidationInfo,
    WithJsonSchema,
    model_validator,
)
from pydantic_core import PydanticCustomError

from tagrec import limits
from tagrec.post import Post
from tagrec.server.limits import QUERY_TEXT_LENGTH


def _every_value(first: str | list[str], field: ValidationInfo) -> list[str]:
    return first if isinstance(first, list) else request.args.getlist(field.field_name or "")


REPEATED = BeforeValidator(_every_value)
"""Marks a list that a query string gives as `tag=a&tag=b`."""

WHOLE = BeforeValidator(lambda n: int(n) if isinstance(n, float) and n.is_integer() else n)
"""Marks an integer that a body may write as 5.0, as JSON Schema allows."""

QueryText = Annotated[str, Field(max_length=QUERY_TEXT_LENGTH)]
Tag = Annotated[str, Field(max_length=limits.TAG_LENGTH)]
Title = Annotated[str, Field(max_length=limits.TITLE_LENGTH)]
Text = Annotated[str, Field(max_length=limits.TEXT_LENGTH)]
Url = Annotated[str, Field(max_length=limits.URL_LENGTH)]
Name = Annotated[str, Field(max_length=limits.ID_LENGTH)]
ClueText = Annotated[str, Field(max_length=limits.CLUE_LENGTH)]
ClueValues = Annotated[list[ClueText], Field(max_length=limits.CLUES_PER_POST)]
Time = Annotated[
    str,
    Field(min_length=len("2024-05-31")),
    WithJsonSchema({"type": "string", "anyOf": [{"format": "date-time"}, {"format": "date"}]}),
]
Number = Annotated[int, Field(ge=-(2**53), le=2**53), WHOLE]
Seconds = Annotated[float, Field(ge=-2e9, le=2e11, description="Seconds since 1970.")]


class Body(BaseModel):
    """A JSON body. Unlike a query string's values, its values are never converted."""

    model_config = ConfigDict(strict=True, extra="forbid")

    @model_validator(mode="before")
    @classmethod
    def _has_no_unknown_field(cls, given: Any) -> Any:
        """Pydantic would make an error for each, of which a body could have very many."""
        if isinstance(given, dict) and not given.keys() <= (known := _fields_of(cls)):
            name = next(name for name in given if name not in known)[:80]
            advice = "".join(f". Did you mean {n!r}?" for n in get_close_matches(name, known, 1))
            raise PydanticCustomError(
                "unknown", "{fault}", {"fault": f"There is no field {name!r}{advice}"}
            )
        return given


@cache
def _fields_of(model: type[BaseModel]) -> frozenset[str]:
    return frozenset(model.model_fields)


class QueryString(BaseModel):
    """A name that is not known is refused: `tags=` for `tag=` would give a wrong answer."""

    model_config = ConfigDict(extra="forbid")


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
    clues: dict[ClueText, ClueValues | ClueText | None] | None = Field(
        None,
        max_length=limits.CLUES_PER_POST,
        description=f"Other evidence, by name: {limits.CLUES_PER_POST} values in all at most.",
        examples=[{"folder": ["Web"]}],
    )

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
    clues: dict[str, list[str]] = {}
