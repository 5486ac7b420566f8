"""Routes that show and change the collection's settings."""

from typing import Annotated, Any, Literal

from apiflask import APIBlueprint
from flask import Response
from pydantic import BaseModel, Field

from tagrec import limits, methods
from tagrec.analysis.language import LANGUAGES
from tagrec.analysis.settings import CHARACTERS, PARTS_OF_SPEECH, STEMMERS
from tagrec.maintenance.settings import change_text, settings_of
from tagrec.server.exchange import collection, reply
from tagrec.server.schemas import WHOLE, Body
from tagrec.server.suggest import MethodName

routes = APIBlueprint("settings", __name__, tag="Status", url_prefix="/api")

Language: Any = Literal[("auto", *LANGUAGES)]
Characters: Any = Literal[CHARACTERS]
Stemmer: Any = Literal[STEMMERS]
PartOfSpeech: Any = Literal[PARTS_OF_SPEECH]
Length = Annotated[int, Field(ge=1, le=limits.WORD_LENGTH), WHOLE]


class SettingsChange(Body):
    method: MethodName | None = Field(
        None, description="The one that answers when none is named.", examples=[methods.DEFAULT]
    )
    new_tags: bool | None = Field(None, description="Propose tags that the collection lacks.")
    language: Language | None = None
    stem: bool | None = None
    stemmer: Stemmer | None = None
    drop_stop_words: bool | None = None
    min_length: Length | None = None
    max_length: Length | None = None
    characters: Characters | None = None
    parts_of_speech: list[PartOfSpeech] | None = Field(None, description="Empty keeps any word.")


class Settings(BaseModel):
    method: str
    new_tags: bool
    never: list[str]
    language: str
    language_is_set: bool = Field(description="If not, the language follows the posts.")
    languages: list[str] = Field(description="Those that can be set.")
    stem: bool
    stemmer: str
    drop_stop_words: bool
    min_length: int
    max_length: int
    characters: str
    parts_of_speech: list[str]


@routes.get("/settings")
@routes.output(Settings)
def show() -> Response:
    """Get the collection's settings."""
    return _settings()


@routes.patch("/settings")
@routes.input(SettingsChange, arg_name="wanted")
@routes.output(Settings)
def change(wanted: SettingsChange) -> Response:
    """Change the settings that are given. One of those for text counts every post anew."""
    if wanted.method is not None:
        collection().use_method(wanted.method)
    if text := wanted.model_dump(exclude={"method", "new_tags"}, exclude_none=True):
        change_text(collection(), **text)
    if wanted.new_tags is not None:
        collection().configure("new_tags", wanted.new_tags)
    return _settings()


def _settings() -> Response:
    return reply(settings_of(collection()) | {"languages": [*LANGUAGES]})
