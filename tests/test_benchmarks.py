import sys
from xml.etree import ElementTree

import pytest

from benchmarks import changes, corpora, growth_files, plot, report
from benchmarks.runner import Runner
from tagrec import formats


def figures(f1, learn_s, batch_ms):
    return {"f1": f1, "learn_s": learn_s, "batch_ms": batch_ms}


RESULTS = {
    "small": {
        "tagrec": figures(0.5, 1, 0.1),
        "annif": figures(0.4, 2, 2),
        "omikuji": figures(0.25, 1, 0.1),
    },
    "large": {
        "tagrec": figures(0.4, 2, 0.1),
        "annif": figures(0.4, 16, 8),
        "omikuji": figures(0.5, 18, 0.2),
    },
    "huge": {
        "tagrec": figures(0.3, 4, 0.1),
        "annif": {"learn_s_at_least": 170, "problem": "stopped after 180 s"},
        "omikuji": figures(0.1, 12, 0.4),
    },
}


def test_f1_is_the_harmonic_mean_of_mean_precision_and_mean_recall():
    posts = [{"tags": ["Café", "c++"]}, {"tags": ["x", "X", " "]}]
    answers = [["cafe\u0301", "CAFÉ", "c", "d", "e", "C++"], ["1", "2", "3", "4", "5", "x"]]
    precision, recall = (2 / 5 + 0) / 2, (1 + 0) / 2
    expected = 2 * precision * recall / (precision + recall)
    assert corpora.f1_at_5(posts, answers) == pytest.approx(expected)


def test_short_answers_earn_no_precision():
    assert corpora.f1_at_5([{"tags": ["a"]}], [["a"]]) == pytest.approx(1 / 3)
    assert corpora.f1_at_5([{"tags": ["a"]}], [[]]) == 0


def test_a_missing_answer_is_an_error():
    with pytest.raises(ValueError, match="shorter"):
        corpora.f1_at_5([{"tags": ["a"]}, {"tags": ["b"]}], [["a"]])


def test_questions_hide_the_tags():
    post = {"title": "Rye", "tags": ["bread"], "uris": ["http://tags.example/bread"]}
    assert corpora.questions([post]) == [{"title": "Rye"}]


def test_the_table_gives_ratios_their_means_and_the_worst():
    lines = report.markdown(RESULTS).splitlines()
    header = "F1@5: best peer | Batch: Omikuji | Batch: Annif | Learning: Omikuji | Learning: Annif"
    start = lines.index(f"| Corpus | {header} |")
    assert lines[start + 2 : start + 7] == [
        "| small | 1.25x | 1.00x | 20.0x | 1.00x | 2.00x |",
        "| large | 0.800x | 2.00x | 80.0x | 9.00x | 8.00x |",
        "| huge | – | 4.00x | – | 3.00x | > 42.5x |",
        "| **Geometric mean** | **1.00x** | **2.00x** | **40.0x** | **3.00x** | **4.00x** |",
        "| Worst | 0.800x | 1.00x | 20.0x | 1.00x | 2.00x |",
    ]
    assert "| huge | 4.00 | > 170 | 12.0 |" in lines
    assert "- Annif on huge: stopped after 180 s." in lines


def test_a_corpus_that_a_peer_sat_out_does_not_count_against_the_best_peer():
    without_annif = {"tagrec": figures(0.9, 1, 1), "omikuji": figures(0.1, 1, 1)}
    tables = report.markdown(RESULTS | {"other": without_annif})
    assert "| other | (9.00x) |" in tables
    assert "| **Geometric mean** | **1.00x** |" in tables


def test_the_plot_averages_only_what_every_system_finished(tmp_path):
    plot.draw(RESULTS, tmp_path / "plot.svg")
    text = "".join(ElementTree.parse(tmp_path / "plot.svg").getroot().itertext())
    assert "corpora averaged: 2" in text
    assert [text.count(name) for name in ("tagrec", "Annif", "fastText")] == [2, 2, 0]


@pytest.mark.parametrize(("timeout", "problem"), [(0.001, "stopped after"), (60, "failed with")])
def test_a_time_out_or_a_crash_is_reported(tmp_path, timeout, problem):
    runner = Runner(tmp_path, tmp_path, sys.executable, timeout, sample=1)
    assert runner.measure("annif", "no-such-corpus")["problem"].startswith(problem)


def test_a_change_is_told_from_noise():
    before = [(0.2, 0.5), (0.4, 1.0), (0, 0)] * 100
    lost, shuffled = [(0, 0), (0.4, 1.0), (0, 0)] * 100, before[1:] + before[:1]
    ratios = [
        changes.resampled_f1(each) / changes.resampled_f1(before) for each in (lost, shuffled)
    ]
    assert [each[0] for each in ratios] == pytest.approx([2 / 3, 1])
    assert ratios[0].max() < 1 and ratios[1].min() < 1 < ratios[1].max()


@pytest.mark.parametrize("name", formats.names())
def test_growth_is_measured_on_a_sound_file_of_every_format(tmp_path, name):
    reading = formats.read(growth_files.write(name, tmp_path, 12))
    assert (reading.format, len(reading.posts)) == (name, 12)
