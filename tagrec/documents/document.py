"""A document's text, kept apart by where it stood."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

from tagrec import limits
from tagrec.post import Clues, Post

# A long outline must not crowd the body out of the early words, which count for more.
_LEAD_WORDS = limits.TEXT_WORDS // 5
_LIGATURES = str.maketrans({"ﬀ": "ff", "ﬁ": "fi", "ﬂ": "fl", "ﬃ": "ffi", "ﬄ": "ffl", "\xad": ""})


@dataclass(frozen=True, slots=True)
class Document:
    """`headings` maps each level in use, 1 to 6, to its headings. `body` holds none of them.

    `anchors` are the texts of the links in the body, and stay part of it.
    """

    title: str = ""
    headings: Mapping[int, tuple[str, ...]] = field(default_factory=dict, hash=False)
    anchors: tuple[str, ...] = ()
    keywords: tuple[str, ...] = ()
    description: str = ""
    body: str = ""
    clues: Clues = ()

    @classmethod
    def from_parts(
        cls,
        *,
        title: str = "",
        headings: Iterable[tuple[int, str]] = (),
        anchors: Iterable[str] = (),
        keywords: str = "",
        description: str = "",
        paragraphs: Iterable[str] = (),
        clues: Clues = (),
    ) -> "Document":
        """Tidy what a reader found. The first heading stands in for a missing title."""
        levels: dict[int, list[str]] = {}
        for level, heading in headings:
            if heading := tidy(heading):
                levels.setdefault(min(level, 6), []).append(heading)
        title = tidy(title) or (levels[min(levels)][0] if levels else "")
        return cls(
            title=title[: limits.TITLE_LENGTH],
            headings={level: tuple(levels[level]) for level in sorted(levels)},
            anchors=_tidy_all(anchors),
            keywords=tuple(dict.fromkeys(_tidy_all(re.split("[,;，、\n]", keywords)))),
            description=tidy(description),
            body="\n".join(_tidy_all(paragraphs))[: limits.TEXT_LENGTH],
            clues=clues,
        )

    def to_post(self, url: str = "") -> Post:
        """An untagged post whose text leads with the keywords, description and headings."""
        headings = [
            text for texts in self.headings.values() for text in texts if text != self.title
        ]
        leads = [", ".join(self.keywords), self.description, " ".join(headings)]
        parts = [*(" ".join(lead.split()[:_LEAD_WORDS]) for lead in leads), self.body]
        text = "\n".join(filter(None, parts))[: limits.TEXT_LENGTH]
        return Post.from_json({"title": self.title, "text": text, "url": url, "clues": self.clues})


def tidy(text: str) -> str:
    """One line, without the ligatures and soft hyphens that would disguise a word."""
    text = text[: limits.TEXT_LENGTH]
    return " ".join((text if text.isascii() else text.translate(_LIGATURES)).split())


def _tidy_all(texts: Iterable[str]) -> tuple[str, ...]:
    return tuple(filter(None, map(tidy, texts)))
