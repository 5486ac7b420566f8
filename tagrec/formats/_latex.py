"""LaTeX as plain text.

pylatexenc knows every accent and symbol, but its parser takes seconds for a long abstract. So it
is asked about one macro at a time, and only once about each.
"""

import logging
import re
from functools import cache, lru_cache
from typing import Any

_LETTER = r"(?:[a-zA-Z]|\\[a-zA-Z]{1,2}(?![a-zA-Z]))"
_TOKEN = re.compile(
    r"(?P<maths>\$[^$]{1,500}+\$)"
    r"|\\(?:cite[a-z]*+|ref|label|href|textcolor)\{[^{}]*+\}"
    rf"|\\(?P<accent>[`'^\"~=.]|[bcdHkruv](?![a-zA-Z]))\s*+"
    rf"(?:\{{\s*+(?P<braced>{_LETTER})\s*+\}}|(?P<bare>[a-zA-Z]|\\[ij](?![a-zA-Z]) ?))"
    r"|\\(?P<macro>[a-zA-Z]++)\s*+|\\(?P<escaped>.)|[{}]|(?P<tie>~)",
    re.S,
)
_SPECIAL = re.compile(r"[#$%&_]")


def plain_text(latex: str) -> str:
    """The text on one line, without protective braces and with its accents as letters."""
    if "\\" not in latex:
        return " ".join(re.sub("[{}]", "", latex).replace("~", " ").split())
    return " ".join(_TOKEN.sub(_plain, latex).split())


def escaped(text: str) -> str:
    return _SPECIAL.sub(r"\\\g<0>", text)


def _plain(token: re.Match[str]) -> str:
    if token["accent"]:
        return _decoded(f"\\{token['accent']}{{{(token['braced'] or token['bare']).strip()}}}")
    if token["macro"]:
        return _symbols().get(token["macro"], "")
    if character := token["escaped"]:
        return " " if character in "\\,;:" else "" if character in "-/!@()[]" else character
    return token["maths"] or " " * bool(token["tie"])


@lru_cache(4_096)
def _decoded(accented: str) -> str:
    try:
        return str(_decoder().latex_to_text(accented))
    except Exception:  # It fails in many ways on a macro that lacks its arguments.
        return ""


@cache
def _decoder() -> Any:
    from pylatexenc.latex2text import LatexNodes2Text

    logging.getLogger("pylatexenc").addHandler(logging.NullHandler())
    return LatexNodes2Text()


@cache
def _symbols() -> dict[str, str]:
    """The macros that stand for a fixed text. Any other is dropped, and its arguments stay."""
    specs = reversed(list(_decoder().latex_context.iter_macro_specs()))
    texts = {spec.macroname: spec.simplify_repl for spec in specs}
    known = {name: t for name, t in texts.items() if isinstance(t, str) and "%" not in t[:-1]}
    return known | {"LaTeX": "LaTeX", "TeX": "TeX"}
