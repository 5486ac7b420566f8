"""Prometheus metrics. With several workers, each writes its own to a folder that all can read."""

import os
from collections.abc import Callable
from functools import cache
from time import perf_counter

from apiflask import APIFlask
from flask import Response, request
from prometheus_client import CONTENT_TYPE_LATEST, CollectorRegistry, Histogram
from prometheus_client.core import GaugeMetricFamily
from prometheus_client.exposition import generate_latest
from prometheus_client.multiprocess import MultiProcessCollector

from tagrec.server.exchange import answer_of, collection

_BUCKETS = (0.0005, 0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 1, 5, 30)
_SIZES = {
    "posts": "posts",
    "tagged": "tagged posts",
    "tags": "distinct tags",
    "words": "distinct title words",
    "edges": "edges",
}


Observe = Callable[[str, int, float], None]
"""Told a request's endpoint, status and seconds."""


def install(app: APIFlask) -> Observe:
    own = CollectorRegistry()
    seconds = Histogram(
        "tagrec_request_seconds",
        "Time to answer a request.",
        ["endpoint", "status"],
        buckets=_BUCKETS,
        registry=own,
    )
    series = cache(seconds.labels)
    dispatch = app.full_dispatch_request

    def observe(endpoint: str, status: int, duration: float) -> None:
        series(endpoint, status).observe(duration)

    def timed() -> Response:
        began, status = perf_counter(), 500
        try:
            response = dispatch()
            status = response.status_code
            return response
        finally:
            observe(request.endpoint or "unknown", status, perf_counter() - began)

    app.full_dispatch_request = timed  # type: ignore[method-assign]

    @app.get("/metrics")
    @app.doc(tags=["Status"], responses=answer_of(200, "text/plain", "Prometheus's text format."))
    def metrics() -> Response:
        """Prometheus metrics, summed over the workers."""
        requests = own
        if "PROMETHEUS_MULTIPROC_DIR" in os.environ:
            MultiProcessCollector(requests := CollectorRegistry())
        text = generate_latest(requests) + generate_latest(_Sizes())
        return Response(text, content_type=CONTENT_TYPE_LATEST)

    return observe


class _Sizes:
    def collect(self) -> list[GaugeMetricFamily]:
        status = collection().status()
        return [
            GaugeMetricFamily(f"tagrec_{name}", f"The collection's {meaning}.", status[name])
            for name, meaning in _SIZES.items()
        ]
