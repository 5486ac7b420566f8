import os
import shutil
import socket
import stat
import subprocess
import sys
from urllib.request import urlopen

import neo4j
import pytest
from click.testing import CliRunner

from tagrec.cli import tagrec
from tagrec.errors import InputError, StoreError
from tagrec.graph.neo4j import local_server
from tagrec.graph.neo4j.local_server import LocalNeo4j


def free_ports():
    with socket.create_server(("127.0.0.1", 0)) as a, socket.create_server(("127.0.0.1", 0)) as b:
        return a.getsockname()[1], b.getsockname()[1]


def query(uri, password, cypher):
    with neo4j.GraphDatabase.driver(uri, auth=("neo4j", password)) as driver:
        return [record.values() for record in driver.execute_query(cypher).records]


@pytest.fixture
def unstarted(tmp_path):
    return LocalNeo4j(tmp_path / "home", "long enough", *free_ports())


@pytest.fixture
def empty_cache(tmp_path, monkeypatch):
    monkeypatch.setattr(local_server, "user_cache_path", lambda name: tmp_path / "cache")
    return tmp_path / "cache"


def test_the_server_listens_on_loopback_and_reports_nothing(neo4j_server):
    cypher = "SHOW SETTINGS YIELD name, value"
    settings = dict(query(neo4j_server.uri, neo4j_server.password, cypher))
    addresses = [value for name, value in settings.items() if name.endswith("listen_address")]
    assert len(addresses) >= 3
    assert {address.split(":")[0] for address in addresses} == {"127.0.0.1"}
    assert settings["dbms.usage_report.enabled"] == "false"
    assert settings["client.allow_telemetry"] == "false"
    assert settings["browser.remote_content_hostname_whitelist"] == "localhost,127.0.0.1"


def test_the_factory_password_is_refused(neo4j_server):
    with pytest.raises(neo4j.exceptions.AuthError):
        query(neo4j_server.uri, "neo4j", "RETURN 1")


def test_browser_is_served_and_kept_from_other_sites(neo4j_server):
    with urlopen(neo4j_server.browser_url) as page:
        assert b"<title>Neo4j Browser</title>" in page.read()
        assert page.headers["Content-Security-Policy"] == local_server.BROWSER_POLICY


def test_the_password_is_never_shown(neo4j_server):
    home = neo4j_server.home
    shown = [repr(neo4j_server), *neo4j_server._process.args, neo4j_server.log.read_text()]
    assert not any(neo4j_server.password in text for text in shown)
    small_files = [f for f in home.rglob("*") if f.is_file() and f.stat().st_size < 100_000]
    assert not any(neo4j_server.password.encode() in file.read_bytes() for file in small_files)


def test_only_documented_settings_are_used(neo4j_server):
    lines = (neo4j_server.home / "conf/neo4j.conf").read_text().replace("\\\n", "").splitlines()
    used = {line.partition("=")[0] for line in lines if not line.startswith("#")}
    listed = query(neo4j_server.uri, neo4j_server.password, "SHOW SETTINGS YIELD name")
    assert used <= {name for (name,) in listed}


def test_a_short_password_is_refused(unstarted):
    unstarted.password = "neo4j"
    with pytest.raises(InputError, match="8 characters"):
        unstarted.start()


@pytest.mark.parametrize("name", ["bolt_port", "http_port"])
def test_a_busy_port_is_named(unstarted, name):
    port = getattr(unstarted, name)
    with socket.create_server(("127.0.0.1", port)), pytest.raises(StoreError, match=f"{port} "):
        unstarted.start()


def test_one_port_cannot_serve_both(unstarted):
    unstarted.http_port = unstarted.bolt_port
    with pytest.raises(InputError, match="share a port"):
        unstarted.start()


@pytest.mark.parametrize(("present", "missing"), [("java", "mvn"), ("mvn", "java")])
def test_a_missing_program_is_named(
    unstarted, empty_cache, tmp_path, monkeypatch, present, missing
):
    (tmp_path / present).symlink_to(shutil.which(present))
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(StoreError, match=f"needs `{missing}`"):
        unstarted.start()


def test_a_failed_download_leaves_only_its_log(unstarted, empty_cache, tmp_path, monkeypatch):
    (tmp_path / "mvn").symlink_to(shutil.which("false"))
    monkeypatch.setenv("PATH", str(tmp_path), prepend=os.pathsep)
    with pytest.raises(StoreError, match="could not download"):
        unstarted.start()
    assert [file.name for file in empty_cache.iterdir()] == ["maven.log"]


@pytest.mark.parametrize("has_data", [False, True])
def test_a_server_that_dies_points_to_its_log(unstarted, monkeypatch, has_data):
    if has_data:  # Or the admin tool is the one to die.
        (unstarted.home / "data/databases/system").mkdir(parents=True)
    monkeypatch.setenv("JAVA_TOOL_OPTIONS", "-XX:+NoSuchOption")
    with pytest.raises(StoreError, match="did not start"):
        unstarted.start()
    assert "NoSuchOption" in unstarted.log.read_text()


def test_no_password_is_made_up_for_existing_data(tmp_path):
    (tmp_path / "data/databases").mkdir(parents=True)
    result = CliRunner().invoke(
        tagrec, ["neo4j", f"--home={tmp_path}"], env={"NEO4J_PASSWORD": None}
    )
    assert result.exit_code == 1
    assert "Set NEO4J_PASSWORD" in result.output
    assert not (tmp_path / "password").exists()


def test_the_command_prints_working_exports_and_its_data_outlives_it(tmp_path, monkeypatch):
    monkeypatch.delenv("NEO4J_PASSWORD", raising=False)
    home, (bolt, http) = tmp_path / "my données", free_ports()
    command = [sys.executable, "-m", "tagrec", "neo4j", f"--home={home}"]
    command += [f"--bolt-port={bolt}", f"--http-port={http}"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            printed = "".join(process.stdout.readline() for _ in range(4))
            script = printed + 'echo "$TAGREC_STORE $NEO4J_USERNAME $NEO4J_PASSWORD"'
            uri, user, password = subprocess.getoutput(script).split()
            query(uri, password, "CREATE (:Note {text: 'kept'})")
        finally:
            process.terminate()
    assert (process.returncode, user) == (0, "neo4j")
    assert f":{http}/browser/" in printed
    assert password not in printed
    assert stat.S_IMODE((home / "password").stat().st_mode) == 0o600
    with LocalNeo4j(home, password, bolt, http):
        assert query(uri, password, "MATCH (n:Note) RETURN n.text") == [["kept"]]
