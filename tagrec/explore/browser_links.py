"""Links that open a word, a tag or a title in Neo4j Browser. The embedded store has none.

Browser cuts a link short at `#` or `&`, even an encoded one. So a link names nodes by id, and holds
none of the user's text.
"""

import re
from collections.abc import Iterable
from urllib.parse import quote

from tagrec.analysis.kinds import Kind, node_id
from tagrec.graph.neo4j.cypher import query
from tagrec.post import Post
from tagrec.recommender import Recommender

_EXAMPLE_START = re.compile(r"^MATCH \((\w+):.*", re.MULTILINE)


def for_word(recommender: Recommender, word: str) -> str | None:
    return _link(recommender, "word", _word_ids(recommender, word))


def for_tag(recommender: Recommender, tag: str) -> str | None:
    return _link(recommender, "tag", [recommender.state.analyser.tag_id(tag)])


def for_title(recommender: Recommender, title: str) -> str | None:
    return _link(recommender, "title", _word_ids(recommender, title))


def _word_ids(recommender: Recommender, text: str) -> Iterable[int]:
    words = recommender.state.analyser.title_words(Post(title=text))
    return dict.fromkeys(node_id(Kind.WORD, word.stem) for word in words)


def _link(recommender: Recommender, saved_query: str, nodes: Iterable[int]) -> str | None:
    """The saved query, starting at these nodes in place of its example."""
    browser = getattr(recommender.store, "browser_url", None)
    if browser is None:
        return None
    start = rf"MATCH (\1:Tagrec) WHERE \1.id IN {[*nodes]}"
    text = _EXAMPLE_START.sub(start, query(saved_query, "browser"), count=1)
    return f"{browser}?cmd=edit&arg={quote(text, safe='')}"
