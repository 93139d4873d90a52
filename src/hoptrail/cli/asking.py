"""The command that answers questions."""

import sys
from collections.abc import Iterable
from functools import partial
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

import hoptrail
from hoptrail.cli import render
from hoptrail.cli.options import KB, Infer, Json, Model
from hoptrail.cli.prompt import prompt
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
) -> None:
    """Answer a question, with the facts that prove each answer."""
    if file and question is not None:
        raise HoptrailError("Give a question or --file, not both.")
    opened = hoptrail.open(kb)
    is_typed = not file and (question is not None or sys.stdin.isatty())
    show = Result.to_json if as_json else partial(render.result, sources=sources, with_question=not is_typed)
    shown: Iterable[str]
    if file:
        from hoptrail.cli.batch import answer_all
        from hoptrail.formats.questions import read_questions

        questions = [example.question for example in read_questions(file)]
        shown = answer_all(opened, questions, show, top, model, infer)
        shown = shown if sys.stdout.isatty() else track(shown, "Answering", len(questions))
    elif question is None:
        shown = (show(opened.ask(text, top=top, model=model, infer=infer)) for text in prompt())
    else:
        with interpreting(model == DEFAULT_MODEL and not infer):
            shown = [show(opened.ask(question, top=top, model=model, infer=infer))]
    for text in shown:
        typer.echo(text.encode() if as_json else text)  # JSON is UTF-8 whatever the locale
