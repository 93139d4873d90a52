"""Questions typed one after another, and the correction of a wrong reading."""

import sys
from collections.abc import Callable, Iterator
from contextlib import suppress
from importlib import import_module

import typer

from hoptrail.cli import render
from hoptrail.errors import HoptrailError
from hoptrail.knowledge_base import KnowledgeBase
from hoptrail.results import Result

_OBJECTIONS = ("no", "wrong", "不对")


def converse(kb: KnowledgeBase, ask: Callable[[str], Result], show: Callable[[Result], str | bytes]) -> None:
    """Answer each line until the input ends. At a terminal, "no" offers other readings to pick from."""
    is_typed = sys.stdin.isatty()
    last: Result | None = None
    for line in prompt():
        if is_typed and last and line.lower() in _OBJECTIONS:
            _offer(kb, last)
            continue
        with suppress(HoptrailError):  # the KB as it was is still good
            kb.refresh()
        last = ask(line)
        typer.echo(show(last))
        if is_typed and last.alternatives:
            typer.secho('Misread? Type "no" to pick another reading.', dim=True, err=True)


def prompt() -> Iterator[str]:
    if sys.stdin.isatty():
        with suppress(ImportError):
            import_module("readline")  # gives `input` history and editing
        _tell("Type a question, or Ctrl-D to leave.")
    while (line := _read("? ")) not in (None, "exit", "quit"):
        if line:
            yield line


def _offer(kb: KnowledgeBase, result: Result) -> None:
    readings = {str(number): each.reading for number, each in enumerate(result.alternatives, 1)}
    if not readings:
        return _tell("That question has no other reading; try other words, or a name in [brackets].")
    for number, reading in readings.items():
        _tell(f"  {number}. {reading}")
    _tell("Type the number of the one that you meant, or Enter for none.")
    while (picked := _read("# ")) and picked not in readings:
        _tell(f"Type {' or '.join(readings)}, or Enter for none.")
    if not picked:
        return _tell("Nothing was saved.")
    try:
        kb.correct(result.question, readings[picked])
    except HoptrailError as error:
        return _tell(f"Not saved. {error}")
    _tell(f"Saved. It takes effect after: hoptrail train {render.shell_word(kb.path)}")


def _read(mark: str) -> str | None:
    try:
        return input(mark if sys.stdin.isatty() and sys.stdout.isatty() else "").strip()
    except EOFError:
        return None


def _tell(text: str) -> None:
    render.line(text, sys.stderr)
