"""Puts the routes together as one WSGI application."""

from collections.abc import Iterable
from typing import Any

from apiflask import APIFlask
from werkzeug.routing import PathConverter

from tagrec.recommender import Recommender
from tagrec.server import (
    access,
    annif,
    bodies,
    collections,
    cross_origin,
    documents,
    graph,
    guard,
    imports,
    lacking,
    limits,
    metrics,
    page,
    posts,
    problems,
    settings,
    sources,
    status,
    suggest,
    tags,
    vocabulary,
)
from tagrec.server.exchange import API_VERSION
from tagrec.server.served import OpenCollections
from tagrec.server.token import owners_token
from tagrec.shipped import shipped

_ROUTES = (
    suggest,
    documents,
    posts,
    lacking,
    imports,
    sources,
    graph,
    tags,
    vocabulary,
    settings,
    status,
    collections,
    annif,
    page,
)


class _Anything(PathConverter):
    """The rest of the path as it is, with any slashes and line breaks."""

    regex = "(?s:.+)"
    part_isolating = False


def create_app(
    recommender: Recommender,
    *,
    token: str | None = "",
    fetch_private: bool = False,
    allow_origins: Iterable[str] = (),
) -> APIFlask:
    """Clients must show `token`, which by default is the one that `tagrec token` prints.

    With None, the app answers anyone who asks for localhost, so bind it to nothing else.
    Paths without a prefix lead to this collection, and the others of its store are served too.
    The pages of `allow_origins` may call it from a browser.
    """
    if token == "":
        token = owners_token()
    app = APIFlask(
        __name__,
        title="tagrec",
        version=API_VERSION,
        docs_path=None,
        static_folder=str(shipped("web")),
        static_url_path="/static",
    )
    app.config.update(
        COLLECTIONS=(opened := OpenCollections(recommender)),
        OWNERS_TOKEN=token,
        FETCH_PRIVATE=fetch_private,
        MAX_CONTENT_LENGTH=limits.BODY_BYTES,
        MAX_FORM_MEMORY_SIZE=limits.BODY_BYTES,
        OPENAPI_VERSION="3.1.0",
        DESCRIPTION="Suggests tags from your own tagged collection, learns at once, and shows why.",
        SERVERS=[{"url": "."}],
        SECURITY_SCHEMES={"token": {"type": "http", "scheme": "bearer"}},
        AUTO_OPERATION_ID=True,
        AUTO_404_RESPONSE=False,
        AUTO_VALIDATION_ERROR_RESPONSE=False,
    )
    app.json, app.request_class = bodies.Json(app), bodies.Request
    app.url_map.merge_slashes = False
    app.url_map.converters["anything"] = _Anything
    for module in _ROUTES:
        app.register_blueprint(module.routes)
    problems.install(app)
    metrics.install(app)
    access.install(app, opened)
    app.spec_processor(lambda spec: _completed(spec, needs_token=bool(token)))
    guarded = guard.Guard(app.wsgi_app, token, opened)
    app.wsgi_app = access.with_prefixes(guarded)  # type: ignore[assignment]
    if origins := cross_origin.checked_origins(allow_origins, bool(token)):
        app.wsgi_app = cross_origin.CrossOrigin(app.wsgi_app, origins)  # type: ignore[method-assign]
    return app


def _completed(spec: Any, needs_token: bool) -> Any:
    """Add what APIFlask cannot know: the guard, the problems, and that a body is required."""
    spec["components"]["schemas"]["Problem"] = problems.SCHEMA
    content = {problems.MEDIA_TYPE: {"schema": {"$ref": "#/components/schemas/Problem"}}}
    # A request line that is too long never reaches the app, and is refused in plain text.
    refusal = content | {"text/plain": {"schema": {"type": "string"}}}
    spec["tags"] = [*{tag["name"]: tag for tag in spec["tags"]}.values()]
    for path, operations in spec["paths"].items():
        for operation in operations.values():
            operation["responses"] |= {
                "4XX": {"description": "The request was refused.", "content": refusal},
                "503": {"description": "The store cannot answer.", "content": content},
            }
            if "requestBody" in operation:
                operation["requestBody"] = {"required": True} | operation["requestBody"]
            if needs_token and path != guard.HEALTH:
                operation["security"] = [{"token": []}]
    return spec
