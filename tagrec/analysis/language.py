"""The languages that tagrec knows, and finding which one a collection is in."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable

from tagrec.analysis import scripts
from tagrec.post import Post

# Each language's ISO 639-1 code, then its commonest words, less those that are also common in
# English titles. Of two languages that tie, the earlier wins.
_TABLE = {
    "english": "en the of and to for with how is what on from your",
    "arabic": "ar في من على إلى عن مع",
    "danish": "da og af til på ikke hvordan med det hvad sådan",
    "dutch": "nl het een van voor met en hoe naar zijn niet",
    "finnish": "fi ja sekä eli ei että miten kuinka mikä ovat suomen",
    "french": "fr le la les des du et pour une dans avec sur au de",
    "german": "de der die das und für mit von ein eine wie zur im ist",
    "hungarian": "hu és az egy hogy nem hogyan vagy meg",
    "italian": "it il di della che per con come gli una delle nel è la",
    "norwegian": "no og av til på ikke hvordan med det hva slik",
    "portuguese": "pt da dos das em uma com como não para são de que",
    "romanian": "ro și şi în pentru cu din cum sunt de la",
    "russian": "ru и в на с как для не по что",
    "spanish": "es el los las del y para con una cómo por de la en que",
    "swedish": "sv och av för att på inte hur med det från",
    "armenian": "hy և եւ է են համար հետ ինչպես մասին",
    "basque": "eu eta bat nola dira ere zer baina buruz",
    "catalan": "ca els amb als dels és què per les una el del de la en que",
    "czech": "cs jak pro při nebo jsou není který které že ve na",
    "esperanto": "eo kaj estas kiel kun pri ĉu kio",
    "estonian": "et ja ei ning kuidas või kui mis kas eesti",
    "greek": "el και το του της των για με στην στο πώς",
    "hindi": "hi और के का की में है से कैसे लिए",
    "indonesian": "id dan yang untuk dengan dari cara ini tidak pada di",
    "irish": "ga agus conas ag atá bhfuil chun faoi níl",
    "lithuanian": "lt ir kaip į yra iš apie ką dėl",
    "nepali": "ne र छ को मा पनि लागि कसरी छन् गर्ने",
    "persian": "fa در به از که برای را با است چگونه",
    "polish": "pl jak się dla nie jest oraz czy przez że na w",
    "serbian": "sr kako za što šta nije koji ili како за је што није који",
    "sesotho": "st ho ka ya tsa hore joang kapa bakeng",
    "tamil": "ta மற்றும் ஒரு இந்த எப்படி என்ன என்று",
    "turkish": "tr ve bir için ile nasıl bu nedir veya",
    "yiddish": "yi און פון פֿון דער די איז מיט ניט",
    "burmese": "my နှင့် ကို သည် များ တွင် မှာ နဲ့ တဲ့",
    "chinese": "zh 的 了 是 在 和 与 與 之",
    "japanese": "ja の を に は が と で について",
    "khmer": "km និង នៃ ជា ដែល នៅ ក្នុង របស់ បាន",
    "korean": "ko 및 그리고 위한 대한 있는",
    "lao": "lo ແລະ ຂອງ ໃນ ທີ່ ເປັນ ການ ໄດ້",
    "thai": "th และ ของ ใน ที่ เป็น การ ได้",
    "tibetan": "bo གི ཀྱི གྱི དང ནི ལ ནས",
}
# These are told by their letters, and Snowball has no stemmer for them.
SCRIPTS = {
    "burmese": scripts.MYANMAR,
    "chinese": scripts.HAN,
    "japanese": scripts.KANA,
    "khmer": scripts.KHMER,
    "korean": "\uac00-\ud7a3",
    "lao": scripts.LAO,
    "thai": scripts.THAI,
    "tibetan": scripts.TIBETAN,
}
LANGUAGES = tuple(_TABLE)
_LEAST_SHARE = 0.05
_CLEAR_LEAD = 1.5

_LANGUAGES_OF_WORD = defaultdict[str, list[str]](list)
for _language, _row in _TABLE.items():
    for _word in _row.split()[1:]:
        _LANGUAGES_OF_WORD[_word].append(_language)


def detect_language(posts: Iterable[Post], present: str | None = None) -> str:
    """The language that most posts are written in. English wins ties, and where few posts tell.

    A `present` language stays unless another is clearly ahead of it.
    """
    votes, seen = dict.fromkeys(LANGUAGES, 0), 0
    for post in posts:
        seen += 1
        opening = f"{post.title} {post.text[:200]}"
        words = _LANGUAGES_OF_WORD.keys() & opening.lower().split()
        found = Counter(language for word in words for language in _LANGUAGES_OF_WORD[word])
        found |= _words_by_script(opening)
        most = max(found.values(), default=0)
        for language, number in found.items():
            votes[language] += number == most
    winner = max(votes, key=votes.__getitem__)
    if present and votes[present] * _CLEAR_LEAD >= max(votes[winner], _LEAST_SHARE * seen):
        return present
    return winner if votes[winner] >= _LEAST_SHARE * seen else "english"


def _words_by_script(text: str) -> Counter[str]:
    """Roughly, at two letters a word."""
    if text.isascii():
        return Counter()
    found = Counter({name: len(re.findall(f"[{each}]", text)) for name, each in SCRIPTS.items()})
    # Japanese is written with Chinese characters too, but seldom with those alone.
    if found["japanese"] * 5 > found["chinese"]:
        found["japanese"] += found.pop("chinese")
    return Counter({name: letters // 2 for name, letters in found.items()})


def code_of(language: str) -> str:
    """The language's ISO 639-1 code."""
    return _TABLE[language].split()[0]


def commonest_words(language: str) -> list[str]:
    return _TABLE[language].split()[1:]
