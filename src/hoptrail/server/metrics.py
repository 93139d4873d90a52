"""Prometheus metrics. No label holds anything that a client chose."""

from collections import Counter as Tally
from collections.abc import Sequence
from time import perf_counter

from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram, ProcessCollector
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from hoptrail.results import Result

_SECONDS = (0.002, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 10)
_BATCH_SIZES = (1, 2, 4, 8, 16, 32, 64, 256)


class Metrics:
    def __init__(self) -> None:
        self.registry = registry = CollectorRegistry()
        ProcessCollector(registry=registry)
        self.requests = Histogram(
            "hoptrail_request_seconds",
            "Time to respond.",
            ["route", "code"],
            registry=registry,
            buckets=_SECONDS,
        )
        self.waiting = Gauge("hoptrail_waiting_questions", "Questions in the queue.", registry=registry)
        self.facts = Gauge("hoptrail_facts", "Facts in the graph being served.", registry=registry)
        self._questions = Counter(
            "hoptrail_questions", "Questions, by `answered` or the cause.", ["outcome"], registry=registry
        )
        self._batches = Histogram(
            "hoptrail_batch_questions",
            "Questions answered together.",
            registry=registry,
            buckets=_BATCH_SIZES,
        )

    def count_batch(self, results: Sequence[Result]) -> None:
        self._batches.observe(len(results))
        for outcome, count in Tally(result.cause or result.status for result in results).items():
            self._questions.labels(outcome).inc(count)


class Timing:
    def __init__(self, app: ASGIApp, metrics: Metrics) -> None:
        self._app, self._metrics = app, metrics

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        began = perf_counter()

        async def send_timed(message: Message) -> None:
            if message["type"] == "http.response.start":
                route = getattr(scope.get("route"), "path", "other")
                self._metrics.requests.labels(route, message["status"]).observe(perf_counter() - began)
            await send(message)

        await self._app(scope, receive, send_timed)
