"""Questions with choices: JSON Lines, tables, and CommonsenseQA's and OpenBookQA's formats."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice
from os import PathLike
from pathlib import Path
from string import ascii_lowercase
from typing import Any

from hoptrail.errors import HoptrailError
from hoptrail.formats.text import json_records, json_text, read_text

_HEADINGS = {
    **dict.fromkeys(("question", "questions", "questionstem", "stem", "问题", "题目"), "question"),
    **dict.fromkeys(("choices", "options", "选项"), "choices"),
    **dict.fromkeys(("answer", "answers", "correct", "correctanswer", "答案", "正确答案"), "answer"),
    "answerkey": "key",
    "index": "index",
}
_ONE_CHOICE = re.compile(r"(?:choice|option|answer|选项)([a-z]|\d+)|[a-z]")
_DELIMITERS = "\t;,|"
_LINES_ABOVE_HEADER = 10


@dataclass(frozen=True, slots=True)
class ChoiceExample:
    question: str
    choices: tuple[str, ...]
    answer: int | None
    """The place of the right choice."""
    place: str
    """Where it was read, for messages."""


def has_choices(sources: Sequence[object]) -> bool:
    """By the first question. Whatever is wrong with a source is left for its reader to say."""
    first = next(iter(sources), None)
    if isinstance(first, str | PathLike):
        try:
            first = next(_records(Path(first)), (0, None))[1]
        except HoptrailError as error:
            return isinstance(error, _BadRow)
    return isinstance(first, ChoiceExample) or "choices" in _fields(first)


def read_choices(sources: Iterable[object], need_answers: bool = False) -> list[ChoiceExample]:
    """From files, or from records like those of a JSON Lines file."""
    examples = []
    for number, source in enumerate(sources, 1):
        if isinstance(source, str | PathLike):
            records = [(f"{source}, line {line}", record) for line, record in _records(Path(source))]
            if not records:
                raise HoptrailError(f"{source}: there are no questions in this file.")
        else:
            records = [(f"example {number}", source)]
        examples += [_example(record, place, need_answers) for place, record in records]
    return examples


def _heading(name: object) -> str:
    return re.sub(r"[\W_]+", "", str(name)).lower()


def _fields(record: object) -> dict[str, Any]:
    given = record if isinstance(record, Mapping) else {}
    fields = {_HEADINGS.get(_heading(key), ""): value for key, value in given.items() if value is not None}
    return fields | _fields(fields.pop("question")) if isinstance(fields.get("question"), Mapping) else fields


def _text(value: object) -> str | None:
    return str(value) if type(value) in (int, float) else json_text(value)


def _example(record: object, place: str, need_answers: bool) -> ChoiceExample:
    if isinstance(record, ChoiceExample):
        return record
    fields = _fields(record)
    question = _text(fields.get("question"))
    if not question:
        raise HoptrailError(f'{place}: expected a "question" that is text.')
    labels, choices = _labelled(fields.get("choices"), place)
    answer = _answer(fields, labels, choices, place) if need_answers else None
    return ChoiceExample(question, tuple(choices), answer, place)


def _labelled(given: object, place: str) -> tuple[list[str], list[str]]:
    """From texts, from objects with a label and a text, from two such lists, or from texts by label."""
    pairs: list[tuple[Any, Any]] = []
    if isinstance(given, Mapping) and isinstance(given.get("text"), list):
        labels = given["label"] if isinstance(given.get("label"), list) else []
        pairs = [(labels[at] if at < len(labels) else None, text) for at, text in enumerate(given["text"])]
    elif isinstance(given, Mapping):
        pairs = list(given.items())
    elif isinstance(given, list | tuple):
        pairs = [
            (each.get("label"), each.get("text")) if isinstance(each, Mapping) else (None, each)
            for each in given
        ]
    texts = [_text(text) for _, text in pairs]
    if not texts or None in texts:
        raise HoptrailError(f'{place}: expected "choices", a list of texts.')
    return [(_text(label) or "").casefold() for label, _ in pairs], [text or "" for text in texts]


def _answer(fields: dict[str, Any], labels: list[str], choices: list[str], place: str) -> int:
    """`answer` is a choice's text or else its label, `answerKey` its label, and `index` its place."""
    name = next((name for name in ("key", "answer", "index") if fields.get(name, "") not in ("", [])), None)
    if name is None:
        raise HoptrailError(f'{place}: this question has no "answer".')
    value = fields[name]
    given = _text(value[0] if isinstance(value, list | tuple) and len(value) == 1 else value)
    if not given:
        raise HoptrailError(f"{place}: the answer must be one of the choices.")
    by_text = [(given, choices), (given.casefold(), [choice.casefold() for choice in choices])]
    letters = labels if any(labels) else list(ascii_lowercase[: len(choices)])
    by_label = [(given.casefold().strip("().（）"), letters)]
    is_both = name == "answer" and given in choices and given.casefold() in labels
    if is_both and choices.index(given) != labels.index(given.casefold()):
        raise HoptrailError(
            f'{place}: the answer "{given}" is both a choice and the label of another; '
            'give the label as "answerKey".'
        )
    by_place = [(given, [str(at) for at in range(len(choices))])]
    for wanted, among in {"key": by_label + by_text, "answer": by_text + by_label, "index": by_place}[name]:
        if wanted and wanted in among:
            return among.index(wanted)
    raise HoptrailError(
        f'{place}: the answer "{given}" is none of the choices; give its text or its letter, '
        'or its place from 0 as "index".'
    )


class _BadRow(HoptrailError):
    """A fault under a header that has choices."""


def _records(path: Path) -> Iterator[tuple[int, object]]:
    text = read_text(path)
    return json_records(path, text) if text.lstrip().startswith("{") else _table_records(path, text)


def _column(name: str) -> str:
    """Its field; for a column of one choice, "#" and its label."""
    single = _ONE_CHOICE.fullmatch(name)
    return _HEADINGS.get(name) or (f"#{single[1] or name}" if single else "")


def _header(path: Path, text: str) -> tuple[int, str, list[str]]:
    """Its line, the delimiter, and the columns."""
    for number, line in enumerate(islice(io.StringIO(text[:50_000]), _LINES_ABOVE_HEADER), 1):
        for delimiter in _DELIMITERS:
            columns = [_column(_heading(cell)) for cell in line.split(delimiter)]
            # "Answer 1" and "Answer 2" are choices only beside a column that says which is right.
            are_answers = len(re.findall(r"(?i)answer[ _]*\d", line)) > 1 and "answer" not in columns
            singles = [column for column in columns if column.startswith("#")]
            if "question" in columns and ("choices" in columns or (len(singles) > 1 and not are_answers)):
                return number, delimiter, columns
    raise HoptrailError(
        f'{path}: expected JSON Lines, or a table with the columns "question" and either "choices" '
        '(with | between them) or "A", "B" and so on.'
    )


def _table_records(path: Path, text: str) -> Iterator[tuple[int, object]]:
    above, delimiter, columns = _header(path, text)
    lines = list(io.StringIO(text))
    header = next(csv.reader(lines[above - 1 : above], delimiter=delimiter, skipinitialspace=True))
    rows = csv.reader(lines[above:], delimiter=delimiter, skipinitialspace=True, strict=True)
    number = above + 1
    try:
        for cells in rows:
            if any(map(str.strip, cells[len(columns) :])):
                raise _BadRow.at(path, number, "there are too many columns; is a cell missing its quotes?")
            if any(map(str.strip, cells)) and cells != header:
                yield number, _row_record(dict(zip(columns, map(str.strip, cells), strict=False)))
            number = above + rows.line_num + 1
    except csv.Error as error:
        raise _BadRow.at(path, number, f"a quoted cell is not closed properly ({error}).") from None


def _row_record(row: dict[str, str]) -> dict[str, object]:
    singles = {column[1:]: cell for column, cell in row.items() if column.startswith("#") and cell}
    choices = row["choices"].split("|") if "choices" in row else singles
    # A table's "index" is as a rule the number of the row.
    return {
        "answerKey": row.get("key"),
        "question": row.get("question"),
        "choices": choices,
        "answer": row.get("answer"),
    }
