"""The route that learns an uploaded file."""

from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict
from queue import SimpleQueue
from typing import Annotated, Any, Literal

import orjson
from apiflask import APIBlueprint
from flask import Response, request
from pydantic import BaseModel, Field

from tagrec import formats
from tagrec.collection.ledger import Progress
from tagrec.errors import TagrecError
from tagrec.server.exchange import JSON_LINES, RAW_BODY, answer_of, collection, reply, uploaded
from tagrec.server.limits import UPLOAD_BYTES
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

    def options(self) -> formats.ReadOptions:
        columns = formats.columns_from(self.column)
        return formats.ReadOptions(columns=columns, **self.model_dump(exclude={"name", "column"}))


class Imported(BaseModel):
    format: str
    posts: int
    added: int
    replaced: int
    unchanged: int
    untagged: int
    skipped: int
    problems: list[str] = Field(description="The first warnings and skipped rows.")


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
        learnt = recommender.learn(reading.posts, imported=True, progress=progress)
        problems = [*reading.warnings, *(f"Skipped {skipped}" for skipped in reading.skipped)]
        return asdict(learnt) | {
            "format": reading.format,
            "posts": learnt.posts,
            "skipped": len(reading.skipped),
            "problems": problems[:_PROBLEMS_LISTED],
        }

    if request.accept_mimetypes.best != JSON_LINES:
        return reply(work(lambda done: None))
    lines = (orjson.dumps(event) + b"\n" for event in _events(work, len(reading.posts)))
    return Response(lines, mimetype=JSON_LINES)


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
