"""Write the graph of tags and title words as GraphML, for Gephi, Cytoscape or NetworkX."""

import re
from typing import IO
from xml.sax.saxutils import escape

import numpy as np

from tagrec.analysis.kinds import EDGE_TYPES, KIND_MASK, Kind, as_kind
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
    dump, tags, words = store.read(
        lambda view: (view.dump(), view.nodes(Kind.TAG), view.nodes(Kind.WORD))
    )
    file.write(_OPENING)
    for kind, nodes in (("Tag", tags), ("Word", words)):
        file.writelines(
            f'<node id="n{node.id}"><data key="label">{escape(_NOT_IN_XML.sub("", node.name))}'
            f'</data><data key="kind">{kind}</data><data key="posts">{node.posts}</data></node>\n'
            for node in sorted(nodes)
        )
    for source_kind, relation in EDGE_TYPES.items():
        edges = dump.edges[dump.edges[:, 0] & KIND_MASK == source_kind]
        edges[:, 0] = as_kind(edges[:, 0], Kind.TAG if source_kind == Kind.TAG_TAGS else Kind.WORD)
        edges = edges[np.lexsort((edges[:, 1], edges[:, 0]))]
        for start in range(0, len(edges), _EDGES_AT_ONCE):
            file.writelines(
                f'<edge source="n{source}" target="n{target}"><data key="relation">{relation}'
                f'</data><data key="weight">{weight}</data></edge>\n'
                for source, target, weight in edges[start : start + _EDGES_AT_ONCE].tolist()
            )
    file.write("</graph>\n</graphml>\n")
