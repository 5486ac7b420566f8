"""Several collections in one store, from the command line."""

import json

import click
import pytest
from click.testing import CliRunner

import tagrec
from tagrec.cli import tagrec as command_line
from tagrec.errors import NotFoundError

POSTS = {
    "default": [{"id": "1", "title": "Rye bread", "tags": ["baking"]}],
    "birds": [
        {"id": "1", "title": "Bread for ducks", "tags": ["ducks"]},
        {"id": "2", "title": "A heron", "tags": ["herons"]},
    ],
}


def run(*arguments):
    return CliRunner().invoke(command_line, [*map(str, arguments)])


def contents(store=None):
    with tagrec.open(store, collection="default") as opened:
        names = [*opened.collections]
    found = {}
    for name in names:
        with tagrec.open(store, collection=name) as opened:
            found[name] = [post.to_json() for post in opened.posts()], opened.never_suggest()
    return found


@pytest.fixture(autouse=True)
def filled(_never_the_users_own_store_or_token):
    for name, posts in POSTS.items():
        with tagrec.open(collection=name) as opened:
            opened.learn(posts, fit=False)
    assert run("settings", "--never", "toread", "--collection", "no-posts").exit_code == 0
    return contents()


def test_the_option_wins_over_the_variable_which_wins_over_the_default(monkeypatch):
    def best(*options):
        return run("suggest", "bread for ducks", "-k", 1, *options).stdout.split()[0]

    assert (best(), best("--collection", "birds")) == ("baking", "ducks")
    monkeypatch.setenv("TAGREC_COLLECTION", "birds")
    assert (best(), best("--collection", "default")) == ("ducks", "baking")
    with tagrec.open() as opened:
        assert opened.status()["collection"] == "birds"


def test_every_verb_that_opens_a_store_takes_a_collection():
    def verbs(group):
        for name in group.list_commands(None):
            yield name, (verb := group.get_command(None, name))
            if isinstance(verb, click.Group) and name != "collections":
                yield from verbs(verb)

    options = {name: {o for p in verb.params for o in p.opts} for name, verb in verbs(command_line)}
    lacking = [
        name for name, own in options.items() if "--store" in own and "--collection" not in own
    ]
    assert lacking == ["collections"]


@pytest.mark.parametrize(
    "verb",
    ["suggest bread", "status", "settings", "export", "forget 1", "sources", "learn --undo",
     "tags merge ducks --into birds", "check", "backup copy.db", "evaluate",
     "apply . --undo", "serve --port 0", "token", "collections remove"],
)  # fmt: skip
def test_a_mistyped_name_is_an_error_and_makes_nothing(verb, filled, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    option = [] if verb == "collections remove" else ["--collection"]
    result = run(*verb.split(), *option, "brids")
    assert result.exit_code == 1, result.output
    assert "no collection 'brids'" in result.stderr
    assert "Did you mean 'birds'?" in result.stderr
    assert contents() == filled


def test_the_library_names_a_mistyped_collection_too():
    with tagrec.open(collection="brids") as opened, pytest.raises(NotFoundError, match="'birds'"):
        opened.suggest("bread")


def test_collections_are_listed_and_removed(filled):
    assert run("collections").stdout == "birds     2 posts\ndefault   1 post\nno-posts  0 posts\n"
    assert "birds and its 2 posts" in run("collections", "remove", "birds").stdout
    listed = json.loads(run("collections", "--json").stdout)
    assert listed == [{"name": "default", "posts": 1}, {"name": "no-posts", "posts": 0}]
    assert contents() == {name: filled[name] for name in ("default", "no-posts")}


def test_a_backup_and_its_copy_lose_no_collection(filled, tmp_path, monkeypatch):
    monkeypatch.setenv("TAGREC_COLLECTION", "birds")
    backup, restored = tmp_path / "backup.db", tmp_path / "restored.db"
    assert "Saved 3 posts of 3 collections" in run("backup", backup).stdout
    assert "Copied 3 posts of 3 collections" in run("copy", backup, restored).stdout
    assert contents(backup) == contents(restored) == filled
    assert "3 posts of 3 collections" in run("check", "--store", restored).stdout
    assert "already has posts" in run("copy", backup, restored).stderr


def test_one_collection_is_copied_under_another_name(filled, tmp_path):
    store, alone = tmp_path / "default.db", tmp_path / "alone.db"
    assert "Give --collection" in run("copy", store, alone, "--as", "fowl").stderr
    assert run("copy", store, alone, "--collection", "birds", "--as", "default").exit_code == 0
    assert contents(alone) == {"default": filled["birds"]}
    assert run("copy", alone, store, "--as", "fowl").exit_code == 0
    assert contents() == filled | {"fowl": filled["birds"]}


def test_a_copy_with_one_conflict_changes_nothing(tmp_path):
    target = tmp_path / "target.db"
    with tagrec.open(target) as opened:
        opened.learn([{"title": "Mine", "tags": ["mine"]}], fit=False)
    before = contents(target)
    assert "already has posts" in run("copy", tmp_path / "default.db", target).stderr
    assert contents(target) == before


def test_a_copy_that_stopped_between_collections_is_finished(filled, tmp_path):
    store, target = tmp_path / "default.db", tmp_path / "target.db"
    run("copy", store, target, "--collection", "birds")
    assert run("copy", store, target).exit_code == 0
    assert contents(target) == filled


def test_each_collection_has_its_own_history_of_applied_tags(tmp_path):
    (notes := tmp_path / "notes").mkdir()
    (note := notes / "crumbs.md").write_text(text := "# Bread for ducks\n")
    written = run("apply", notes, "--write", "--confidence", 0, "--collection", "birds")
    assert "ducks]" in note.read_text() or "- ducks" in note.read_text(), written.output
    run("apply", notes, "--undo")
    assert note.read_text() != text
    run("apply", notes, "--undo", "--collection", "birds")
    assert note.read_text() == text
