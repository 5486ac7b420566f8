"""What an encoder is given to read, for a post and for a tag."""

import re

from tagrec.analysis.clues import url_text
from tagrec.analysis.terms import Question
from tagrec.post import Post
from tagrec.subject import unqualified

_CHARACTERS = 2_000  # of each field
_LETTERS = re.compile(r"\b[^\W\d_]+\b")
_JOINT = re.compile(r"[\s_:/-]+|(?<=[a-z]{2})(?=[A-Z][a-z])")


def text_of(post: Post) -> str:
    address = " ".join(_LETTERS.findall(url_text(post.url)[:_CHARACTERS])) if post.url else ""
    fields = (" ".join(field[:_CHARACTERS].split()) for field in (post.title, post.text, address))
    return ". ".join(filter(None, fields))


def asked_text(question: Question) -> str:
    text = text_of(question.post)
    for word in question.without:
        # Scripts without spaces have no edges of words to look for.
        edge = r"[^\W_]" if word.spelling.isascii() else "[a-z]"
        text = re.sub(rf"(?<!{edge}){re.escape(word.spelling)}(?!{edge}) ?", "", text, flags=re.I)
    return text


def name_of(tag: str) -> str:
    """`MachineLearning` and `machine-learning` are both `machine learning`."""
    return _JOINT.sub(" ", unqualified(tag)).strip().lower() or tag
