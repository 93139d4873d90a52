"""The `hoptrail` command."""

import io
import logging
import sys
from pathlib import Path
from typing import Annotated

import typer
from typer import Option

from hoptrail.cli import asking, choosing, data, downloading, experiments, learning, render, serving
from hoptrail.cli.batch_options import BatchCommand
from hoptrail.cli.collector import collect_seldom
from hoptrail.cli.options import ManyValuesCommand
from hoptrail.errors import HoptrailError

app = typer.Typer(
    help="Ask a knowledge graph in plain English or Chinese, and see the facts behind each answer.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)


def _print_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print(f"hoptrail {version('hoptrail')}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[bool, Option("--version", callback=_print_version, help="Print the version.")] = False,
) -> None:
    pass


app.command()(serving.demo)
app.command(cls=ManyValuesCommand)(data.build)
app.command(cls=ManyValuesCommand)(learning.train)
app.command(cls=BatchCommand)(asking.ask)
app.command(cls=BatchCommand)(choosing.choose)
app.command("eval")(learning.evaluate)
app.command()(data.info)
app.command()(data.update)
app.command()(serving.serve)
app.command()(serving.mcp)
app.command()(experiments.experiment)
app.command()(downloading.download)


def _answer_if_plain(words: list[str]) -> None:
    """Typer loads pydantic to read any parameter, which would be a fifth of the time for one question."""
    match [word for word in words if word != "--json"]:
        case ["ask", kb, question] if words[0] == "ask" and not (
            kb.startswith("-") or question.startswith("-")
        ):
            bare = typer.Typer(add_completion=False, pretty_exceptions_enable=False)
            bare.command("ask", add_help_option=False)(
                lambda: asking.ask(Path(kb), question, as_json="--json" in words)
            )
            bare([])  # which exits


def main() -> None:
    collect_seldom()
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(
            errors="backslashreplace"
        )  # a name that the terminal lacks is no reason to stop
    notices = logging.getLogger("hoptrail")
    notices.handlers = [render.Notices()]
    notices.setLevel(logging.INFO)
    notices.propagate = False
    try:
        _answer_if_plain(sys.argv[1:])
        app()
    except HoptrailError as error:
        render.line(f"error: {error}", sys.stderr)
        sys.exit(1)
