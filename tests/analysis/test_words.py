import re
import unicodedata
from itertools import pairwise

import pytest
import Stemmer
from hypothesis import given
from hypothesis import strategies as st

from tagrec import limits
from tagrec.analysis.clues import resource_of, split_url
from tagrec.analysis.fields import Splitter
from tagrec.analysis.language import LANGUAGES, SCRIPTS, detect_language
from tagrec.analysis.settings import TextSettings
from tagrec.analysis.tokens import tokens_of
from tagrec.analysis.words import (
    CAPITAL,
    ENDS_CLAUSE,
    HAS_DIGIT,
    INFLECTED,
    INNER_CAPITAL,
    LETTERS_SHIFT,
    LONG,
    SHORT,
)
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
        ("Python机器学习", ["python", "机器", "学习"]),
        ("分布式数据库的缓存", ["分布式", "数据库", "缓存"]),
        ("猫和狗", ["猫", "狗"]),
        ("グラフ系ライブラリを使った", ["グラフ", "系", "ライブラリ", "使った"]),
        ("ขนมปังและกาแฟ", ["ขนมปัง", "และ", "กาแฟ"]),
        ("ວິທີເຮັດ", ["ວິທີ", "ເຮັດ"]),
        ("របៀបធ្វើម្ហូបខ្មែរ", ["របៀប", "ធ្វើម្ហូប", "ខ្មែរ"]),
        ("မြန်မာအစားအစာ", ["မြန်မာ", "အစားအစာ"]),
        ("བོད་ཀྱི་ལོ་རྒྱུས།", ["བོད", "ཀྱི", "ལོ", "རྒྱུས"]),
        ("ꆈꌠꁱꂷ", ["ꆈ", "ꌠ", "ꁱ", "ꂷ"]),
        ("ＪＡＶＡ snake_case", ["java", "snake", "case"]),
        ("C#の.NETとＣ＋＋", ["c#", ".net", "c++"]),
        (unicodedata.normalize("NFD", "がガイド"), ["ガイド"]),
        ("I ❤️ Java™ \ud83d", ["i", "java"]),
        ("می\u200cخواهم", ["می\u200cخواهم"]),
        (f"a {'b' * 49} c", ["a", "c"]),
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
        ("english", ["Python"] * 60 + ["De novo assembly", "Los Angeles"]),
        ("german", ["Brot für Anfänger", "Die Kunst der Fuge", "The Who"]),
        ("finnish", ["Kivikausi ja pronssikausi", "Suomen museo"]),
        ("spanish", ["El arte de la guerra", "Recetas para el horno"]),
        ("french", ["Le pain et la farine", "Recettes pour les enfants"]),
        ("russian", ["Хлеб и вино"]),
        ("catalan", ["Receptes per als nens", "El pa amb tomàquet"]),
        ("estonian", ["Leib ja sai", "Kuidas küpsetada leiba"]),
        ("greek", ["Ψωμί και κρασί"]),
        ("hindi", ["रोटी कैसे बनाएं"]),
        ("polish", ["Jak się piecze chleb", "Przepis na chleb"]),
        ("turkish", ["Ekmek nasıl yapılır"]),
        ("chinese", ["Java 虚拟机", "How to use Redis 分布式缓存的设计与实现"]),
        ("japanese", ["Guide to npm npmとBowerの使い方、解説", "日本語入門", "パンの作り方"]),
        ("english", ["The meaning of 寿司 and how to eat it"]),
        ("korean", ["빵 만드는 방법"]),
        ("thai", ["ขนมปังและกาแฟ"]),
        ("lao", ["ວິທີເຮັດ"]),
        ("khmer", ["របៀបធ្វើម្ហូបខ្មែរ"]),
        ("burmese", ["မြန်မာအစားအစာ"]),
        ("tibetan", ["བོད་ཀྱི་ལོ་རྒྱུས།"]),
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


def test_every_snowball_language_is_offered():
    assert {*LANGUAGES} - {*SCRIPTS} == {*Stemmer.algorithms()} - {"porter", "dutch_porter"}


@pytest.mark.parametrize(
    ("stemmer", "stems"),
    [("snowball", "generous maximum"), ("porter", "gener maximum"), ("lancaster", "gen maxim")],
)
def test_english_has_the_three_stemmers_of_the_thesis(stemmer, stems):
    words = Splitter(TextSettings(stemmer=stemmer)).words("Generously maximum", 9)
    assert [word.stem for word in words] == stems.split()
    finnish = Splitter(TextSettings("finnish", stemmer=stemmer))
    assert finnish.words("talossa", 9)[0].stem == "talo"


def test_only_unseen_words_go_to_the_stemmer(monkeypatch):
    given = []
    monkeypatch.setattr(TextSettings, "stems", lambda self, words: given.append(words) or words)
    splitter = Splitter(TextSettings())
    splitter.field(["Rye rye bread", "RYE"], 9)
    splitter.field(["bread, oats"], 9)
    assert given == [["rye", "bread"], ["oats"]]


def test_a_words_shape_says_how_it_was_written():
    words = ENGLISH.words("Élan, jQuery html5 a-b (interesting)", 9)
    assert [word.shape >> LETTERS_SHIFT for word in words] == [4, 6, 5, 1, 1, 11]
    assert [word.shape & 255 for word in words] == [
        CAPITAL | ENDS_CLAUSE,
        INNER_CAPITAL,
        HAS_DIGIT,
        SHORT,
        SHORT,
        LONG | INFLECTED | ENDS_CLAUSE,
    ]


@given(st.lists(st.text("aZ9éꆈ𝐀 \n.+#_/-\0", max_size=60), max_size=4), st.integers(1, 30))
def test_the_kernel_finds_what_its_grammar_says(texts, limit):
    letter = "[aZé𝐀]"
    run = "[aZé𝐀9]"
    token = rf"ꆈ|(?:(?<![aZé𝐀9./_+#])\.(?={letter}{{2}}))?{run}+(?:\+\+|[+#](?!{run}))?"
    expected = [
        [found for found in re.findall(token, text) if len(found) <= limits.WORD_LENGTH][:limit]
        for text in texts
    ]
    distinct, places, _, offsets = tokens_of(texts, limit)
    tokens = [distinct.split("\0")[place] for place in places]
    assert [tokens[start:end] for start, end in pairwise(offsets)] == expected
