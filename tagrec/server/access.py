"""Which collection a request is for, and whether its token may do that there."""

import re
from collections.abc import Iterable
from typing import NamedTuple
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from flask import Flask, Response, current_app, request

from tagrec.graph import is_collection_name
from tagrec.maintenance import tokens
from tagrec.server.problems import problem
from tagrec.server.served import Found, OpenCollections, Served

GRANT = "tagrec.grant"
"""In the WSGI environment once the guard has let a request pass, unless its path is open to all."""

_PREFIXED, _SERVED = "tagrec.prefixed", "tagrec.served"
_PREFIX = re.compile(r"/collections/([^/]+)(?=/)")

# Routes by endpoint. One that is not listed needs a collection that exists, and its full token.
_ABOUT_THE_SERVER = {
    "annif.info",
    "annif.projects",
    "annif.vocabs",
    "annif.language.detect_language",
    "collections.list_collections",
}
_SUGGESTING = {
    *_ABOUT_THE_SERVER,
    "annif.project",
    "annif.suggest",
    "annif.suggest_batch",
    "suggest.by_query",
    "suggest.list_methods",
    "suggest.many",
    "suggest.one",
}
_OWNERS = {"collections.add", "collections.issue_token", "collections.remove", "metrics"}
_MAKING = {"imports.learn", "posts.add", "posts.put", "vocabulary.load"}


class Grant(NamedTuple):
    """What a token allows. The owner's has no limits."""

    only: Found | None = None
    suggests_only: bool = False


def limited_grant(collections: OpenCollections, owners_token: str, token: str) -> Grant | None:
    if not is_collection_name(name := tokens.collection_of(token)):
        return None
    found = collections.find(name)
    scope = tokens.scope_of(token, owners_token, found.state)
    return Grant(found, scope != tokens.EVERYTHING) if scope else None


def with_prefixes(app: WSGIApplication) -> WSGIApplication:
    """Every path is served under /collections/NAME too."""

    def strip(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        if prefix := _PREFIX.match(path := environ.get("PATH_INFO", "")):
            environ[_PREFIXED], environ["PATH_INFO"] = prefix[1], path[prefix.end() :]
            environ["SCRIPT_NAME"] = environ.get("SCRIPT_NAME", "") + prefix[0]
        return app(environ, start_response)

    return strip


def install(app: Flask, collections: OpenCollections) -> None:
    @app.before_request
    def admit() -> Response | None:
        environ, endpoint = request.environ, request.endpoint
        environ[_SERVED] = collections.home
        if GRANT not in environ or not endpoint:
            return None
        only, suggests_only = environ[GRANT]
        name = environ.get(_PREFIXED) or _project(collections, only)
        if only:
            own = only.served.name
            name = name or (own if endpoint in _ABOUT_THE_SERVER else collections.home.name)
            if name != own:
                return problem(403, f"This token is only for {own}. Use /collections/{own}/.")
            if suggests_only and endpoint not in _SUGGESTING:
                return problem(403, "This token may only ask for suggestions.")
            if endpoint in _OWNERS:
                return problem(403, "This needs the owner's token, which `tagrec token` prints.")
        if name:
            found = only or collections.find(name)
            if not (found.state.exists or endpoint in _MAKING):
                found.served.recommender.collections.sizes(name)  # says which name was meant
            collections.keep(found)
            environ[_SERVED] = found.served
        return None


def served() -> Served:
    found: Served = request.environ[_SERVED]
    return found


def grant() -> Grant:
    found: Grant = request.environ[GRANT]
    return found


def is_at_its_address() -> bool:
    """False if only the request's token says which collection it is for."""
    return _PREFIXED in request.environ or served() is current_app.config["COLLECTIONS"].home


def collections_as_projects() -> list[str]:
    return [served().name] if _PREFIXED in request.environ else [*collections_in_sight()]


def collections_in_sight() -> dict[str, int]:
    """With their numbers of posts."""
    return served().recommender.collections.sizes(served().name if grant().only else None)


def _project(collections: OpenCollections, only: Found | None) -> str | None:
    """The collection that is an Annif project. A limited token learns nothing of the others."""
    name = (request.view_args or {}).get("project_id")
    if only:
        return name if name == only.served.name else None
    return name if is_collection_name(name) and collections.find(name).state.exists else None
