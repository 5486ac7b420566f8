"""The activated network: the paths behind some suggestions, joined into one graph."""

from collections.abc import Iterable, Sequence
from typing import Any

from tagrec.post import fold
from tagrec.suggestion import Step, Suggestion


def activated(
    suggestions: Sequence[Suggestion], chosen: Iterable[str] = ()
) -> dict[str, list[dict[str, Any]]]:
    """The nodes and edges on the suggestions' paths, and nothing else.

    A node is `activated` by the post and its `chosen` tags, `expanded` on the way, or
    `recommended`. One word can be all three, and is then three nodes. `tags` names the suggestions
    that a node or edge leads to, and an edge's `strength` is that of its strongest reason.
    """
    nodes: dict[str, dict[str, Any]] = {}
    edges: dict[tuple[str, str, str], dict[str, Any]] = {}
    given = {*map(fold, chosen)}
    ways_in = {suggestion.tag: _strongest_way_in(suggestion) for suggestion in suggestions}

    def visit(state: str, kind: str, label: str, tag: str) -> str:
        key = f"{state}:{kind}:{label}"
        fresh = {"id": key, "label": label, "kind": kind, "state": state, "tags": []}
        _leads_to(nodes.setdefault(key, fresh), tag)
        return key

    def is_reached(step: Step) -> bool:
        """Whether the step starts at a tag that the method found, and not in the post."""
        return step.role == "tag" and fold(step.source) not in given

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
            for step, source, target in zip(path, stops, stops[1:], strict=False):
                fresh: dict[str, Any] = {"source": source, "target": target, "edge": step.edge}
                fresh |= {"weight": step.weight, "count": step.count, "tags": []}
                edge = edges.setdefault((source, target, step.edge), fresh)
                edge["strength"] = round(max(edge.get("strength", 0), reason.strength), 4)
                _leads_to(edge, tag)
    return {"nodes": [*nodes.values()], "edges": [*edges.values()]}


def _strongest_way_in(suggestion: Suggestion) -> tuple[Step, ...]:
    paths = (reason.path for reason in suggestion.reasons)
    return next((path for path in paths if len(path) == 1 and path[0].role != "tag"), ())


def _source_kind(step: Step) -> str:
    """A word that names a tag is the same node as that word with its other edges."""
    return "word" if step.role == "name" else step.role


def _target_kind(step: Step) -> str:
    return "word" if step.edge == "TITLE_TO_TITLE" else "tag"


def _leads_to(part: dict[str, Any], tag: str) -> None:
    if tag not in part["tags"]:
        part["tags"].append(tag)
