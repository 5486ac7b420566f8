import json

import pytest
from click.testing import CliRunner
from hypothesis import given
from hypothesis import strategies as st

from tagrec.analysis import settings as preprocessing
from tagrec.analysis.fields import Splitter
from tagrec.analysis.language import LANGUAGES, commonest_words
from tagrec.analysis.settings import TextSettings, stop_words
from tagrec.analysis.terms import Analyser
from tagrec.cli import tagrec as cli
from tagrec.errors import InputError

TITLE = "The Go web is very interesting: C++ in 2024 for html5 cats"
POSTS = [
    {"id": "1", "title": "The rye loaves", "tags": ["bread"]},
    {"id": "2", "title": "The Go tour", "tags": ["go"]},
]


def words(text, **changes):
    split = Splitter(TextSettings(**{"stem": False} | changes)).words
    return " ".join(word.stem for word in split(text, 40))


@pytest.mark.parametrize(
    ("changes", "kept"),
    [
        ({}, "the go web is very interesting c++ in 2024 for html5 cats"),
        ({"drop_stop_words": True}, "go web interesting c++ 2024 html5 cats"),
        ({"min_length": 5}, "interesting html5"),
        ({"max_length": 2}, "go is in"),
        ({"characters": "alphanumeric"}, "the go web is very interesting in 2024 for html5 cats"),
        ({"characters": "alphabetic"}, "the go web is very interesting in for cats"),
        ({"parts_of_speech": ["jj", "NNS"]}, "interesting cats"),
        ({"stem": True, "min_length": 9}, "interest"),
    ],
)
def test_each_step_drops_just_its_words(changes, kept):
    assert words(TITLE, **changes) == kept


def test_the_noun_filter_gives_the_thesis_example():
    assert words("this research is very interesting", parts_of_speech=["NN"]) == "research"


def test_vowel_signs_are_alphabetic():
    assert words("हिन्दी 42", characters="alphabetic") == "हिन्दी"


@pytest.mark.parametrize("language", LANGUAGES)
def test_every_language_has_its_own_stop_words(language):
    common = commonest_words(language)
    assert len(stop_words(language).intersection(common)) >= len(common) / 3


def test_parts_of_speech_leave_other_languages_alone():
    assert (
        words("das brot ist gut", language="german", parts_of_speech=["JJ"]) == "das brot ist gut"
    )


def test_the_defaults_filter_nothing_and_store_nothing():
    assert TextSettings().word_filter() is None
    assert TextSettings().dumps() == "{}"


@pytest.mark.parametrize("tag", ["go", "the-office", "state of the art", "html5", "c++ tips"])
def test_a_tags_own_name_is_never_filtered(tag):
    strict = TextSettings(drop_stop_words=True, min_length=4, characters="alphabetic")
    assert Analyser(strict).tag_names[tag] == Analyser(TextSettings()).tag_names[tag]


@given(
    st.builds(
        TextSettings,
        language=st.sampled_from(LANGUAGES),
        stem=st.booleans(),
        drop_stop_words=st.booleans(),
        min_length=st.integers(1, 5),
        max_length=st.integers(5, 48),
        characters=st.sampled_from(preprocessing.CHARACTERS),
        parts_of_speech=st.lists(st.sampled_from(preprocessing.PARTS_OF_SPEECH), max_size=3),
    ),
    st.text(max_size=30),
)
def test_settings_survive_storage_and_only_ever_drop_words(settings, text):
    assert TextSettings.loads(settings.dumps()) == settings
    unfiltered = iter(Splitter(settings.unfiltered()).words(text, 1000))
    assert all(word in unfiltered for word in Splitter(settings).words(text, 1000))


@pytest.mark.parametrize(
    "changes",
    [
        {"language": "klingon"},
        {"stem": "no"},
        {"stemmer": "lovins"},
        {"drop_stop_words": 1},
        {"min_length": 0},
        {"min_length": "3"},
        {"max_length": 49},
        {"min_length": 6, "max_length": 5},
        {"characters": "emoji"},
        {"parts_of_speech": "NN"},
        {"parts_of_speech": ["noun"]},
    ],
)
def test_a_bad_setting_is_refused_and_changes_nothing(embedded, changes):
    before = embedded.state.settings
    with pytest.raises(InputError):
        embedded.use_text_settings(**changes)
    assert embedded.state.settings == before


def test_a_missing_tagger_names_its_extra(monkeypatch):
    monkeypatch.setattr(preprocessing, "find_spec", lambda name: None)
    with pytest.raises(InputError, match=r"tagrec\[pos\]"):
        TextSettings(parts_of_speech=["NN"])


@pytest.fixture
def settings(embedded):
    """Runs `tagrec settings` on a collection of two posts."""
    embedded.learn(POSTS)
    store = ["--store", embedded.store.address]
    return lambda *options: CliRunner().invoke(cli, ["settings", *store, *options])


def test_a_text_setting_recounts_and_a_reset_restores(embedded, settings):
    before = embedded.status()
    assert before["words"] == 5
    assert "drop-stop-words  yes" in settings("--drop-stop-words", "--min-length", "3").output
    assert embedded.status()["words"] == 3
    assert embedded.suggest("A tour", k=1)[0].tag == "go"
    settings("--reset-text")
    assert embedded.status() == before


def test_a_language_stays_set_until_it_is_auto(settings):
    assert "finnish\n" in settings("--language", "Finnish").output
    assert "only for English" in settings("--parts-of-speech", "NN").output
    assert "knows Finnish" in settings("--stemmer", "porter").output
    assert "english (auto)" in settings("--language", "auto").output
    assert "lancaster" in settings("--stemmer", "Lancaster").output
    assert "JJ, NN" in settings("--parts-of-speech", "nn, jj").output
    assert (
        json.loads(settings("--parts-of-speech", "any", "--json").output)["parts_of_speech"] == []
    )


def test_the_never_list_and_the_new_tags_switch(embedded, settings):
    shown = json.loads(settings("--never", "Bread", "--no-new-tags", "--json").output)
    assert (shown["never"], shown["new_tags"]) == (["bread"], False)
    assert embedded.setting("new_tags") is False
    assert "bread" not in [suggestion.tag for suggestion in embedded.suggest("rye", k=5)]
    settings("--allow", "BREAD")
    assert embedded.suggest("rye", k=1)[0].tag == "bread"


def test_a_refused_command_changes_no_setting(embedded, settings):
    before = embedded.state.settings
    result = settings("--never", "go", "--no-new-tags", "--min-length", "9", "--max-length", "3")
    assert result.exit_code == 1
    assert "minimum (9)" in result.output
    assert embedded.state.settings == before
