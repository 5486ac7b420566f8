"""Links that open what the page shows in Neo4j Browser. The embedded store has none.

A link holds a query that lists the view's edges by name, so it draws just those edges, and a
person can read it and add to it.
"""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple
from urllib.parse import quote

from tagrec.analysis.kinds import Kind, kind_of
from tagrec.explore import browse
from tagrec.graph.labels import graph_label
from tagrec.graph.store import Node, View
from tagrec.recommender import Recommender

_ENDS = {
    "TITLE_TO_TAG": (Kind.WORD, Kind.TAG),
    "TAG_TO_TAG": (Kind.TAG, Kind.TAG),
    "TITLE_TO_TITLE": (Kind.WORD, Kind.WORD),
}
_LONGEST_LINK = 16_000  # Neo4j refuses a request whose address and headers pass 20 kB.
_QUOTED = {"'": "\\'", "\\": "\\\\"}
# Browser decodes a link before it splits it, so these would cut the query short or change it.
_LOST_IN_A_LINK = "#&%+"


class _Fan(NamedTuple):
    """The edges of one type at one named node."""

    name: str
    edge: str
    is_target: bool = False


def for_neighbours(
    recommender: Recommender, opened: Mapping[Node, Sequence[browse.Link]]
) -> str | None:
    """The open nodes with these links. An edge between two of them is drawn once."""
    fans = defaultdict[_Fan, list[str]](list)
    drawn = set()
    for node, links in opened.items():
        for edge, neighbour, *_ in links:
            if (ends := frozenset([node, neighbour])) not in drawn:
                drawn.add(ends)
                is_target = kind_of(node.id) != _ENDS[edge][0]
                fans[_Fan(node.name, edge, is_target)].append(neighbour.name)
    alone = [node for node in opened if not any(node in ends for ends in drawn)]
    return _link(recommender, fans, alone)


def for_network(recommender: Recommender, active: Mapping[str, Any]) -> str | None:
    """Of what `network.activated` gave, the main edges between words and tags."""
    if recommender.store.browser_url is None:
        return None
    labels = {node["id"]: node["label"] for node in active["nodes"]}
    edges = [edge for edge in active["edges"] if edge["main"] and edge["edge"] in _ENDS]

    def stored_names(view: View) -> list[str]:
        """A reason spells a word as the post does, which may not be the node's name."""
        return view.names(
            [
                browse.id_of(view, kind, labels[edge[end]])
                for edge in edges
                for kind, end in zip(_ENDS[edge["edge"]], ("source", "target"), strict=True)
            ]
        )

    names = recommender.store.read(stored_names)
    fans = defaultdict[_Fan, list[str]](list)
    for edge, source, target in zip(edges, names[::2], names[1::2], strict=True):
        fans[_Fan(source, edge["edge"])].append(target)
    return _link(recommender, fans)


def _match(collection: str, fan: _Fan, others: Sequence[str]) -> str:
    source, target = (_labels(collection, kind) for kind in _ENDS[fan.edge])
    named = f" {{name: {_string(fan.name)}}}"
    ends = (
        (f"other{source}", target + named) if fan.is_target else (source + named, f"other{target}")
    )
    return (
        f"MATCH path = ({ends[0]})-[:{fan.edge}]->({ends[1]})\n"
        f"WHERE other.name IN [{', '.join(map(_string, dict.fromkeys(others)))}]\n"
        "RETURN path"
    )


def _match_alone(collection: str, node: Node) -> str:
    labels = _labels(collection, kind_of(node.id))
    return f"MATCH path = ({labels} {{name: {_string(node.name)}}})\nRETURN path"


def _labels(collection: str, kind: Kind) -> str:
    label = graph_label(collection)
    return f":{label if label.isidentifier() else f'`{label}`'}:{kind.name.title()}"


def _string(text: str) -> str:
    """A Cypher string that stays one string, in a link too."""

    def escaped(letter: str) -> str:
        if letter in _LOST_IN_A_LINK or letter < " ":
            return f"\\u{ord(letter):04X}"
        return _QUOTED.get(letter, letter)

    return f"'{''.join(map(escaped, text))}'"


def _link(
    recommender: Recommender, fans: Mapping[_Fan, Sequence[str]], alone: Sequence[Node] = ()
) -> str | None:
    browser, collection = recommender.store.browser_url, recommender.store.collection
    if browser is None or not (fans or alone):
        return None
    matches = [_match(collection, *fan) for fan in fans.items()]
    matches += [_match_alone(collection, node) for node in alone]
    text = quote("\nUNION\n".join(matches), safe=",:()'")
    link = f"{browser}?cmd=edit&arg={text}"
    return link if len(link) <= _LONGEST_LINK else None
