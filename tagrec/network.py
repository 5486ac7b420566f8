"""The activated network: the paths behind some suggestions, joined into one graph."""

from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import Any, NamedTuple

from tagrec.analysis.filler import is_filler
from tagrec.post import fold
from tagrec.suggestion import Step, Suggestion

_MAIN_EDGES = 12
_MAIN_SHARE = 1 / 3  # of a tag's strongest reason, which a further main one must have

_EdgeKey = tuple[str, str, str]


class _Path(NamedTuple):
    strength: float
    edges: list[_EdgeKey]


def activated(
    suggestions: Sequence[Suggestion], chosen: Iterable[str] = (), language: str = "english"
) -> dict[str, list[dict[str, Any]]]:
    """The nodes and edges on the suggestions' paths, and nothing else.

    A node is `activated` by the post and its `chosen` tags, `expanded` on the way, or
    `recommended`. One word can be all three, and is then three nodes. `tags` names the suggestions
    that a node or edge leads to, and an edge's `strength` is that of its strongest reason.
    The `main` edges are the few that carry the scores. None touches a stop word of `language`.
    """
    nodes: dict[str, dict[str, Any]] = {}
    edges: dict[_EdgeKey, dict[str, Any]] = {}
    telling: dict[str, list[_Path]] = {}
    given = {*map(fold, chosen)}

    def visit(state: str, kind: str, label: str, tag: str) -> str:
        key = f"{state}:{kind}:{label}"
        fresh = {"id": key, "label": label, "kind": kind, "state": state, "tags": []}
        _leads_to(nodes.setdefault(key, fresh), tag)
        return key

    def is_reached(step: Step) -> bool:
        """Whether the step starts at a tag that the method found, and not in the post."""
        return step.role == "tag" and fold(step.source) not in given

    def way_in(suggestion: Suggestion) -> tuple[Step, ...]:
        """The strongest step from the post to this tag, unless it starts at a stop word."""
        for path in (reason.path for reason in suggestion.reasons if len(reason.path) == 1):
            if not is_reached(path[0]) and not _starts_at_filler(path[0], language):
                return path
        return ()

    ways_in = {suggestion.tag: way_in(suggestion) for suggestion in suggestions}
    for suggestion in suggestions:
        tag = suggestion.tag
        end = visit("recommended", "tag", tag, tag)
        for reason in (reason for reason in suggestion.reasons if reason.path):
            path = reason.path
            if is_reached(path[0]):
                path = ways_in.get(path[0].source, ()) + path
            state = "expanded" if is_reached(path[0]) else "activated"
            stops = [
                visit(state, _source_kind(path[0]), path[0].source, tag),
                *(visit("expanded", _target_kind(step), step.target, tag) for step in path[:-1]),
                end,
            ]
            keys = [(*ends, step.edge) for step, ends in zip(path, pairwise(stops), strict=True)]
            for step, key in zip(path, keys, strict=True):
                fresh: dict[str, Any] = {"source": key[0], "target": key[1], "edge": step.edge}
                fresh |= {"weight": step.weight, "count": step.count, "tags": []}
                edge = edges.setdefault(key, fresh)
                edge["strength"] = round(max(edge.get("strength", 0), reason.strength), 4)
                _leads_to(edge, tag)
            if not any(_starts_at_filler(step, language) for step in path):
                telling.setdefault(tag, []).append(_Path(reason.strength, keys))
    main = _main_edges([*telling.values()])
    marked = [edge | {"main": key in main} for key, edge in edges.items()]
    return {"nodes": [*nodes.values()], "edges": marked}


def _main_edges(paths_by_tag: Sequence[Sequence[_Path]]) -> set[_EdgeKey]:
    """Each tag's strongest path, and then other strong ones while there is room."""
    main = {key for first, *_ in paths_by_tag for key in first.edges}
    further = [
        path
        for first, *rest in paths_by_tag
        for path in rest
        if path.strength >= _MAIN_SHARE * first.strength
    ]
    for path in sorted(further, reverse=True):
        if len(wider := main.union(path.edges)) <= _MAIN_EDGES:
            main = wider
    return main


def _starts_at_filler(step: Step, language: str) -> bool:
    return step.role in ("word", "phrase", "text", "url") and is_filler(step.source, language)


def _source_kind(step: Step) -> str:
    """A word that names a tag is the same node as that word with its other edges."""
    return "word" if step.role == "name" else step.role


def _target_kind(step: Step) -> str:
    return "word" if step.edge == "TITLE_TO_TITLE" else "tag"


def _leads_to(part: dict[str, Any], tag: str) -> None:
    if tag not in part["tags"]:
        part["tags"].append(tag)
