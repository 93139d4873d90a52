"""The ASGI application: the API and the page, behind the guard."""

import mimetypes
from importlib.metadata import version
from pathlib import Path
from typing import Any

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import FileResponse
from fastapi.staticfiles import StaticFiles
from starlette.types import ASGIApp

from hoptrail.browsing.explorer import Explorer
from hoptrail.browsing.facts import NotFound
from hoptrail.errors import HoptrailError
from hoptrail.server import routes
from hoptrail.server.access import MAX_BODY_BYTES, TOO_LARGE, Access, Guard, problem
from hoptrail.server.bodies import Problem
from hoptrail.server.metrics import Timing
from hoptrail.server.queues import Overloaded
from hoptrail.server.service import Service

_PAGE = Path(__file__).with_name("page")
_FAULTS_NAMED = 3
_PROBLEMS: dict[int | str, dict[str, Any]] = {
    "4XX": {"model": Problem, "description": "The request was refused; `detail` names the cause."},
    503: {"model": Problem, "description": "The server is too busy; try again after `Retry-After` seconds."},
}


def make_app(explorer: Explorer, access: Access) -> ASGIApp:
    service = Service(explorer)
    app = FastAPI(
        title="hoptrail",
        summary="Ask a knowledge graph in plain language, and get the facts behind each answer.",
        version=version("hoptrail"),
        lifespan=service.running,
        responses=_PROBLEMS,
        max_body_size=MAX_BODY_BYTES,
        generate_unique_id_function=lambda route: route.name,
        redirect_slashes=False,
        # FastAPI's own pages load their scripts from a CDN.
        docs_url=None,
        redoc_url=None,
        telemetry={"tracing": False, "metrics": False, "logs": False, "auto_configure": False},
    )
    routes.add_answering(app, service, access)
    routes.add_browsing(app, service, access)
    routes.add_monitoring(app, service)
    _add_page(app)
    _explain_errors(app, explorer.kb.path)
    if access.token:
        description = app.openapi()
        description["components"]["securitySchemes"] = {"token": {"type": "http", "scheme": "bearer"}}
        description["security"] = [{"token": []}]
    return Timing(Guard(app, access), service.metrics)


def _add_page(app: FastAPI) -> None:
    mimetypes.add_type("text/javascript", ".js")  # Windows's registry may say otherwise
    app.mount("/page", StaticFiles(directory=_PAGE))

    @app.api_route("/", methods=["GET", "HEAD"], include_in_schema=False)
    async def page() -> Response:
        return FileResponse(_PAGE / "index.html")

    @app.get("/docs", include_in_schema=False)
    async def docs() -> Response:
        return FileResponse(_PAGE / "docs.html")


def _explain_errors(app: FastAPI, kb: Path) -> None:
    @app.exception_handler(HoptrailError)
    async def refused(_: Request, error: HoptrailError) -> Response:
        # Where the KB lies on this machine is no business of a client's.
        return problem(404 if isinstance(error, NotFound) else 422, str(error).replace(str(kb), kb.name))

    @app.exception_handler(RequestValidationError)
    async def malformed(_: Request, error: RequestValidationError) -> Response:
        return problem(422, " ".join(map(_fault, error.errors()[:_FAULTS_NAMED])))

    @app.exception_handler(413)
    async def oversized(*_: object) -> Response:
        return problem(413, TOO_LARGE)

    @app.exception_handler(400)
    async def unreadable(*_: object) -> Response:
        return problem(400, "The body is not JSON in UTF-8, or is nested too deeply.")

    @app.exception_handler(Overloaded)
    async def busy(*_: object) -> Response:
        return problem(503, "The server is too busy; try again in a moment.", {"retry-after": "1"})


def _fault(error: dict[str, Any]) -> str:
    source, *place = error["loc"]
    if error["type"] == "json_invalid":
        return f"The body is not valid JSON: {error['ctx']['error']}, at character {place[0]}."
    field = ".".join(map(str, place))[:100] or source
    return f"{field}: {error['msg'].removeprefix('Value error, ')}."
