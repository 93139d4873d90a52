"""The command that picks among choices."""

import sys
from collections.abc import Iterable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

import hoptrail
from hoptrail.cli.batch_options import Device, Hardware, Ray, Workers
from hoptrail.cli.options import KB, Json, Model
from hoptrail.cli.render import inert, percent, print_each, styled, table
from hoptrail.errors import HoptrailError
from hoptrail.progress import track
from hoptrail.snapshot import CHOICE_MODEL

if TYPE_CHECKING:
    from hoptrail.choosing.results import ChoiceResult, ChoiceScores, ScoredChoice

_SHOWN_FOR_THE_ANSWER, _SHOWN_FOR_OTHERS = 6, 2
_NOTES = {
    "related": "No stated fact was found to answer this; what is shown is only related to it.",
    "text": "Nothing in the KB speaks for this answer; it is the text model's guess.",
    "none": "Nothing speaks for any choice.",
}


def choose(
    kb: KB,
    question: Annotated[str | None, Argument(metavar="QUESTION", help="Leave it out with --file.")] = None,
    choices: Annotated[
        list[str] | None, Option("--choice", "-c", metavar="TEXT", help="A choice; give two or more.")
    ] = None,
    file: Annotated[
        Path | None, Option("--file", metavar="FILE", help="Answer each question in a file.")
    ] = None,
    sources: Annotated[bool, Option("--sources", help="Show the file and line of the evidence.")] = False,
    model: Model = CHOICE_MODEL,
    as_json: Json = False,
    workers: Workers = None,
    ray: Ray = None,
    device: Device = "auto",
) -> None:
    """Pick the likeliest choice, with the facts that speak for each."""
    if file and (question is not None or choices):
        raise HoptrailError("Give a question with its choices, or --file, not both.")
    hardware = Hardware(workers, ray, device)
    hardware.check(bool(file))
    show = _as_json if as_json else partial(_rendered, sources=sources, with_question=bool(file))
    shown: Iterable[str]
    if file:
        from hoptrail.choosing.examples import read_checked
        from hoptrail.cli.batch import choose_all

        opened, examples = hoptrail.open(kb), read_checked([file], need_answers=False)
        shown = choose_all(
            opened, [(each.question, each.choices) for each in examples], show, hardware, model
        )
        shown = shown if sys.stdout.isatty() else track(shown, "Choosing", len(examples))
    elif question is None or not choices:
        raise HoptrailError('Give a question and its choices, as in "QUESTION" -c A -c B, or --file.')
    else:
        shown = [show(hoptrail.open(kb).choose(question, choices, model=model))]
    print_each(shown, as_json)


def _as_json(result: "ChoiceResult") -> str:
    return result.to_json()


def _rendered(result: "ChoiceResult", sources: bool, with_question: bool) -> str:
    lines = [styled(f"? {result.question}", fg="cyan", bold=True)] if with_question else []
    answer = result.choices[result.index]
    for choice in sorted(result.choices, key=lambda choice: (choice is not answer, -choice.probability)):
        is_chosen = choice is answer and result.basis != "none"
        lines.append(styled(f"{choice.probability:4.0%}  {choice.text}", bold=is_chosen))
        lines += _evidence(choice, sources, _SHOWN_FOR_THE_ANSWER if is_chosen else _SHOWN_FOR_OTHERS)
    if result.basis != "stated":
        lines.append(styled(_NOTES[result.basis], fg="yellow"))
    if result.reading:
        outcome = "" if result.basis == "stated" else "  (which leads to none of the choices)"
        lines.append(styled(f"Read as: {result.reading}{outcome}", dim=True))
    return "\n".join([*lines, ""])


def _evidence(choice: "ScoredChoice", sources: bool, most: int) -> list[str]:
    facts = [
        f"{inert(head)} {styled(f'-{relation}->', fg='green')} {inert(tail)}"
        for head, relation, tail in choice.evidence_labels
    ]
    sentences = [f'"{inert(sentence)}"' for sentence in choice.sentences]
    lines = [
        text + (styled(f"  ({file}, line {row})", dim=True) if sources else "")
        for texts, origins in ((facts, choice.sources), (sentences, choice.sentence_sources))
        for text, (file, row) in zip(texts[:most], origins, strict=False)
    ]
    if left := len(facts) + len(sentences) - len(lines):
        lines.append(styled(f"... and {left} more; --json lists all.", dim=True))
    return [f"        {text}" for text in lines]


def choice_scores(scores: "ChoiceScores") -> None:
    """Print what `eval` found, by what the answers rested on."""
    rows = [
        (name, f"{own.questions:,}", percent(own.accuracy), percent(own.confidence))
        for name, own in (*scores.by_basis.items(), ("all", scores))
    ]
    table(("basis", "questions", "accuracy", "confidence"), rows)
