"""Walk a JSON document of any size, holding one item of it at a time.

The standard decoder parses each item. Strict parsers refuse what real exports hold: raw line
breaks in a text, NaN, and the half emoji that a title cut short may end in.
"""

import json
import re
from collections.abc import Container, Iterator
from typing import IO, Any

from tagrec.errors import InputError, LimitError
from tagrec.formats import _limits

_BLOCK = 2**18
# This near the end of what has been read, a number or a word such as null may be cut in two.
_MARGIN = 16
_SPACE = re.compile(r"[ \t\r\n\ufeff]*")
_DECODER = json.JSONDecoder(strict=False)
_TOO_DEEP = "The JSON is nested too deeply. Flatten it."
_UNFINISHED = object()


class JsonStream:
    """Each method reads the value that comes next. So must the caller of `keys` and `elements`."""

    def __init__(self, file: IO[str], *, is_one_line: bool = False) -> None:
        self._file = file
        self._is_one_line = is_one_line
        self._text, self._at, self._line, self._depth = "", 0, 1, 0
        self._is_read = False

    def peek(self) -> str:
        """The next character that is no space, or nothing at the end."""
        while True:
            if space := _SPACE.match(self._text, self._at):
                self._at = space.end()
            if self._at < len(self._text) or self._is_read:
                return self._text[self._at : self._at + 1]
            self._read_on()

    def value(self) -> Any:
        while (value := self._value_at_hand()) is _UNFINISHED:
            if len(self._text) - self._at > _limits.JSON_ITEM_LENGTH:
                raise LimitError(
                    f"line {self._line}: An item of the JSON may have "
                    f"{_limits.JSON_ITEM_LENGTH:,} characters. Shorten it."
                )
            self._read_on()
        return value

    def elements(self) -> Iterator[None]:
        """Stops before each element of a list."""
        return self._members("[", "]")

    def keys(self) -> Iterator[str]:
        """Gives each key of an object, and stops before its value."""
        for _ in self._members("{", "}"):
            if self.peek() != '"':
                raise self._broken(self._at, "Expecting a key in double quotes")
            key = self.value()
            self._take(":")
            yield key

    def pruned(self, wanted: Container[str]) -> Any:
        """The value with only these keys, at any depth, and no empty objects in its lists."""
        if self.peek() == "{":
            kept = {}
            for key in self.keys():
                if key in wanted:
                    kept[key] = self.pruned(wanted)
                else:
                    self.skip()
            return kept
        if self.peek() == "[":
            return [item for _ in self.elements() if (item := self.pruned(wanted)) != {}]
        return self.value()

    def skip(self) -> None:
        if self.peek() not in ("{", "["):
            self.value()
        elif self._value_at_hand() is _UNFINISHED:
            for _ in self.keys() if self.peek() == "{" else self.elements():
                self.skip()

    def end(self) -> None:
        if self.peek():
            raise self._broken(self._at, "Extra data")

    def _members(self, opening: str, closing: str) -> Iterator[None]:
        self._take(opening)
        self._depth += 1
        # A folder of bookmarks takes two levels: its object and its list.
        if self._depth > 2 * _limits.NESTING:
            raise LimitError(_TOO_DEEP)
        if self.peek() != closing:
            yield
            while self.peek() == ",":
                self._at += 1
                yield
        self._take(closing)
        self._depth -= 1

    def _take(self, mark: str) -> None:
        if self.peek() != mark:
            raise self._broken(self._at, f"Expecting {mark!r}")
        self._at += 1

    def _value_at_hand(self) -> Any:
        self.peek()
        safe_end = len(self._text) - _MARGIN
        try:
            value, end = _DECODER.raw_decode(self._text, self._at)
        except json.JSONDecodeError as error:
            is_cut = error.pos > safe_end or error.msg.startswith("Unterminated")
            if is_cut and not self._is_read:
                return _UNFINISHED
            raise self._broken(error.pos, error.msg) from None
        except RecursionError:
            raise LimitError(_TOO_DEEP) from None
        except ValueError:
            raise LimitError("A number in the JSON is too long. Put it in quotes.") from None
        if end > safe_end and not self._is_read:
            return _UNFINISHED
        self._at = end
        return value

    def _read_on(self) -> None:
        """What is held at least doubles, so a long item is not parsed again and again."""
        self._line += self._text.count("\n", 0, self._at)
        rest = self._text[self._at :]
        block = self._file.read(max(_BLOCK, len(rest)))
        self._text, self._at, self._is_read = rest + block, 0, not block

    def _broken(self, at: int, problem: str) -> InputError:
        line = self._line + self._text.count("\n", 0, at)
        where = "" if self._is_one_line else f" on line {line}"
        near = " ".join(self._text[max(at - 20, 0) : at + 20].split())
        return InputError(
            f"The JSON is broken{where}, near {near!r} ({problem}). Mend it or export it again."
        )
