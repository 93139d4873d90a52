"""The `hoptrail` command."""

import io
import logging
import sys
from collections.abc import Iterable
from functools import partial
from pathlib import Path
from typing import Annotated

import orjson
import typer
from typer import Argument, Option

import hoptrail
from hoptrail.cli import render
from hoptrail.cli.options import ManyValuesCommand, parse_settings
from hoptrail.cli.prompt import prompt
from hoptrail.errors import HoptrailError
from hoptrail.folder import DEFAULT_MODEL
from hoptrail.jit import interpreting
from hoptrail.progress import track
from hoptrail.results import Result

app = typer.Typer(
    help="Ask a knowledge graph in plain English or Chinese, and see the facts behind each answer.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)

KB = Annotated[Path, Argument(metavar="KB", help="The folder that `build` made.")]
Model = Annotated[str, Option(metavar="NAME", help="The model to use.")]
Json = Annotated[bool, Option("--json", help="Print one JSON object a line.")]
Encoder = Annotated[str | None, Option(metavar="NAME", help="A Hugging Face encoder, or a folder with one.")]
Seed = Annotated[int | None, Option(metavar="N", help="The seed for training.")]
Set = Annotated[list[str] | None, Option("--set", metavar="SETTING=VALUE", help="Change a training setting.")]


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


@app.command()
def demo() -> None:
    """Build the bundled graph of novels, and ask it questions."""
    from hoptrail.demo import QUESTIONS, open_demo

    kb = open_demo()
    for question in QUESTIONS:
        typer.echo(render.result(kb.ask(question, top=3), with_question=True))
    render.line(f"Ask your own: hoptrail ask {render.shell_word(kb.path)}")


@app.command(cls=ManyValuesCommand)
def build(
    facts: Annotated[
        list[Path], Argument(metavar="FACTS", help="TSV, CSV, |-separated or JSON Lines files.")
    ],
    output: Annotated[Path, Option("--output", "-o", metavar="KB", help="The folder to write.")],
    labels: Annotated[list[Path] | None, Option(metavar="FILE", help="Rows of id, name and aliases.")] = None,
    questions: Annotated[list[Path] | None, Option(metavar="FILE...", help="Questions with answers.")] = None,
    no_train: Annotated[bool, Option("--no-train", help="Only index the graph.")] = False,
    values: Annotated[list[str] | None, Option(metavar="RELATION", help="Its numbers are values.")] = None,
    ids: Annotated[
        list[str] | None, Option(metavar="RELATION", help="Its numbers are ids of entities.")
    ] = None,
    encoder: Encoder = None,
    seed: Seed = None,
    settings: Set = None,
) -> None:
    """Index files of facts, and learn to answer questions about them."""
    kb = hoptrail.build(
        facts,
        output,
        labels=labels or (),
        questions=questions or (),
        train=not no_train,
        values=values or (),
        ids=ids or (),
        encoder=encoder,
        seed=seed,
        settings=parse_settings(settings),
    )
    render.built(output, kb.info())


@app.command(cls=ManyValuesCommand)
def train(
    kb: KB,
    files: Annotated[list[Path] | None, Argument(metavar="FILE", help="Questions with answers.")] = None,
    dev: Annotated[
        list[Path] | None, Option(metavar="FILE...", help="Questions to score afterwards.")
    ] = None,
    forget: Annotated[bool, Option("--forget", help="Drop the examples given before.")] = False,
    model: Model = DEFAULT_MODEL,
    encoder: Encoder = None,
    seed: Seed = None,
    settings: Set = None,
) -> None:
    """Learn from example questions, and from those given before."""
    from hoptrail.formats.questions import read_examples

    opened, held_out = hoptrail.open(kb), read_examples(dev or ())
    opened.train(
        files or (), model=model, encoder=encoder, seed=seed, settings=parse_settings(settings), forget=forget
    )
    render.built(kb, opened.info())
    if held_out:
        render.evaluation(opened.evaluate(held_out, model=model))


@app.command()
def ask(
    kb: KB,
    question: Annotated[str | None, Argument(metavar="QUESTION", help="Leave it out for a prompt.")] = None,
    file: Annotated[
        Path | None, Option("--file", metavar="FILE", help="Answer each question in a file.")
    ] = None,
    top: Annotated[int, Option(metavar="N", min=0, help="Answers to show; 0 for all.")] = 10,
    sources: Annotated[bool, Option("--sources", help="Show the file and line of each fact.")] = False,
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
        shown = answer_all(opened, questions, show, top, model)
        shown = shown if sys.stdout.isatty() else track(shown, "Answering", len(questions))
    elif question is None:
        shown = (show(opened.ask(text, top=top, model=model)) for text in prompt())
    else:
        with interpreting():
            shown = [show(opened.ask(question, top=top, model=model))]
    for text in shown:
        typer.echo(text.encode() if as_json else text)  # JSON is UTF-8 whatever the locale


@app.command("eval")
def evaluate(
    kb: KB,
    files: Annotated[list[Path], Argument(metavar="FILE", help="Questions with answers.")],
    model: Model = DEFAULT_MODEL,
    as_json: Json = False,
) -> None:
    """Score the model on questions with known answers."""
    evaluation = hoptrail.open(kb).evaluate(files, model=model)
    if as_json:
        print(orjson.dumps(evaluation).decode())
    else:
        render.evaluation(evaluation)


@app.command()
def info(kb: KB, as_json: Json = False) -> None:
    """Show what a KB holds."""
    details = hoptrail.open(kb).info()
    if as_json:
        print(orjson.dumps(details).decode())
    else:
        render.info(details)


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(
            errors="backslashreplace"
        )  # a name that the terminal lacks is no reason to stop
    notices = logging.getLogger("hoptrail")
    notices.handlers = [render.Notices()]
    notices.setLevel(logging.INFO)
    notices.propagate = False
    try:
        app()
    except HoptrailError as error:
        render.line(f"error: {error}", sys.stderr)
        sys.exit(1)
