"""The HTTP API. Results go out through orjson; `response_model` only describes them."""

from typing import Annotated, Any

import orjson
from fastapi import FastAPI, Query, Response
from prometheus_client import CONTENT_TYPE_LATEST, generate_latest

from hoptrail.browsing.facts import MAX_FACTS, Facts
from hoptrail.browsing.schema import Relations
from hoptrail.browsing.search import Completions, Matches
from hoptrail.choosing.results import ChoiceResult
from hoptrail.linking.question import MAX_CHARACTERS
from hoptrail.results import Result
from hoptrail.server.access import Access, problem
from hoptrail.server.bodies import MAX_TEXT, Asking, Choosing, Correction, Info, Results, Status
from hoptrail.server.service import Service

Typed = Annotated[str, Query(max_length=MAX_CHARACTERS)]
Count = Annotated[int, Query(ge=1, le=100)]
Page = Annotated[int, Query(ge=1, le=MAX_FACTS)]
Offset = Annotated[int, Query(ge=0, le=1_000_000)]


def _json(content: Any) -> Response:
    return Response(orjson.dumps(content), media_type="application/json")


def add_answering(app: FastAPI, service: Service, access: Access) -> None:
    @app.post("/ask", response_model=Result | Results)
    async def ask(body: Asking) -> Response:
        """Answer a question with its evidence. For `questions`, the results come in order under `results`."""
        return Response(await service.ask(body), media_type="application/json")

    @app.post("/choose", response_model=ChoiceResult)
    async def choose(body: Choosing) -> Response:
        """Give each choice its probability, and the facts that speak for it."""
        return _json(await service.choosing.run(lambda: service.kb.choose(body.question, body.choices)))

    @app.post("/corrections", response_model=Status)
    async def correct(body: Correction) -> Response:
        """Save what a question meant, for the next `train`. The server must have `--corrections`."""
        if not access.corrections:
            return problem(403, "Corrections are off; start the server with --corrections to save them.")
        await service.writing.run(lambda: service.kb.correct(body.question, body.reading))
        return _json(Status("saved"))


def add_browsing(app: FastAPI, service: Service, access: Access) -> None:
    explorer, browse = service.explorer, service.browsing.run

    @app.get("/entities", response_model=Matches)
    async def find_entities(q: Typed, limit: Count = 10) -> Response:
        """Find entities by id, or by a name, its beginning, a later word of it or a typo."""
        return _json(await browse(lambda: explorer.find(q, limit)))

    @app.get("/complete", response_model=Completions)
    async def complete(q: Typed, limit: Count = 8) -> Response:
        """Complete the name at the end of a half-typed question."""
        return _json(await browse(lambda: explorer.complete(q, limit)))

    @app.get("/facts", response_model=Facts)
    async def entity_facts(
        entity: Annotated[str, Query(max_length=MAX_TEXT, description="An id or a name.")],
        relation: Annotated[str | None, Query(max_length=MAX_TEXT)] = None,
        limit: Page = 10,
        offset: Offset = 0,
    ) -> Response:
        """List an entity's facts by relation. `limit` and `offset` apply to each relation."""
        return _json(await browse(lambda: explorer.facts(entity, relation, limit, offset)))

    @app.get("/schema", response_model=Relations)
    async def schema(q: Typed = "", limit: Page = 50, offset: Offset = 0) -> Response:
        """List the relations, commonest first; with `q`, those whose name holds it."""
        return _json(await browse(lambda: explorer.relations(q, limit, offset)))

    @app.get("/info", response_model=Info)
    async def info() -> Response:
        """Tell the KB's size, its models, and questions to try."""
        return _json(Info(await browse(explorer.overview), access.corrections))


def add_monitoring(app: FastAPI, service: Service) -> None:
    @app.get("/health", response_model=Status, openapi_extra={"security": []})
    async def health() -> Response:
        """Tell whether the server is up. It needs no token."""
        return _json(Status("ok"))

    @app.get("/metrics", response_class=Response, responses={200: {"content": {"text/plain": {}}}})
    async def metrics() -> Response:
        """Give metrics in Prometheus's text format."""
        return Response(generate_latest(service.metrics.registry), media_type=CONTENT_TYPE_LATEST)
