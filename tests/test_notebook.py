import sys

import py2neo
import pytest

from tagrec.errors import InputError
from tagrec.graph.neo4j.local_server import USERNAME
from tagrec.network import activated
from tagrec.notebook import subgraph


@pytest.fixture
def network(embedded):
    embedded.learn(
        [{"title": "Rye loaf", "tags": ["bread", "c#"]}, {"title": "Loaf", "tags": ["x"]}]
    )
    return activated(embedded.suggest("loaf", k=3, method="harenslak", explain=True))


def test_the_subgraph_has_the_networks_nodes_and_edges(network):
    graph = subgraph(network)
    assert isinstance(graph, py2neo.Subgraph)
    assert len(graph.nodes) == len(network["nodes"])
    assert len(graph.relationships) == len(network["edges"])
    assert {node["name"] for node in graph.nodes if node.has_label("Recommended")} >= {"bread"}


def test_py2neo_can_save_it_to_neo4j(network, neo4j_server, cypher):
    graph = py2neo.Graph(neo4j_server.uri, auth=(USERNAME, neo4j_server.password))
    graph.create(subgraph(network))
    graph.service.connector.close()
    rows = cypher(
        "MATCH (:Word:Activated {name: 'loaf'})-[edge:TITLE_TO_TAG]->(:Recommended {name: 'c#'})"
        " RETURN edge.weight, edge.count"
    )
    assert [row.values() for row in rows] == [[1, 2]]


def test_an_empty_network_is_refused():
    with pytest.raises(InputError, match="no suggestions"):
        subgraph(activated([]))


def test_without_the_extra_the_error_names_it(network, monkeypatch):
    monkeypatch.setitem(sys.modules, "py2neo", None)
    with pytest.raises(InputError, match=r"tagrec\[py2neo\]"):
        subgraph(network)
