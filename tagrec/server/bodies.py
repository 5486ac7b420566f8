"""Reads bodies. Parsed, a tiny value takes thirty times its size, so values are counted first."""

import re
from typing import IO, Any
from urllib.parse import unquote_to_bytes

import flask
import orjson
from flask.json.provider import JSONProvider
from werkzeug.formparser import FormDataParser

from tagrec.errors import LimitError
from tagrec.server import limits

# Each value in a list or object comes after a comma or an opening bracket that is not in a string.
_UP_TO_A_VALUE = rb'(?:[^",\[{]++|"(?:[^"\\]++|\\.)*+")*+[,\[{]'
_TOO_MANY_VALUES = re.compile(rb"(?:%b){%d}+" % (_UP_TO_A_VALUE, limits.JSON_VALUES + 1), re.DOTALL)
_SOME_ESCAPES = re.compile(rb"(?:%[^%]*|[^%]+){1,4096}")


class Json(JSONProvider):
    def dumps(self, obj: Any, **kwargs: Any) -> str:
        return orjson.dumps(obj).decode()

    def loads(self, s: str | bytes, **kwargs: Any) -> Any:
        if len(s) > limits.JSON_VALUES and _TOO_MANY_VALUES.match(_as_bytes(s)):
            raise LimitError(f"A body may have {limits.JSON_VALUES:,} values. Send less at once.")
        # APIFlask would take null for an object with no fields, and so save an empty post.
        if (value := orjson.loads(s)) is None:
            raise ValueError("null")
        return value


class _Forms(FormDataParser):
    """Werkzeug bounds a multipart form, but on a plain one it can spend seventy times its size."""

    def parse(
        self,
        stream: IO[bytes],
        mimetype: str,
        content_length: int | None,
        options: dict[str, str] | None = None,
    ) -> Any:
        if mimetype != "application/x-www-form-urlencoded":
            return super().parse(stream, mimetype, content_length, options)
        fields = stream.read().split(b"&", limits.FORM_FIELDS)
        if len(fields) > limits.FORM_FIELDS:
            raise LimitError(f"A form may have {limits.FORM_FIELDS:,} fields.")
        parted = (field.partition(b"=") for field in fields if field)
        pairs = [(_unquoted(name), _unquoted(value)) for name, _, value in parted]
        return stream, self.cls(pairs), self.cls()


class Request(flask.Request):
    form_data_parser_class = _Forms


def _unquoted(field: bytes) -> str:
    runs = _SOME_ESCAPES.findall(field.replace(b"+", b" "))
    return b"".join(map(unquote_to_bytes, runs)).decode(errors="replace")


def _as_bytes(text: str | bytes) -> bytes:
    return text.encode() if isinstance(text, str) else text
