"""The commands that show a KB to others."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Option

import hoptrail
from hoptrail.cli import render
from hoptrail.cli.options import KB
from hoptrail.errors import HoptrailError

if TYPE_CHECKING:
    from hoptrail.server.listening import Listener

_PORT = 8000

Port = Annotated[
    int, Option(metavar="N", min=0, max=65535, help="The port to listen on; 0 for any free one.")
]
Corrections = Annotated[bool, Option("--corrections", help="Let users save corrections in the KB.")]


def demo(
    serve: Annotated[bool, Option("--serve", help="Open it in the browser instead.")] = False,
    port: Port = _PORT,
    corrections: Corrections = False,
) -> None:
    """Build the bundled graph of novels, and ask it questions."""
    from hoptrail.demo import QUESTIONS, open_demo

    if serve:
        with _server_extra():
            from hoptrail.browsing.explorer import Explorer
            from hoptrail.server.access import Access
            from hoptrail.server.listening import Listener
        explorer = Explorer(open_demo(), QUESTIONS, name="novels")
        return _run(Listener(explorer, Access(corrections=corrections), port), in_browser=sys.stdout.isatty())
    kb = open_demo()
    for question in QUESTIONS:
        typer.echo(render.result(kb.ask(question, top=3), with_question=True))
    render.line(f"Ask your own: hoptrail ask {render.shell_word(kb.path)}")


def serve(
    kb: KB,
    port: Port = _PORT,
    host: Annotated[str, Option(metavar="ADDRESS", help="Any but loopback needs a token.")] = "127.0.0.1",
    token: Annotated[
        str | None,
        Option(
            metavar="SECRET",
            envvar="HOPTRAIL_TOKEN",
            help="What clients must send. Prefer the variable: other users can see a command line.",
        ),
    ] = None,
    allow_host: Annotated[
        list[str] | None, Option(metavar="NAME", help="A Host that a proxy passes on; needs a token.")
    ] = None,
    corrections: Corrections = False,
) -> None:
    """Serve an HTTP API, and a page that draws the evidence."""
    with _server_extra():
        from hoptrail.browsing.explorer import Explorer
        from hoptrail.server.access import Access
        from hoptrail.server.listening import Listener
    access = Access(host, token, tuple(allow_host or ()), corrections)
    _run(Listener(Explorer(hoptrail.open(kb)), access, port))


def mcp(kb: KB) -> None:
    """Give an LLM agent read-only tools, over standard input and output."""
    with _server_extra():
        from hoptrail.browsing.explorer import Explorer
        from hoptrail.server.tools import make_server
    make_server(Explorer(hoptrail.open(kb))).run()


def _run(listener: "Listener", in_browser: bool = False) -> None:
    render.line(f"Serving at {listener.url} (API: {listener.url}/docs). Ctrl-C stops it.")
    if in_browser:
        typer.launch(listener.url)
    with suppress(KeyboardInterrupt):
        listener.run()


@contextmanager
def _server_extra() -> Iterator[None]:
    try:
        yield
    except ModuleNotFoundError as error:
        raise HoptrailError(
            f"This needs the server extra ({error.name} is missing); run `pip install 'hoptrail[server]'`, "
            "or `pip install '.[server]'` in a clone."
        ) from None
