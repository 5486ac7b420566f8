"""Answers a plain request for one suggestion without Flask, which would double its cost.

It uses the routes' own schemas and answers. Whatever is unusual or wrong goes on to Flask.
"""

from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import partial
from io import BytesIO
from time import perf_counter
from typing import Any
from urllib.parse import parse_qs
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

import orjson

from tagrec.server import annif
from tagrec.server.batching import SuggestMany
from tagrec.server.metrics import Observe
from tagrec.server.suggest import Query, Question

_FORM, _JSON = "application/x-www-form-urlencoded", "application/json"
_LARGEST_BODY = 2**16


class Shortcut:
    def __init__(self, app: WSGIApplication, suggest_many: SuggestMany, observe: Observe) -> None:
        self._app = app
        self._suggest_many = suggest_many
        self._observe = observe
        # By method, path and content type: Flask's name for the route, and how to answer it.
        self._routes: dict[
            tuple[str, str, str], tuple[str, Callable[[bytes, SuggestMany], Any]]
        ] = {
            ("GET", "/api/suggest", ""): ("suggest.by_query", _by_query),
            ("POST", "/api/suggest", _JSON): ("suggest.one", _by_body),
        }
        for project in annif.PROJECTS:
            key = ("POST", f"/v1/projects/{project}/suggest", _FORM)
            self._routes[key] = ("annif.suggest", partial(_by_form, project))

    def __call__(self, environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        key = environ["REQUEST_METHOD"], environ["PATH_INFO"], environ.get("CONTENT_TYPE", "")
        if (route := self._routes.get(key)) and (question := _question(environ)):
            (endpoint, answer), began = route, perf_counter()
            with suppress(Exception):  # Flask will meet the same fault, and report it
                body = orjson.dumps(answer(question, self._suggest_many))
                self._observe(endpoint, 200, perf_counter() - began)
                headers = [("Content-Type", _JSON), ("Content-Length", str(len(body)))]
                start_response("200 OK", headers)
                return [body]
        return self._app(environ, start_response)


def _question(environ: WSGIEnvironment) -> bytes | None:
    """The query string or the whole of a small body, which Flask can still read afterwards."""
    if environ["REQUEST_METHOD"] == "GET":
        return str(environ.get("QUERY_STRING", "")).encode("latin-1")
    length = environ.get("CONTENT_LENGTH", "")
    if not length.isdecimal() or int(length) > _LARGEST_BODY:
        return None
    body: bytes = environ["wsgi.input"].read(int(length))
    environ["wsgi.input"] = BytesIO(body)
    return body if len(body) == int(length) else None


def _fields(encoded: bytes) -> dict[str, Any]:
    """The first value of each name, and every `tag`."""
    found = parse_qs(encoded.decode(), keep_blank_values=True, errors="strict")
    return {name: values if name == "tag" else values[0] for name, values in found.items()}


def _by_query(query: bytes, suggest_many: SuggestMany) -> Any:
    return Query.model_validate(_fields(query)).answer(suggest_many)


def _by_body(body: bytes, suggest_many: SuggestMany) -> Any:
    return Question.model_validate(orjson.loads(body)).answer(suggest_many)


def _by_form(project_id: str, body: bytes, suggest_many: SuggestMany) -> Any:
    return annif.Form.model_validate(_fields(body)).answer(project_id, suggest_many)
