"""The web page and the API's documentation page. Both load only from this server."""

import mimetypes
from importlib.resources import files

from apiflask import APIBlueprint
from flask import Response, current_app, send_from_directory

routes = APIBlueprint("page", __name__, enable_openapi=False)

# Windows may call .js plain text, which a browser will not run as a module.
mimetypes.add_type("text/javascript", ".js")


@routes.get("/")
def page() -> Response:
    return current_app.send_static_file("index.html")


@routes.get("/docs")
def docs() -> Response:
    return current_app.send_static_file("docs/index.html")


@routes.get("/static/swagger-ui/<name>")
def swagger_ui(name: str) -> Response:
    return send_from_directory(str(files("flask_swagger_ui") / "dist"), name)
