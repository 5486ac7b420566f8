"""Reads bodies. Parsed, a tiny value takes thirty times its size, so values are counted first."""

import re
from typing import Any

import flask
import orjson
from flask.json.provider import JSONProvider
from werkzeug.formparser import FormDataParser

from tagrec.errors import LimitError
from tagrec.server import limits

# Each value in a list or object comes after a comma or an opening bracket that is not in a string.
_UP_TO_A_VALUE = rb'(?:[^",\[{]++|"(?:[^"\\]++|\\.)*+")*+[,\[{]'
_TOO_MANY_VALUES = re.compile(rb"(?:%b){%d}+" % (_UP_TO_A_VALUE, limits.JSON_VALUES + 1), re.DOTALL)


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


class Request(flask.Request):
    def make_form_data_parser(self) -> FormDataParser:
        # Werkzeug limits the fields of a multipart form, but not those of a plain one.
        is_plain = self.mimetype == "application/x-www-form-urlencoded"
        if is_plain and self.get_data().count(b"&") >= limits.FORM_FIELDS:
            raise LimitError(f"A form may have {limits.FORM_FIELDS:,} fields.")
        return super().make_form_data_parser()


def _as_bytes(text: str | bytes) -> bytes:
    return text.encode() if isinstance(text, str) else text
