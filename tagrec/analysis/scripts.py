"""Scripts that are written without spaces: where their words end, and how to put them together."""

import re
from collections.abc import Iterable
from functools import cache

HAN = "\u3005\u3007\u3400-\u4dbf\u4e00-\u9fff\uf900-\ufaff\U00020000-\U0003ffff"
KATAKANA = "\u30a1-\u30fa\u30fc-\u30ff\uff66-\uff9f"
HIRAGANA = "\u3041-\u309f"
KANA = HIRAGANA + KATAKANA
THAI, LAO, KHMER, MYANMAR = "\u0e01-\u0e7f", "\u0e81-\u0eff", "\u1780-\u17ff", "\u1000-\u109f"
TIBETAN = "\u0f40-\u0fbc"
_WITH_DICTIONARY = HAN + KANA + THAI + LAO + KHMER + MYANMAR
# Yi, Tai Le, New Tai Lue, Buginese, Tai Tham, Balinese, Javanese and Tai Viet.
WITHOUT_DICTIONARY = (
    "\ua000-\ua48c\u1950-\u19df\u1a00-\u1aaf\u1b00-\u1b7f\ua980-\ua9df\uaa80-\uaadf"
)
_SYLLABLE_MARK = "\u0f0b"  # Tibetan's, which splits it as any punctuation would

_PARTICLES = "的了之与與和或及是在把被从從也都就而很不这這那我你他她它吗嗎呢吧のをにはがとでもやへ"
_SUFFIXES = "库庫机機器式性化码碼者员員家学學法型率度量值表图圖类類集池栈棧链鏈端层層版论論"
_LONE = rf"[{HAN}{HIRAGANA}](?!\w)"
# What the dictionary does not know, it cuts into single characters. These rules mend that, in
# order. A comma takes the place of what is dropped, so that no new tag is made across it.
_MENDS = (
    (rf" [{_PARTICLES}](?!\w)", ","),
    (rf" ({_LONE}) ({_LONE})(?: ({_LONE})(?! {_LONE}))?", r" \1\2\3"),  # 缓 存 is "cache"
    (rf"(?<=[{HAN}]{{2}}) (?=[{_SUFFIXES}](?!\w))", ""),  # 数据 库 is "database"
    (rf"(?<=[{KATAKANA}]) (?=[{KATAKANA}](?!\w))", ""),
    (rf" [{HIRAGANA}](?!\w)", ","),
)
# NFKC takes these letters of Thai and Lao apart, though nobody types them so.
_LIGATURES = {"\u0e4d\u0e32": "ำ", "\u0ecd\u0eb2": "ຳ", "ຫນ": "ໜ", "ຫມ": "ໝ"}

# Compiled on first use, since such wide ranges take milliseconds.
_pattern = cache(re.compile)


def spaced(text: str) -> str:
    """The text with a space around each word that ICU's dictionaries find in these scripts."""
    if text.isascii() or len(parts := _pattern(f"([{_WITH_DICTIONARY}]+)").split(text)) == 1:
        return text
    from icu4py.breakers import WordBreaker

    # Making a breaker costs more than using it, so all runs go through one.
    words = " ".join(WordBreaker("\0".join(["", *parts[1::2]]), ""))
    for pattern, mended in _MENDS:
        words = _pattern(pattern).sub(mended, words)
    parts[1::2] = map(str.rstrip, words.split("\0")[1:])
    # Punctuation stays close to the word before it, to show that a clause ends there.
    parts[2::2] = [f" {part}" if _pattern(r"\.?\w").match(part) else part for part in parts[2::2]]
    return "".join(parts)


def with_ligatures(normalised: str) -> str:
    for letters, ligature in _LIGATURES.items():
        normalised = normalised.replace(letters, ligature)
    return normalised


def is_unspaced(character: str) -> bool:
    wanted = f"[{_WITH_DICTIONARY}{WITHOUT_DICTIONARY}]"
    return not character.isascii() and bool(_pattern(wanted).match(character))


def han_characters(word: str) -> list[str]:
    """Each has a meaning of its own, as a piece of a word in Latin letters may."""
    return [] if word.isascii() else _pattern(f"[{HAN}]").findall(word)


def joined(words: Iterable[str], separator: str = " ") -> str:
    """Words as their script writes them in a row, with this separator where it has spaces."""
    text = ""
    for word in words:
        if not text or (is_unspaced(text[-1]) and is_unspaced(word[0])):
            text += word
        else:
            is_tibetan = not word.isascii() and _pattern(f"[{TIBETAN}]{{2}}").match(text[-1] + word)
            text += (_SYLLABLE_MARK if is_tibetan else separator) + word
    return text
