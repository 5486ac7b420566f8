"""The YAML, TOML or JSON at the top of a Markdown note."""

import json
import re
import tomllib
from typing import Any, Literal, NamedTuple

from tagrec.errors import InputError, LimitError
from tagrec.formats import _limits

# The tables in which Zola and Grav keep tags.
TAXONOMY_KEYS = ("taxonomies", "taxonomy")

_OPENING = re.compile(r"\ufeff?\s*(?:(---|\+\+\+)[ \t]*(?:\r\n?|\n)|(?=\{\s*\"))")
_CLOSING = {
    "---": re.compile(r"(?<=[\r\n])(?:---|\.\.\.)[ \t]*(?:\r\n?|\n|\Z)"),
    "+++": re.compile(r"(?<=[\r\n])\+\+\+[ \t]*(?:\r\n?|\n|\Z)"),
}


class FrontMatter(NamedTuple):
    """`note[start:end]` is the front matter without its fences, and `note[body:]` the rest."""

    language: Literal["yaml", "toml", "json"]
    fields: dict[str, Any]
    start: int
    end: int
    body: int


def front_matter(note: str) -> FrontMatter | None:
    """A note's front matter, with any line ends. YAML scalars stay text, so `3.10` is not 3.1."""
    if not (opening := _OPENING.match(note)):
        return None
    start = opening.end()
    try:
        if not opening[1]:
            fields, end = json.JSONDecoder(strict=False).raw_decode(note, start)
            return FrontMatter("json", fields, start, end, end)
        if not (closing := _CLOSING[opening[1]].search(note, start)):
            if re.match(r"\w+\s*[:=]", note[start:]):
                raise InputError(f"The front matter never ends. Close it with {opening[1]}.")
            return None
        if closing.start() - start > _limits.FRONT_MATTER_LENGTH:
            raise LimitError(f"Front matter may have {_limits.FRONT_MATTER_LENGTH:,} characters.")
        written = re.sub(r"\r\n?", "\n", note[start : closing.start()])
        if opening[1] == "+++":
            return FrontMatter("toml", tomllib.loads(written), start, *closing.span())
        fields = _yaml(written)
    except RecursionError:
        raise LimitError("The front matter is nested too deeply.") from None
    except ValueError as error:
        raise InputError(f"The front matter is broken ({error}). Mend it.") from None
    # Prose between two horizontal rules is no front matter.
    return FrontMatter("yaml", fields, start, *closing.span()) if isinstance(fields, dict) else None


def yaml_loader() -> Any:
    """One that keeps every scalar as text."""
    import yaml

    return getattr(yaml, "CBaseLoader", yaml.BaseLoader)


def _yaml(written: str) -> Any:
    import yaml

    loader = yaml_loader()
    try:
        # The loader recurses in C, where too deep a nesting would end the process.
        depth = 0
        for event in yaml.parse(written, loader):
            depth += isinstance(event, yaml.CollectionStartEvent)
            depth -= isinstance(event, yaml.CollectionEndEvent)
            if depth > _limits.NESTING:
                raise LimitError(f"Front matter may be nested {_limits.NESTING} deep.")
        return yaml.load(written, loader) or {}
    except yaml.YAMLError as error:
        mark = getattr(error, "problem_mark", None)
        problem = getattr(error, "problem", None) or str(error).partition("\n")[0]
        raise ValueError(f"line {mark.line + 2}: {problem}" if mark else problem) from None
