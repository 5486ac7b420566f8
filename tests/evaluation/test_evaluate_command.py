import csv
import gzip
import io
import json
import signal
import tempfile
from base64 import b64decode
from pathlib import Path

import pytest
from click.testing import CliRunner
from lxml import etree, html

from benchmarks import all_methods
from tagrec import Post
from tagrec.cli import tagrec as cli
from tagrec.evaluation import Trial, report_html
from tagrec.evaluation.challenge import result_file
from tagrec.evaluation.comparison import compare

POSTS = [
    {"id": f"p{n}", "title": f"{word} {n}", "tags": tags}
    for n, (word, tags) in enumerate([("rye", ["bread"]), ("spelt", ["bread", "grain"])] * 15)
]


def lines(posts):
    return "".join(f"{json.dumps(post)}\n" for post in posts)


@pytest.fixture(autouse=True)
def _files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("posts.jsonl").write_text(lines(POSTS))
    Path("test.jsonl").write_text(lines(POSTS[:4]))
    Path("untagged.jsonl").write_text(lines([{"id": "q", "title": "spelt"}]))
    Path("empty.jsonl").write_text("")


def evaluate(options):
    return CliRunner().invoke(cli, ["evaluate", *options.split()])


def test_with_no_options_it_answers_in_words_and_leaves_the_file_alone():
    CliRunner().invoke(cli, ["learn", "posts.jsonl"])
    before = Path("default.db").read_bytes()
    assert "The first suggestion is right 100% of the time" in evaluate("-o check.html").output
    assert json.loads(evaluate("--json").stdout)["tested"] == 6
    assert evaluate("--split replay").exit_code == 0
    assert Path("default.db").read_bytes() == before
    assert "<code>tagrec apply" in Path("check.html").read_text()


@pytest.mark.parametrize(
    ("options", "tested", "said"),
    [
        ("--folds 3", 30, "3 random folds of 30"),
        ("--split time", 6, "Learnt 24 posts and tested the last"),
        ("--split random --test-share 0.5 --seed 3", 15, "at random"),
        ("--step 2", 6, "2 at a time"),
        ("--test test.jsonl", 4, "Left out 4 posts"),
        ("--post-core 16", 6, "Post-core 16 kept 30"),
    ],
)
def test_each_protocol(options, tested, said):
    result = json.loads(evaluate(f"posts.jsonl -m popular -k 1 --json {options}").stdout)
    assert result["tested"] == tested
    assert said in result["summary"][0]
    assert result["accuracy"][0]["p1"] == {"value": 1, "low": 1, "high": 1}
    assert len(result["f1_by_k"]) == 20


def test_every_output_holds_the_same_figure():
    shown = evaluate("posts.jsonl --folds 2 -m popular -k 2 -o r.json -o r.csv -o r.HTML").stdout
    f1 = pytest.approx(6 / 7)  # precision 3/4, recall 1
    assert json.loads(Path("r.json").read_text())["accuracy"][0]["f1"]["value"] == f1
    first = next(csv.DictReader(Path("r.csv").read_text("utf-8-sig").splitlines()))
    assert [*first.values()][:3] == ["accuracy", "popular", "f1"]
    assert float(first["value"]) == f1
    assert "0.857 (" in shown
    report = html.fromstring(Path("r.HTML").read_bytes())
    assert report.xpath("//td/text()")[0] == "0.857"
    assert len(report.xpath("//img")) == 4
    assert all(link.startswith(("data:", "#")) for link in report.xpath("//@src | //@href"))


def test_text_stays_text_in_a_spreadsheet_a_page_and_a_plot():
    name = "=1+1 <b>$x_$</b>"
    report = compare([Trial(name, [Post(tags=("a",))], [["a"]])], "<script>`<i>`")
    cells = {cell for row in csv.reader(io.StringIO(report.to_csv())) for cell in row}
    assert f"'{name}" in cells
    assert name not in cells
    document = html.fromstring(report_html.to_html(report))
    assert not document.xpath("//b | //i | //script")
    plot = etree.fromstring(b64decode(document.xpath("//img/@src")[0].partition(",")[2]))
    assert name in plot.itertext()


def test_the_challenges_result_file():
    answer = ["Web Design", "webdesign", "++", *"abcde"]
    trial = Trial("m", [Post("ecml:17"), Post("ecml:18")], [answer, []])
    assert result_file(trial) == "17\tWebDesign a b c d\n18\t\n"


def test_an_untagged_test_file_gives_only_a_result_file():
    assert evaluate("posts.jsonl --test untagged.jsonl -m popular --result-file r").exit_code == 0
    assert Path("r").read_text() == "q\tbread grain\n"


@pytest.mark.parametrize(
    ("options", "said"),
    [
        ("--test untagged.jsonl", "No test post has tags"),
        ("--test empty.jsonl", "empty"),
        ("--test posts.jsonl", "No tagged post is left"),
        ("--test missing.jsonl", "Check the path"),
        ("--folds 31", "from 2 to 30 folds"),
        ("--folds 3 --split time", "does not go with"),
        ("--post-core 31", "lower level"),
        ("-m nonsense", "tagrec methods"),
        ("-m popular -m tfidf --result-file r", "one method"),
        ("--result-file posts.jsonl", "cannot be saved over"),
        ("--result-file default.db", "cannot be saved over"),
        ("-o report.pdf", ".html, .json or .csv"),
        ("-o nowhere/report.csv", "no folder"),
        ("--json --csv", "either"),
    ],
)
def test_bad_options_get_a_clear_error(options, said):
    Path("default.db").touch()
    result = evaluate(f"posts.jsonl {options}")
    assert isinstance(result.exception, SystemExit)
    assert said in result.stderr
    assert Path("posts.jsonl").read_text() == lines(POSTS)


def test_termination_removes_the_copy_of_the_posts(monkeypatch):
    (scratch := Path("scratch").absolute()).mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(scratch))

    def terminate(*arguments):
        assert any(scratch.iterdir())
        signal.getsignal(signal.SIGTERM)(signal.SIGTERM, None)

    monkeypatch.setattr("tagrec.evaluation.trial.prepare", terminate)
    assert evaluate("posts.jsonl --folds 2").exit_code == 143
    assert not any(scratch.iterdir())
    assert signal.getsignal(signal.SIGTERM) is signal.SIG_DFL


def test_a_missing_matplotlib_names_its_extra(monkeypatch):
    monkeypatch.setattr(report_html, "find_spec", lambda name: None)
    assert "tagrec[report]" in evaluate("posts.jsonl -o report.html").stderr


def test_the_benchmark_writes_its_table_and_marks_samples(monkeypatch):
    monkeypatch.setattr(all_methods, "BATCH", 2)
    for part, posts in {"train": POSTS, "test": POSTS[1::2]}.items():
        Path(f"tiny.{part}.jsonl.gz").write_bytes(gzip.compress(lines(posts).encode()))
    Path("page.md").write_text(f"before\n{all_methods.START}\nstale\n{all_methods.END}\nafter\n")
    options = ["--method", "popular", "--seconds", "0", "--results", "r.json", "--page", "page.md"]
    assert CliRunner().invoke(all_methods.main, [".", *options]).exit_code == 0
    written = Path("page.md").read_text()
    assert "| `popular` | 0.571\\* | 0.571 |" in written  # precision 2/5, recall 1
    assert (written[:7], written[-6:], "stale" in written) == ("before\n", "after\n", False)
