import re
from pathlib import Path

import pytest
import yaml

from tagrec.graph.neo4j import local_server

ROOT = Path(__file__).parent.parent
COMPOSE = yaml.safe_load((ROOT / "docker-compose.yml").read_text())
NEO4J, TAGREC = COMPOSE["services"]["neo4j"], COMPOSE["services"]["tagrec"]


@pytest.mark.parametrize("name", COMPOSE["services"])
def test_a_service_is_published_on_loopback_only_and_has_a_health_check(name):
    service = COMPOSE["services"][name]
    assert {port.split(":")[0] for port in service["ports"]} == {"127.0.0.1"}
    assert "network_mode" not in service
    assert service["healthcheck"]["test"][0] == "CMD"


@pytest.mark.parametrize(
    ("service", "name", "required"),
    [
        (NEO4J, "NEO4J_AUTH", "neo4j/${NEO4J_PASSWORD:?}"),
        (TAGREC, "NEO4J_PASSWORD", "${NEO4J_PASSWORD:?}"),
        (TAGREC, "TAGREC_TOKEN", "${TAGREC_TOKEN:?}"),
    ],
)
def test_a_secret_has_no_default(service, name, required):
    assert re.sub(r"\?[^}]*", "?", service["environment"][name]) == required


def test_neo4j_reports_nothing():
    settings = {
        name.removeprefix("NEO4J_").replace("_", ".").replace("..", "_"): value
        for name, value in NEO4J["environment"].items()
    }
    assert settings["dbms.usage_report.enabled"] == "false"
    assert settings["client.allow_telemetry"] == "false"
    policy = settings["dbms.security.http_static_content_security_policy_header"]
    assert policy == local_server.BROWSER_POLICY


def test_neo4j_is_the_tested_release_and_keeps_its_data():
    assert NEO4J["image"] == f"neo4j:{local_server.VERSION.rpartition('.')[0]}-community"
    volumes = {path: name for name, path in (volume.split(":") for volume in NEO4J["volumes"])}
    assert volumes["/data"] in COMPOSE["volumes"]
    assert TAGREC["depends_on"]["neo4j"]["condition"] == "service_healthy"


def test_tagrec_does_not_run_as_root():
    last_stage = (ROOT / "Dockerfile").read_text().rpartition("\nFROM ")[2]
    assert int(re.findall(r"^USER (\d+)$", last_stage, re.MULTILINE)[-1]) > 0
    assert "user" not in TAGREC


def test_only_listed_files_reach_the_image():
    rules = re.findall(r"^[^#\n].*", (ROOT / ".dockerignore").read_text(), re.MULTILINE)
    assert rules[0] == "*"
    assert not any(rule.startswith(("!.", "!*")) for rule in rules)
