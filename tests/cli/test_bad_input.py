"""Whatever the verb, bytes that are not UTF-8 and a lack of memory give one clear line."""

import json
import os
import re

import click
import pytest
from click.testing import CliRunner

import tagrec
from tagrec.cli import tagrec as cli

LATIN = os.fsdecode(b"caf\xe9")


def run(*arguments):
    return CliRunner().invoke(cli, arguments, catch_exceptions=False)


def verbs(group=cli, words=()):
    for name in group.list_commands(None):
        command = group.get_command(None, name)
        yield " ".join((*words, name))
        if isinstance(command, click.Group):
            yield from verbs(command, (*words, name))


@pytest.fixture(autouse=True)
def _in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize("verb", [*verbs()])
def test_an_argument_that_is_not_utf8_is_refused_before_anything_is_done(verb, tmp_path):
    for arguments in ([LATIN], [f"--store={LATIN}"], ["--tag", f"a/{LATIN}"]):
        result = run(*verb.split(), *arguments)
        assert result.exit_code == 1
        assert re.fullmatch(
            "Error: The argument '.*caf\ufffd' is not valid UTF-8.*\n", result.output
        )
    assert not [*tmp_path.iterdir()]


@pytest.mark.parametrize("name", ["TAGREC_STORE", "TAGREC_TOKEN", "NEO4J_PASSWORD", "LINKDING_URL"])
def test_a_variable_that_is_not_utf8_is_named_but_not_shown(name, monkeypatch):
    monkeypatch.setenv(name, f"secret{LATIN}")
    output = run("status").output
    assert output.startswith(f"Error: {name} is not valid UTF-8")
    assert "secret" not in output


def test_another_programs_variable_is_none_of_our_business(monkeypatch):
    monkeypatch.setenv("GREETING", LATIN)
    assert run("status").exit_code == 0


def test_files_whose_names_are_not_utf8_can_be_used(tmp_path, monkeypatch):
    (tmp_path / LATIN).mkdir()
    (tmp_path / LATIN / f"{LATIN}.jsonl").write_text('{"title": "Rye", "tags": ["bread"]}')
    monkeypatch.setenv("TAGREC_STORE", f"{LATIN}/new.db")
    assert "1 added" in run("learn", f"{LATIN}/{LATIN}.jsonl").stdout
    assert json.loads(run("status", "--json").stdout)["store"].endswith("caf?/new.db")
    assert run("backup", f"{LATIN}/copy.db").exit_code == 0
    assert "is not valid UTF-8" in run("settings", "--never", LATIN).stderr


def test_running_out_of_memory_is_one_line(monkeypatch):
    monkeypatch.setattr(tagrec, "open", lambda *_, **__: bytes(2**62))
    result = run("status")
    assert result.exit_code == 1
    assert re.fullmatch("Error: tagrec ran out of memory.*\n", result.output)
