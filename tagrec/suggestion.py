"""What a method answers: tags, each with the paths through the graph that led to it."""

from dataclasses import asdict, dataclass
from typing import Any, NamedTuple

from tagrec import drawing
from tagrec.post import Post


@dataclass(frozen=True)
class Step:
    """One edge: `source` occurs in `count` posts, and `weight` of them have `target` too."""

    edge: str  # TITLE_TO_TAG, TAG_TO_TAG, TITLE_TO_TITLE or CLUE_TO_TAG
    role: str  # what the source is: word, phrase, text, url, site, user, resource, time, name, tag
    source: str
    target: str
    weight: int
    count: int


@dataclass(frozen=True)
class Reason:
    text: str
    strength: float  # how much of the score is owed to it
    path: tuple[Step, ...] = ()  # from the post to the tag
    term: int | None = None  # the node that the example posts share with this post


class Suggestion(NamedTuple):
    tag: str
    score: float
    new: bool = False  # not yet a tag of the collection
    reasons: tuple[Reason, ...] = ()  # strongest first
    examples: tuple[Post, ...] = ()
    # Of its subject, if the collection has a vocabulary. The label is in the language asked for.
    uri: str = ""
    label: str = ""
    notation: str = ""

    def to_json(self) -> dict[str, Any]:
        fields: dict[str, Any] = {"tag": self.tag, "score": round(self.score, 4)}
        if self.new:
            fields["new"] = True
        if self.label:
            subject = {"uri": self.uri, "label": self.label, "notation": self.notation}
            fields |= {name: value for name, value in subject.items() if value}
        if self.reasons:
            fields["reasons"] = [
                {
                    "text": reason.text,
                    "strength": round(reason.strength, 4),
                    "path": [*map(asdict, reason.path)],
                }
                for reason in self.reasons
            ]
            fields["examples"] = [
                {"id": post.id, "title": post.title, "url": post.url} for post in self.examples
            ]
        return fields

    def _repr_html_(self) -> str | None:
        return drawing.html([self.to_json()])


class Suggestions(list[Suggestion]):
    """An answer, which in a notebook draws itself if it has reasons."""

    def _repr_html_(self) -> str | None:
        return drawing.html([*map(Suggestion.to_json, self)])


def answer_json(post_id: str | None, suggestions: list[Suggestion]) -> dict[str, Any]:
    return {"id": post_id or None, "suggestions": [*map(Suggestion.to_json, suggestions)]}
