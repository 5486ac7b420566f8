import os

import neo4j
import pytest
from hypothesis import HealthCheck, settings

import tagrec
from benchmarks.processes import free_port
from tagrec.graph.neo4j.local_server import USERNAME, LocalNeo4j

settings.register_profile(
    "seeded", derandomize=True, deadline=None, max_examples=30, suppress_health_check=HealthCheck
)
settings.load_profile("seeded")


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """So that `-k "not neo4j"` leaves out every test that would start one."""
    for item in items:
        if "neo4j_server" in item.fixturenames:
            item.extra_keyword_matches.add("neo4j")


def pytest_sessionfinish(session):
    """Neo4j and the browser are tested for real, so a skipped test is a failure."""
    if session.config.pluginmanager.get_plugin("terminalreporter").stats.get("skipped"):
        session.exitstatus = pytest.ExitCode.TESTS_FAILED


@pytest.fixture(autouse=True)
def _never_the_users_own_store_or_token(tmp_path, monkeypatch):
    monkeypatch.setenv("TAGREC_STORE", str(tmp_path / "default.db"))
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path / "state"))
    monkeypatch.delenv("TAGREC_TOKEN", raising=False)
    monkeypatch.delenv("TAGREC_COLLECTION", raising=False)


@pytest.fixture(scope="session")
def neo4j_server(tmp_path_factory):
    home = tmp_path_factory.mktemp("neo4j")
    # Half of a short-lived server's work would go into the JVM's optimising compiler.
    os.environ["JAVA_TOOL_OPTIONS"] = "-XX:TieredStopAtLevel=1"
    password = f'@@ "crème" \\n #\'{os.urandom(12).hex()}'  # each part is special somewhere
    with LocalNeo4j(home, password, free_port(), free_port()) as server:
        yield server


@pytest.fixture
def cypher(neo4j_server, monkeypatch):
    """Runs a query on the test server, which starts out empty, and gives its rows."""
    monkeypatch.setenv("NEO4J_USERNAME", USERNAME)
    monkeypatch.setenv("NEO4J_PASSWORD", neo4j_server.password)
    auth = (USERNAME, neo4j_server.password)
    with neo4j.GraphDatabase.driver(neo4j_server.uri, auth=auth) as driver:

        def run(query, **parameters):
            return driver.execute_query(query, parameters).records

        run("MATCH (node) DETACH DELETE node")
        yield run


@pytest.fixture
def neo4j_address(neo4j_server, cypher):
    return neo4j_server.uri


@pytest.fixture(params=["embedded", "neo4j"])
def address(request, tmp_path):
    """The address of an empty store of each kind."""
    if request.param == "neo4j":
        return request.getfixturevalue("neo4j_address")
    return str(tmp_path / "store.db")


@pytest.fixture
def recommender(address):
    """An empty collection on each kind of store."""
    with tagrec.open(address) as opened:
        yield opened


@pytest.fixture
def embedded(tmp_path):
    """An empty collection on the embedded store alone."""
    with tagrec.open(tmp_path / "embedded.db") as opened:
        yield opened


@pytest.fixture
def as_if_large(monkeypatch):
    """The default method then reads the graph alone, as it does in a large collection."""
    monkeypatch.setattr("tagrec.methods.ranker.MOST_POSTS_WITH_MEANING", 0)
