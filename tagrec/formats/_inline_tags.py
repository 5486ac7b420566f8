"""The #tags in the body of a Markdown note."""

import re
from functools import cache
from typing import Any

_MAYBE_TAG = re.compile(r"(?<!\S)#[^\s#]")
_MAYBE_BLOCK = re.compile(r"```|~~~|    |\t|<")
_LINK_DEFINITION = re.compile(r" {0,3}\[[^\]^]++\]:\s*+\S++(?:\s++[\"'(].*)?\s*+$")
_HEX = re.compile(r"[0-9a-fA-F]{3,4}|[0-9a-fA-F]{6}|[0-9a-fA-F]{8}")
_HEX_WORDS = {"accede", "beaded", "bedded", "decade", "deface", "efface", "facade"}
_ABOUT_COLOUR = re.compile(r"(?i)(?:colou?r|background|border|fill|stroke)[^#]{0,20}$")


def take_inline_tags(body: str) -> tuple[list[str], str]:
    """The tags, and the body without them. Code, HTML and links hold no tags."""
    if not _MAYBE_TAG.search(body):
        return [], body
    tags = []

    def take(match: Any) -> str:
        if match["page"]:
            tags.append(match["page"])
            return ""
        tag = match["tag"]
        if not tag or not any(letter.isalpha() or not letter.isascii() for letter in tag):
            return str(match[0])
        if _is_colour(tag, match.string[max(match.start() - 30, 0) : match.start()]):
            return str(match[0])
        tags.append(tag.rstrip("/"))
        return ""

    lines = body.split("\n")
    for number in _prose_lines(body, len(lines)):
        if "#" in lines[number] and not _LINK_DEFINITION.match(lines[number]):
            lines[number] = _tag_or_span().sub(take, lines[number])
    return tags, "\n".join(lines)


def prose(body: str) -> list[str]:
    """The lines that are no code."""
    lines = body.split("\n")
    return [lines[number] for number in _prose_lines(body, len(lines))]


def _is_colour(code: str, before: str) -> bool:
    """#fff, #f00 and #1e90ff are colours. #cafe and #b2b are tags, but for what stands before."""
    if not _HEX.fullmatch(code):
        return False
    if len(code) > 4:
        return code.lower() not in _HEX_WORDS
    digits = sum(map(str.isdigit, code))
    is_no_word = digits > 1 or "0" in code or code.lower() in ("fff", "ffff", "eee", "ccc")
    return is_no_word or bool(_ABOUT_COLOUR.search(before))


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
        r"(?<!\S)#\[\[(?P<page>[^\[\]]++)\]\]|"
        r"``[^`]*+(?:`[^`]++)?``|`[^`]*+`|\[\[[^\[\]]*+\]\]|<[a-zA-Z][^<>]*+>"
        r"|(?<!\S)#(?P<tag>[\p{L}\p{M}\p{N}\p{Extended_Pictographic}\p{Emoji_Modifier}"
        r"\u200c\u200d_/-]++(?:\+\+|#(?!\w))?)"
    )
