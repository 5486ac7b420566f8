"""Leads from a question's terms back to what the user wrote."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from tagrec.analysis.clues import affixes_of, grams_of, resource_of, split_url
from tagrec.analysis.fields import Field
from tagrec.analysis.kinds import Kind, node_id
from tagrec.analysis.scripts import joined
from tagrec.analysis.terms import Question
from tagrec.analysis.words import Word
from tagrec.post import clue_key


class Words(NamedTuple):
    title: list[Word]
    text: list[Word]
    url: list[Word]


class Clue(NamedTuple):
    """Something that can be taken out of a question: a word's stem, a chosen tag or a field."""

    role: str
    key: str = ""


class Origin(NamedTuple):
    clue: Clue  # the term would vanish with it
    label: str  # the term as the user wrote it
    field: str = ""  # of Words


PERIODS = {
    Kind.HOUR: "hour or two",
    Kind.DAY: "day or two",
    Kind.WEEK: "week or two",
    Kind.SEASON: "few months",
    Kind.YEAR: "year or two",
}
# The field that each kind of term is in, and its number of words.
_SPANS = {
    Kind.WORD: ("title", 1),
    Kind.PAIR: ("title", 2),
    Kind.TITLE_PHRASE: ("title", 3),
    Kind.TEXT_WORD: ("text", 1),
    Kind.TEXT_PHRASE: ("text", 2),
    Kind.URL_WORD: ("url", 1),
    Kind.URL_PHRASE: ("url", 2),
}


def spellings_behind(fields: Sequence[Field], post: int, kind: Kind, place: int) -> list[str]:
    """The words of the term that has this place among the post's terms of its kind."""
    name, length = _SPANS[kind]
    field = fields[Words._fields.index(name)]
    first = field.offsets.item(post) + place
    return [field.spellings[word] for word in field.places[first : first + length].tolist()]


class Origins:
    def __init__(self, question: Question, fields: Sequence[Field]) -> None:
        self.words = Words(*(field.by_post()[0] for field in fields))
        self._question = question
        self._of_pieces = _origins_of_pieces(self.words)

    def of(self, term: int, kind: Kind, place: int) -> list[Origin]:
        post = self._question.post
        if kind in _SPANS:
            field, length = _SPANS[kind]
            words = getattr(self.words, field)[place : place + length]
            label = joined(word.spelling for word in words)
            stems = dict.fromkeys(word.stem for word in words)
            return [Origin(Clue("word", stem), label, field) for stem in stems]
        if kind in PERIODS:
            which = "same" if post.time == self._question.time else "latest"
            return [Origin(Clue("time"), f"the {which} {PERIODS[kind]}")]
        match kind:
            case Kind.OPENING:
                return [_origin(word, "title") for word in self.words.title[:1]]
            case Kind.TAG_TAGS:
                return [Origin(Clue("tag", post.tags[place]), post.tags[place])]
            case Kind.SITE:
                return [Origin(Clue("site"), split_url(post.url)[0])]
            case Kind.USER | Kind.REVISIT:
                return [Origin(Clue("user"), post.user)]
            case Kind.RESOURCE:
                return [Origin(Clue("resource" if post.resource else "site"), resource_of(post))]
            case Kind.CLUE:
                clue = post.clues[place]
                return [Origin(Clue("clue", clue_key(clue)), "{} “{}”".format(*clue))]
            case Kind.ALL:
                return [Origin(Clue("collection"), "the collection")]
        return self._of_pieces[term]


def _origins_of_pieces(words: Words) -> dict[int, list[Origin]]:
    """The words that give each affix and each run of letters."""
    found = defaultdict[int, list[Origin]](list)
    for field, kind, cut in (
        ("title", Kind.AFFIX, affixes_of),
        ("title", Kind.NAME_GRAM, grams_of),
        ("url", Kind.NAME_GRAM, grams_of),
    ):
        for word in getattr(words, field):
            for piece in cut(word.spelling):
                found[node_id(kind, piece)].append(_origin(word, field))
    return found


def _origin(word: Word, field: str) -> Origin:
    return Origin(Clue("word", word.stem), word.spelling, field)
