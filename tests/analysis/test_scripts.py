import pytest
from hypothesis import given
from hypothesis import strategies as st

from tagrec.analysis.fields import Splitter
from tagrec.analysis.language import SCRIPTS
from tagrec.analysis.scripts import joined, spaced
from tagrec.analysis.settings import TextSettings, stop_words

# Two tagged titles, and a question that shares a word, but no whole run, with the first.
TITLES = {
    "thai": ("วิธีอบขนมปังที่บ้าน", "เที่ยวทะเลภูเก็ต", "ร้านขนมปังอร่อย"),
    "lao": ("ວິທີເຮັດອາຫານລາວ", "ທ່ອງທ່ຽວຫຼວງພະບາງ", "ຮ້ານອາຫານແຊບ"),
    "khmer": ("អាហារខ្មែរឆ្ងាញ់", "ដំណើរទៅសៀមរាប", "ហាងអាហារថ្មី"),
    "burmese": ("မြန်မာအစားအစာ", "ပုဂံခရီးစဉ်", "ကောင်းသောအစားအစာ"),
    "tibetan": ("བོད་ཀྱི་ཁ་ལག", "ལྷ་སར་འགྲོ་བ", "ཁ་ལག་ཞིམ་པོ"),
    "chinese": ("在家烤面包的方法", "去北京旅游", "好吃的面包"),
    "japanese": ("家で料理をする方法", "京都へ旅行する", "簡単な料理の本"),
}


@pytest.mark.parametrize("language", TITLES)
def test_a_shared_word_leads_to_its_tag(embedded, language):
    food, travel, asked = TITLES[language]
    posts = [(food, "food"), (travel, "travel"), (f"{travel} 2", "travel")]
    embedded.learn([{"title": title, "tags": [tag]} for title, tag in posts], fit=False)
    assert embedded.status()["language"] == language
    (best,) = embedded.suggest(asked, k=1, explain=True)
    assert best.tag == "food"
    assert len(best.reasons[0].path[0].source) > 1


@given(st.text("aZ.#\0 ，缓存数据库ไก่ガイド𠮷😀\ud800"))
def test_spacing_adds_only_spaces(text):
    assert spaced(text).replace(" ", "") == text.replace(" ", "")


@pytest.mark.parametrize(
    ("words", "text"),
    [("rye bread", "rye-bread"), ("java 设计 模式", "java-设计模式"), ("ཁ ལག", "ཁ་ལག")],
)
def test_words_are_joined_as_their_script_writes_them(words, text):
    assert joined(words.split(), "-") == text


@pytest.mark.parametrize("word", ["น้ำ", "ໝາກ"])
def test_a_word_is_spelt_as_it_is_typed(word):
    assert [each.spelling for each in Splitter(TextSettings()).words(word, 9)] == [word]


@pytest.mark.parametrize("language", SCRIPTS)
def test_english_amid_another_script_is_read_as_english(language):
    assert TextSettings(language).stems(["baking", "面包"]) == ["bake", "面包"]
    assert stop_words(language) > stop_words("english")
