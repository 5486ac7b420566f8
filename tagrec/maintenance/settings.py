"""Reading and changing the settings that a collection keeps."""

from dataclasses import asdict
from itertools import islice
from typing import Any

from tagrec import methods
from tagrec.analysis.language import detect_language
from tagrec.errors import InputError
from tagrec.recommender import Recommender

_LANGUAGE_SAMPLE = 2_000


def settings_of(recommender: Recommender) -> dict[str, Any]:
    state = recommender.state
    return {
        "method": methods.own_in(state.settings),
        "new_tags": state.settings.get("new_tags", True),
        "never": recommender.never_suggest(),
        "language_is_set": state.settings.get("language_is_set", False),
        **asdict(state.analyser.settings),
    }


def change_text(recommender: Recommender, **changes: Any) -> None:
    """Change how text is read, and count every post anew. The language may be `auto`."""
    if is_automatic := changes.get("language") == "auto":
        sample = islice(recommender.posts(tagged=True), _LANGUAGE_SAMPLE)
        changes["language"] = detect_language(sample)
    language = changes.get("language", recommender.state.analyser.settings.language)
    if changes.get("parts_of_speech") and language != "english":
        raise InputError(f"Parts of speech are known only for English, not {language.title()}.")
    if changes.get("stemmer", "snowball") != "snowball" and language != "english":
        raise InputError(f"Only the snowball stemmer knows {language.title()}.")
    recommender.use_text_settings(**changes)
    if is_automatic:
        recommender.configure("language_is_set", None)
