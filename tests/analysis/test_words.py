import unicodedata
from itertools import chain, product
from string import ascii_lowercase

import nltk
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tagrec import limits
from tagrec.analysis.clues import resource_of, split_url
from tagrec.analysis.language import LANGUAGES, detect_language
from tagrec.analysis.settings import TextSettings
from tagrec.analysis.words import Splitter
from tagrec.post import Post

ENGLISH = Splitter(TextSettings())


def spellings(text):
    return [word.spelling for word in ENGLISH.words(text, 100)]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("C, C++ and C#.", ["c", "c++", "and", "c#"]),
        ("Why .NET? (ASP.NET too)", ["why", ".net", "asp", "net", "too"]),
        ("Wait...what", ["wait", "what"]),
        ("Crème brûlée", ["crème", "brûlée"]),
        (unicodedata.normalize("NFD", "Crème brûlée"), ["crème", "brûlée"]),
        ("हिन्दी भाषा", ["हिन्दी", "भाषा"]),
        ("Python机器学习", ["python", "机", "器", "学", "习"]),
        ("ＪＡＶＡ snake_case", ["java", "snake", "case"]),
        ("R or Go for AI", ["r", "or", "go", "for", "ai"]),
    ],
)
def test_words_survive(text, words):
    assert spellings(text) == words


def test_stems_follow_the_language():
    finnish = Splitter(TextSettings("finnish"))
    assert {word.stem for word in finnish.words("talossa talosta", 9)} == {"talo"}
    assert {word.stem for word in ENGLISH.words("baking baked Bakes", 9)} == {"bake"}


@given(st.text(), st.integers(1, 5))
def test_any_text_gives_a_bounded_number_of_short_words(text, limit):
    words = ENGLISH.words(text + " a" * 9 + "b" * 999, limit)
    assert len(words) <= limit
    assert all(word.stem and len(word.spelling) <= 3 * limits.WORD_LENGTH for word in words)


@pytest.mark.parametrize(
    ("language", "titles"),
    [
        ("english", ["Python", "Rust"]),
        ("english", ["How to bake", "The art of rye", "Die Hard"]),
        ("german", ["Brot für Anfänger", "Die Kunst der Fuge", "The Who"]),
        ("finnish", ["Kivikausi ja pronssikausi", "Suomen museo"]),
        ("spanish", ["El arte de la guerra", "Recetas para el horno"]),
        ("french", ["Le pain et la farine", "Recettes pour les enfants"]),
        ("russian", ["Хлеб и вино"]),
    ],
)
def test_the_language_is_found(language, titles):
    assert detect_language(Post(title=title) for title in titles) == language


def test_a_site_has_no_password_scheme_or_www():
    assert split_url("HTTPS://ann:secret@WWW.Bakery.example/Rye?x=1") == (
        "bakery.example",
        "/Rye?x=1",
    )
    assert resource_of(Post(url="http://bakery.example/rye/")) == "bakery.example/rye"


def test_the_shortcut_past_the_stemmer_changes_no_stem():
    stemmer = nltk.stem.snowball.EnglishStemmer()
    suffixes = [each for name, each in vars(type(stemmer)).items() if name.endswith("_suffixes")]
    assert len(suffixes) >= 6
    endings = {*chain(*suffixes), *map("".join, product(ascii_lowercase, repeat=2))}
    words = [start + ending for start in ("sk", "yay", "generaliz") for ending in endings]
    words = [word for word in words if word.isalpha()]
    assert [ENGLISH.stems[word] for word in words] == [*map(stemmer.stem, words)]


@pytest.mark.parametrize("language", LANGUAGES)
def test_the_private_copy_of_nltk_stems_as_nltk_does(language):
    words = ["running", "häusern", "talossa", "книгами", "الكتاب", "canciones", "bøkerne"]
    ours = Splitter(TextSettings(language))
    assert [ours.stems[word] for word in words] == [
        *map(nltk.SnowballStemmer(language).stem, words)
    ]
