import json

import pytest
from click.testing import CliRunner

from tagrec.cli import tagrec

POSTS = [
    {"id": "1", "title": "A rye sourdough", "tags": ["bread", "sourdough"]},
    {"id": "2", "title": "Sourdough for beginners", "tags": ["bread", "sourdough"]},
    {"id": "3", "title": "Sorting in C++", "tags": ["c++"]},
    {"id": "4", "title": "Not read yet", "tags": []},
]


def run(*arguments, code=0, **options):
    result = CliRunner().invoke(tagrec, [*map(str, arguments)], catch_exceptions=False, **options)
    assert result.exit_code == code, result.output
    return result


@pytest.fixture
def posts_file(tmp_path):
    file = tmp_path / "posts.jsonl"
    file.write_text("\n".join(map(json.dumps, POSTS)))
    return file


def test_the_main_job_on_each_store(address, posts_file, monkeypatch):
    monkeypatch.setenv("TAGREC_STORE", address)
    assert "4 posts, 3 of them tagged: 4 added" in run("learn", posts_file).stdout
    assert (
        "0 added, 0 replaced, 4 unchanged" in run("learn", "-", input=posts_file.read_text()).stdout
    )
    explained = run("suggest", "Spelt", "sourdough", "--explain").stdout
    assert "2 of 2 posts with “sourdough” in the title have this tag" in explained
    assert "like: Sourdough for beginners" in explained
    assert [*map(json.loads, run("export").stdout.splitlines())] == POSTS
    assert run("forget", "3").stdout == "Forgot 1 post.\n"
    status = json.loads(run("status", "--json").stdout)
    assert (status["posts"], status["tags"], status["words"]) == (3, 2, 5)


@pytest.mark.parametrize(
    "verb",
    [
        "export -o kept",
        "check",
        "backup new",
        "forget 1",
        "suggest rye",
        "tags history",
        "evaluate",
    ],
)
def test_a_mistyped_store_is_not_taken_for_an_empty_one(verb, tmp_path, monkeypatch):
    (folder := tmp_path / "here").mkdir()
    monkeypatch.chdir(folder)
    (folder / "kept").write_text("an earlier export")
    assert "the store typo.db" in run(*verb.split(), "--store", "typo.db", code=1).stderr
    assert "the store typo.db" in run("copy", "typo.db", "new", code=1).stderr
    assert {file.name: file.read_text() for file in folder.iterdir()} == {
        "kept": "an earlier export"
    }


def test_a_batch_gives_a_line_for_each_post(posts_file):
    run("learn", posts_file)
    lines = run("suggest", "--batch", posts_file, "-k", 1, "--json").stdout.splitlines()
    answers = [*map(json.loads, lines)]
    assert [answer["id"] for answer in answers] == ["1", "2", "3", "4"]
    assert [len(answer["suggestions"]) for answer in answers] == [1] * 4
    single = json.loads(run("suggest", "C++", "--json").stdout)
    assert (single.keys(), single["suggestions"][0]["tag"]) == (answers[0].keys(), "c++")


def test_a_document_is_read(posts_file, tmp_path):
    run("learn", posts_file)
    (tmp_path / "page.html").write_text("<title>Templates in C++</title><p>Sorting them.")
    assert run("suggest", "--file", tmp_path / "page.html").stdout.startswith("c++")


def test_the_demo_leaves_the_store_alone():
    assert (
        run("suggest", "--demo", "A rye sourdough for beginners", "-k", 3).stdout.count("\n") == 3
    )
    assert json.loads(run("status", "--json").stdout)["posts"] == 0


def test_a_title_cannot_steer_the_terminal():
    run("learn", "-", input=json.dumps({"title": "Rye \x1b]0;owned\x07", "tags": ["a\x1b[2J"]}))
    assert not {"\x07", "\x1b"} & {*run("suggest", "rye", "--explain").stdout}


@pytest.mark.parametrize(
    ("arguments", "advice"),
    [
        (["suggest", "rye"], "Run `tagrec learn FILE`"),
        (["suggest", "rye", "--method", "oracle"], "`tagrec methods` lists them"),
        (["learn", "absent.html"], "Check the path"),
        (["forget", "absent"], "nothing was forgotten"),
        (["status", "--store", "http://localhost:7474"], "neo4j://"),
    ],
)
def test_an_error_is_one_line_of_advice(arguments, advice):
    run("status")  # makes the store
    (line,) = run(*arguments, code=1).stderr.splitlines()
    assert advice in line


def test_methods_are_listed():
    listed = json.loads(run("methods", "--json").stdout)
    assert {"ranker", "harenslak", "lipczak-content"} <= {method["name"] for method in listed}
    assert all(method["summary"] for method in listed)


@pytest.mark.parametrize("verb", tagrec.list_commands(None))
def test_every_help_has_an_example(verb):
    assert f"  tagrec {verb}" in run(verb, "--help").stdout.partition("Example")[2]
