"""The settings that decide which words of a post are counted, and in what form."""

from dataclasses import asdict, dataclass

import orjson


@dataclass(frozen=True)
class TextSettings:
    language: str = "english"
    stem: bool = True

    def dumps(self) -> str:
        """The settings that differ from the defaults, as stored beside each post's counts."""
        defaults = asdict(TextSettings())
        changed = {name: value for name, value in asdict(self).items() if value != defaults[name]}
        return orjson.dumps(changed).decode()

    @classmethod
    def loads(cls, stored: str) -> "TextSettings":
        return cls(**orjson.loads(stored))
