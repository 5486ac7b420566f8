"""Routes that learn an uploaded file, and take an import back."""

from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from queue import SimpleQueue
from typing import Annotated, Any, Literal

import orjson
from apiflask import APIBlueprint
from flask import Response, request
from pydantic import BaseModel, Field

from tagrec import formats
from tagrec.collection.imports import report as reports
from tagrec.collection.ledger import Progress
from tagrec.collection.sources import Source
from tagrec.errors import TagrecError
from tagrec.server.exchange import JSON_LINES, RAW_BODY, answer_of, collection, reply, uploaded
from tagrec.server.limits import LISTED, UPLOAD_BYTES
from tagrec.server.problems import problem_json, status_of
from tagrec.server.schemas import REPEATED, Name, QueryString

routes = APIBlueprint("imports", __name__, tag="Posts", url_prefix="/api")

_PROBLEMS_LISTED = 100

Format: Any = Literal[tuple(formats.names())]


class Upload(QueryString):
    name: Name = Field("upload", description="The file's name, which helps to tell its format.")
    format: Format | None = None
    folders_as_tags: bool = False
    tag_separator: Name | None = Field(None, min_length=1)
    column: Annotated[list[Name], REPEATED] = Field(
        default_factory=list, description="FIELD=NAME, as in tags=Topics. Repeatable."
    )
    date_order: Literal["dmy", "mdy"] | None = None
    encoding: Name | None = None
    bring_back: bool = Field(False, description="Also learn the posts in it that were forgotten.")

    def options(self) -> formats.ReadOptions:
        columns = formats.columns_from(self.column)
        return formats.ReadOptions(
            columns=columns, **self.model_dump(exclude={"name", "column", "bring_back"})
        )


class Change(BaseModel):
    id: str
    title: str
    fields: list[str]


class Imported(BaseModel):
    id: str = Field(description="What undoes the import. Empty if it changed nothing.")
    format: str
    posts: int
    added: int
    replaced: int
    unchanged: int
    untagged: int
    skipped: int
    problems: list[str] = Field(description="The first warnings and skipped rows.")
    choices: list[str] = Field(description="The columns that were taken, and the files left out.")
    forgotten: int = Field(description="Posts that have gone from a mirror.")
    missing: int = Field(description="Posts that have gone from the source, and were kept.")
    kept_out: int = Field(description="Posts that had been forgotten, and stay so.")
    changed: list[Change] = Field(description="The first of the posts that were replaced.")
    removed: list[Change] = Field(description="The first of those that were forgotten.")
    conflicts: list[Change] = Field(description="Fields that were edited on both sides, and kept.")


class PastImport(BaseModel):
    id: str
    time: str
    sources: list[str]


class PastImports(BaseModel):
    imports: list[PastImport]


class Undone(BaseModel):
    id: str
    sources: list[str]
    removed: int = Field(description="Posts that the import had added.")
    restored: int = Field(description="Posts that it had changed or taken away.")
    kept: int = Field(description="Posts that it had added, and that have been edited since.")


@routes.post("/imports")
@routes.input(Upload, location="query", arg_name="upload")
@routes.output(Imported)
@routes.doc(extensions=RAW_BODY, responses=answer_of(200, JSON_LINES, "What was learnt."))
def learn(upload: Upload) -> Response:
    """Learn the file in the body, in any format that `tagrec learn` reads.

    With `Accept: application/x-ndjson`, lines of `{"done", "total"}` come first.
    The last line is the result, or a problem.
    """
    with uploaded(UPLOAD_BYTES) as file:
        reading = formats.read_stream(file, upload.name, upload.options())
    recommender = collection()

    def work(progress: Progress) -> dict[str, Any]:
        readings = [(Source.at("stream", upload.name), reading)]
        choices = {"bring_back": upload.bring_back, "progress": progress}
        return report(recommender.imports.learn_readings(readings, **choices))

    if request.accept_mimetypes.best != JSON_LINES:
        return reply(work(lambda done: None))
    lines = (orjson.dumps(event) + b"\n" for event in _events(work, len(reading.posts)))
    return Response(lines, mimetype=JSON_LINES)


@routes.get("/imports")
@routes.output(PastImports)
def history() -> Response:
    """List the imports that can be undone, the latest first."""
    past = collection().imports.history()
    return reply({"imports": [{"id": r.id, "time": r.time, "sources": r.addresses} for r in past]})


@routes.delete("/imports/<id>")
@routes.output(Undone)
def undo(id: str) -> Response:
    """Undo the latest import. Edits made since are kept."""
    return reply(collection().imports.undo(id))


def report(imported: reports.Imported) -> dict[str, Any]:
    whole = imported.to_json()
    lists = {name: whole[name][:LISTED] for name in ("changed", "removed", "conflicts")}
    return whole | lists | {"problems": whole["problems"][:_PROBLEMS_LISTED]}


def _events(work: Callable[[Progress], dict[str, Any]], total: int) -> Iterator[dict[str, Any]]:
    """Progress goes down the request's own connection, so no other worker needs to know of it."""
    steps: SimpleQueue[int | None] = SimpleQueue()
    with ThreadPoolExecutor(1) as pool:
        result = pool.submit(work, steps.put)
        result.add_done_callback(lambda _: steps.put(None))
        done = 0
        yield {"done": done, "total": total}
        while (step := steps.get()) is not None:
            done += step
            yield {"done": done, "total": total}
    try:
        yield result.result()
    except TagrecError as error:
        yield problem_json(status_of(error), str(error))
