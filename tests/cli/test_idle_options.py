import pytest
from click.testing import CliRunner

from tagrec.cli import tagrec


@pytest.mark.parametrize(
    ("command", "option"),
    [
        ("suggest rye --encoding cp1252", "--encoding"),
        ("suggest --file posts.csv --url https://example.org --fetch", "--fetch"),
        ("suggest rye --demo --store mine.db", "--store"),
        ("learn --undo --bring-back", "--bring-back"),
        ("serve --format csv", "--format"),
        ("evaluate --folders-as-tags", "--folders-as-tags"),
        ("evaluate posts.csv --collection other", "--collection"),
        ("study statistics --fetch", "--fetch"),
        ("study density --max-pages 5", "--max-pages"),
        ("study density -m tfidf", "--method"),
        ("apply posts.csv --undo -k 2", "-k"),
        ("apply posts.csv --merges --confidence 0.5", "--confidence"),
        ("apply posts.csv --review --only a", "--only"),
        ("apply posts.csv --user me", "--user"),
        ("apply linkding --tag-separator ;", "--tag-separator"),
    ],
)
def test_an_option_that_would_do_nothing_is_refused(command, option, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "posts.csv").write_text("title,tags\nRye,bread\n")
    result = CliRunner().invoke(tagrec, command.split())
    assert result.exit_code == 2
    assert f"Error: {option} " in result.stderr
