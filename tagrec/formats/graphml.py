"""Write the graph of tags and title words as GraphML, for Gephi, Cytoscape or NetworkX."""

import re
from typing import IO
from xml.sax.saxutils import escape

from tagrec.graph import tables
from tagrec.graph.store import Store

_OPENING = """<?xml version="1.0" encoding="UTF-8"?>
<graphml xmlns="http://graphml.graphdrawing.org/xmlns">
<key id="label" for="node" attr.name="label" attr.type="string"/>
<key id="kind" for="node" attr.name="kind" attr.type="string"/>
<key id="posts" for="node" attr.name="posts" attr.type="int"/>
<key id="relation" for="edge" attr.name="relation" attr.type="string"/>
<key id="weight" for="edge" attr.name="weight" attr.type="int"/>
<graph edgedefault="directed">
"""
_NOT_IN_XML = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
_EDGES_AT_ONCE = 50_000


def write(store: Store, file: IO[str]) -> None:
    nodes_by_kind, edges_by_kind = store.read(
        lambda view: tables.read(view, tables.checked_kinds(None), 1)
    )
    file.write(_OPENING)
    for kind, nodes in nodes_by_kind.items():
        file.writelines(
            f'<node id="n{node.id}"><data key="label">{escape(_NOT_IN_XML.sub("", node.name))}'
            f'</data><data key="kind">{kind.title()}</data>'
            f'<data key="posts">{node.posts}</data></node>\n'
            for node in nodes
        )
    for relation, edges in edges_by_kind.items():
        for start in range(0, len(edges), _EDGES_AT_ONCE):
            file.writelines(
                f'<edge source="n{source}" target="n{target}"><data key="relation">{relation}'
                f'</data><data key="weight">{weight}</data></edge>\n'
                for source, target, weight in edges[start : start + _EDGES_AT_ONCE].tolist()
            )
    file.write("</graph>\n</graphml>\n")
