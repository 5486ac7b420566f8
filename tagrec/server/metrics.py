"""Prometheus metrics. With several workers, each writes its own to a folder that all can read."""

import os
from functools import cache
from time import perf_counter

from apiflask import APIFlask
from flask import Response, request
from prometheus_client import CONTENT_TYPE_LATEST, CollectorRegistry, Histogram
from prometheus_client.core import GaugeMetricFamily
from prometheus_client.exposition import generate_latest
from prometheus_client.multiprocess import MultiProcessCollector

from tagrec.server.exchange import answer_of, collection

_BEGAN = "tagrec.began"
_BUCKETS = (0.0005, 0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 1, 5, 30)
_SIZES = {
    "posts": "posts",
    "tagged": "tagged posts",
    "tags": "distinct tags",
    "words": "distinct title words",
    "edges": "edges",
}


def install(app: APIFlask) -> None:
    own = CollectorRegistry()
    seconds = Histogram(
        "tagrec_request_seconds",
        "Time to answer a request.",
        ["endpoint", "status"],
        buckets=_BUCKETS,
        registry=own,
    )
    series = cache(seconds.labels)

    @app.before_request
    def note_start() -> None:
        request.environ[_BEGAN] = perf_counter()

    @app.after_request
    def observe(response: Response) -> Response:
        duration = perf_counter() - request.environ[_BEGAN]
        series(request.endpoint or "unknown", response.status_code).observe(duration)
        return response

    @app.get("/metrics")
    @app.doc(tags=["Status"], responses=answer_of(200, "text/plain", "Prometheus's text format."))
    def metrics() -> Response:
        """Prometheus metrics, summed over the workers."""
        requests = own
        if "PROMETHEUS_MULTIPROC_DIR" in os.environ:
            MultiProcessCollector(requests := CollectorRegistry())
        text = generate_latest(requests) + generate_latest(_Sizes())
        return Response(text, content_type=CONTENT_TYPE_LATEST)


class _Sizes:
    def collect(self) -> list[GaugeMetricFamily]:
        status = collection().status()
        return [
            GaugeMetricFamily(f"tagrec_{name}", f"The collection's {meaning}.", status[name])
            for name, meaning in _SIZES.items()
        ]
