"""The command that answers questions."""

import os
import sys
from collections.abc import Callable, Iterable
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

import hoptrail
from hoptrail.cli import render, spreadsheet
from hoptrail.cli.batch_options import Device, Hardware, Ray, Workers
from hoptrail.cli.options import KB, Infer, Json, Model
from hoptrail.cli.prompt import converse
from hoptrail.errors import HoptrailError
from hoptrail.folder import DEFAULT_MODEL
from hoptrail.jit import interpreting
from hoptrail.progress import track
from hoptrail.results import Result


def ask(
    kb: KB,
    question: Annotated[str | None, Argument(metavar="QUESTION", help="Leave it out for a prompt.")] = None,
    file: Annotated[
        Path | None, Option("--file", metavar="FILE", help="Answer each question in a file.")
    ] = None,
    top: Annotated[int, Option(metavar="N", min=0, help="Answers to show; 0 for all.")] = 10,
    sources: Annotated[bool, Option("--sources", help="Show the file and line of each fact.")] = False,
    infer: Infer = False,
    model: Model = DEFAULT_MODEL,
    as_json: Json = False,
    as_csv: Annotated[bool, Option("--csv", help="Print a table for a spreadsheet.")] = False,
    workers: Workers = None,
    ray: Ray = None,
    device: Device = "auto",
) -> None:
    """Answer a question, with the facts that prove each answer."""
    if file and question is not None:
        raise HoptrailError("Give a question or --file, not both.")
    if as_json and as_csv:
        raise HoptrailError("Give --json or --csv, not both.")
    hardware = Hardware(workers, ray, device)
    hardware.check(bool(file))
    _check_places(kb, question, file)
    opened = hoptrail.open(kb)
    answer = partial(opened.ask, top=top, model=model, infer=infer)
    is_typed = not file and (question is not None or sys.stdin.isatty())
    for_people = partial(render.result, sources=sources, with_question=not is_typed)
    show: Callable[[Result], str] = spreadsheet.rows if as_csv else Result.to_json if as_json else for_people

    def printable(text: str) -> str | bytes:
        return text.encode() if as_json or as_csv else text  # these are UTF-8 whatever the locale

    shown: Iterable[str] = ()
    if file:
        from hoptrail.cli.batch import answer_all
        from hoptrail.formats.questions import read_questions

        questions = [example.question for example in read_questions(file)]
        shown = answer_all(opened, questions, show, hardware, top=top, model=model, infer=infer)
        shown = shown if sys.stdout.isatty() else track(shown, "Answering", len(questions))
    elif question is not None:
        with interpreting(model == DEFAULT_MODEL and not infer):
            shown = [show(answer(question))]
    render.print_each(chain([spreadsheet.HEADER] * as_csv, shown), as_json or as_csv)
    if question is None and not file:
        converse(opened, answer, lambda result: printable(show(result)))


def _check_places(kb: Path, question: str | None, file: Path | None) -> None:
    """The usual slips. Not with `Path`'s methods, which raise for a name as long as a question may be."""
    if question is None and not file and " " in kb.name and not os.path.exists(kb):  # noqa: PTH110
        raise HoptrailError(f'{kb} does not exist; the KB comes first, as in `hoptrail ask KB "QUESTION"`.')
    if question and os.path.isfile(question):  # noqa: PTH113
        render.line(f"note: {question} is taken as a question; --file reads a file of them.", sys.stderr)
