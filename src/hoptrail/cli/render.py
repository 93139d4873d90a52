"""Results for people to read. Users' text is shown as text, never obeyed by the terminal."""

import logging
import re
import shlex
import sys
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, TextIO

import typer

from hoptrail.results import Result

if TYPE_CHECKING:
    from hoptrail.evaluation.metrics import Evaluation

_CONTROLS = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069]")


def inert(text: str) -> str:
    return _CONTROLS.sub(lambda control: control[0].encode("unicode_escape").decode(), text)


def styled(text: str, **style: Any) -> str:
    return typer.style(inert(text), **style)


def line(text: str, stream: TextIO | None = None) -> None:
    typer.echo(inert(text), stream)


def shell_word(path: Path) -> str:
    return shlex.quote(str(path))


class Notices(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        line(("note: " if record.levelno > logging.INFO else "") + record.getMessage(), sys.stderr)


def result(shown: Result, sources: bool = False, with_question: bool = False) -> str:
    lines = [styled(f"? {shown.question}", fg="cyan", bold=True)] if with_question else []
    lines += [
        styled(f'Took "{shown.question[slice(*entity.span)]}" to mean {entity.label}.', fg="yellow")
        for entity in shown.entities
        if entity.corrected
    ]
    if shown.value is not None:
        lines.append(styled(_value(shown), fg="cyan", bold=True))
    elif shown.reason:
        lines.append(styled(f"Unknown. {shown.reason}", fg="yellow"))
    for answer in shown.answers:
        lines.append(styled(answer.label, bold=shown.value is None))
        if answer.inferred:
            lines[-1] += styled(f"  (inferred, score {answer.score:.2f})", fg="yellow")
        for (head, relation, tail), (file, row) in zip(answer.evidence_labels, answer.sources, strict=True):
            origin = styled(f"  ({file}, line {row})", dim=True) if sources else ""
            lines.append(f"    {inert(head)} {styled(f'-{relation}->', fg='green')} {inert(tail)}{origin}")
    notes = []
    if shown.total > len(shown.answers):
        notes.append(f"... and {shown.total - len(shown.answers):,} more; --top 0 shows all.")
    if shown.truncated and shown.answers:
        notes.append("The work limit cut the search short, so there may be more answers.")
    if shown.suggestions:
        notes.append("Did you mean: " + ", ".join(f"[{name}]" for name in shown.suggestions))
    if shown.reading:
        confidence = f"  (confidence {shown.confidence:.2f})" if shown.confidence else ""
        notes.append(f"Read as: {shown.reading}{confidence}")
    else:
        notes += [f"Perhaps: {alternative.reading}" for alternative in shown.alternatives]
    return "\n".join([*lines, *(styled(note, dim=True) for note in notes), ""])


def _value(shown: Result) -> str:
    if isinstance(shown.value, bool):
        return "Yes." if shown.value else f"No. {shown.reason}"
    return f"{shown.value:,}" if isinstance(shown.value, int) else f"{shown.value:,.10g}"


def evaluation(scores: "Evaluation") -> None:
    measures = {
        "Hits@1": "hits_at_1",
        "MRR": "mrr",
        "paper's MRR": "paper_mrr",
        "F1": "f1",
        "linking": "linking",
        "unknown": "unknown",
    }
    measures["calibration error"] = "calibration_error"
    if scores.refused is not None:
        measures["rightly refused"] = "refused"
    rows = [
        (name, f"{own.questions:,}", *(percent(getattr(own, field)) for field in measures.values()))
        for name, own in (*scores.by_type.items(), ("all", scores))
    ]
    table(("type", "questions", *measures), rows)


def percent(share: float | None) -> str:
    return "-" if share is None else f"{100 * share:.1f}"


def print_each(texts: Iterable[str], as_data: bool) -> None:
    """Data is UTF-8 whatever the locale, and goes to a file or a pipe in blocks."""
    if not as_data or sys.stdout.isatty():
        for text in texts:
            typer.echo(text.encode() if as_data else text)
        return
    try:
        sys.stdout.buffer.writelines(f"{text}\n".encode() for text in texts)
    finally:
        sys.stdout.buffer.flush()


def table(headings: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    from rich import box
    from rich.console import Console
    from rich.table import Column, Table
    from rich.text import Text

    first, *others = headings
    columns = [Column(first, overflow="fold"), *(Column(heading, justify="right") for heading in others)]
    table = Table(*columns, box=box.SIMPLE_HEAD)
    for row in rows:
        table.add_row(*(Text(inert(cell)) for cell in row))
    Console().print(table)
