"""Annif's route that tells which language a text is in. It reads nothing of the collection."""

from typing import Annotated

from apiflask import APIBlueprint
from flask import Response
from pydantic import BaseModel, Field

from tagrec.errors import InputError
from tagrec.server.exchange import reply
from tagrec.server.schemas import Body, Text

routes = APIBlueprint("language", __name__, tag="Annif")

_CHARACTERS_READ = 5_000
_UNKNOWN = "unk"


class Sample(Body):
    text: Text = Field(description=f"The first {_CHARACTERS_READ:,} characters are read.")
    languages: list[Annotated[str, Field(pattern="^[a-z]{2,3}$")]] = Field(
        min_length=1, max_length=5, examples=[["en", "fi"]]
    )


class Share(BaseModel):
    language: str | None = Field(description="Null for the words of none of the languages.")
    score: float


class Shares(BaseModel):
    results: list[Share]


@routes.post("/detect-language")
@routes.input(Sample, arg_name="sample")
@routes.output(Shares)
def detect_language(sample: Sample) -> Response:
    """Give the share of a text's words that belong to each language, the largest first."""
    from simplemma import LanguageDetector
    from simplemma.strategies import DefaultStrategy

    strategy = DefaultStrategy(low_memory=True)
    languages = tuple(dict.fromkeys(sample.languages))
    try:
        detector = LanguageDetector(languages, lemmatization_strategy=strategy)
        detector.proportion_in_each_language("word")  # An empty text would check no language.
        shares = detector.proportion_in_each_language(sample.text[:_CHARACTERS_READ])
    except ValueError as error:
        raise InputError(f"{error}. Leave it out of `languages`.") from None
    results = [
        {"language": None if code == _UNKNOWN else code, "score": share}
        for code, share in sorted(shares.items(), key=lambda pair: -pair[1])
    ]
    return reply({"results": results})
