"""An activated network as a py2neo Subgraph, for notebooks. Needs the `py2neo` extra."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from tagrec.errors import InputError

if TYPE_CHECKING:
    from py2neo import Subgraph


def subgraph(network: Mapping[str, Any]) -> "Subgraph":
    """Convert what `tagrec.network.activated` gives.

    A node has the labels of its kind and its state, such as `:Word:Activated`, and a `name`.
    """
    try:
        from py2neo import Node, Relationship, Subgraph
    except ImportError:
        raise InputError("This needs py2neo. Run `pip install 'tagrec[py2neo]'`.") from None
    if not network["nodes"]:
        raise InputError("A Subgraph cannot be empty, and there are no suggestions to draw.")
    nodes = {
        node["id"]: Node(
            node["kind"].title(), node["state"].title(), name=node["label"], tags=node["tags"]
        )
        for node in network["nodes"]
    }
    relationships = [
        Relationship(
            nodes[edge["source"]],
            edge["edge"],
            nodes[edge["target"]],
            **{name: edge[name] for name in ("weight", "count", "strength", "tags")},
        )
        for edge in network["edges"]
    ]
    return Subgraph(nodes.values(), relationships)
