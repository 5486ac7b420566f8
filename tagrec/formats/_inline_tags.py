"""The #tags in the body of a Markdown note."""

import re
from functools import cache
from typing import Any

_MAYBE_TAG = re.compile(r"(?<!\S)#[^\s#]")
_MAYBE_BLOCK = re.compile(r"```|~~~|    |\t|<")


def take_inline_tags(body: str) -> tuple[list[str], str]:
    """The tags, and the body without them. Code, HTML and links hold no tags."""
    if not _MAYBE_TAG.search(body):
        return [], body
    tags = []

    def take(match: Any) -> str:
        tag = match["tag"]
        if not tag or not any(letter.isalpha() or not letter.isascii() for letter in tag):
            return str(match[0])
        tags.append(tag.rstrip("/"))
        return ""

    lines = body.split("\n")
    for number in _prose_lines(body, len(lines)):
        if "#" in lines[number]:
            lines[number] = _tag_or_span().sub(take, lines[number])
    return tags, "\n".join(lines)


def _prose_lines(body: str, count: int) -> list[int]:
    verbatim: set[int] = set()
    for token in _block_parser().parse(body) if _MAYBE_BLOCK.search(body) else ():
        styled = token.type == "html_block" and re.match(r"\s*<(style|script|pre)", token.content)
        if token.type in ("fence", "code_block") or styled:
            verbatim.update(range(*token.map))
    return [number for number in range(count) if number not in verbatim]


@cache
def _block_parser() -> Any:
    from markdown_it import MarkdownIt

    return MarkdownIt().disable(["inline", "text_join"])


@cache
def _tag_or_span() -> Any:
    # The standard \w would cut Hindi at its vowel signs.
    import regex

    return regex.compile(
        r"``[^`]*+(?:`[^`]++)?``|`[^`]*+`|\[\[[^\[\]]*+\]\]|<[a-zA-Z][^<>]*+>"
        r"|(?<!\S)#(?P<tag>[\p{L}\p{M}\p{N}\p{Extended_Pictographic}\p{Emoji_Modifier}"
        r"\u200c\u200d_/-]++(?:\+\+|#(?!\w))?)"
    )
