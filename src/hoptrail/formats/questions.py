"""Questions, with or without answers: JSON Lines, tables, plain lines and MetaQA's format."""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from itertools import chain, islice
from os import PathLike
from pathlib import Path
from typing import Any

from hoptrail.errors import HoptrailError
from hoptrail.formats.choices import has_choices
from hoptrail.formats.files import is_binary_table, read_sheets
from hoptrail.formats.text import is_json_lines, json_records, json_text, numbered_lines, read_text, suffix_of
from hoptrail.literals import YES_OR_NO

_HEADINGS = {
    "question": "question",
    "questions": "question",
    "问题": "question",
    "answers": "answers",
    "answer": "answers",
    "答案": "answers",
    "entities": "entities",
    "type": "type",
    "value": "value",
}
_LISTS = ("answers", "entities")
_LINES_ABOVE_HEADER = 5


@dataclass(frozen=True, slots=True)
class Example:
    """A question and its answers, as ids or names. `entities` and `type` serve reports only."""

    question: str
    answers: tuple[str, ...] = ()
    entities: tuple[str, ...] = ()
    type: str | None = None
    value: float | bool | None = None
    """The number, or the yes or no, that the question asks for."""


QuestionSource = str | PathLike[str] | Example | Mapping[str, Any]


def read_examples(sources: QuestionSource | Iterable[QuestionSource]) -> list[Example]:
    """Questions with answers, from files or from records like those of a JSON Lines file."""
    if isinstance(sources, str | PathLike | Example | Mapping):
        sources = [sources]
    examples = []
    for place, source in enumerate(sources, 1):
        if isinstance(source, Example):
            examples.append(source)
        elif isinstance(source, str | PathLike):
            examples += read_questions(Path(source), need_answers=True)
        else:
            examples.append(_example(source, f"example {place}", need_answers=True))
    return examples


def read_questions(path: Path, need_answers: bool = False) -> list[Example]:
    examples = [_example(record, place, need_answers) for place, record in _records(path, need_answers)]
    if not examples:
        raise HoptrailError(f"{path}: there are no questions in this file.")
    return examples


def _example(record: object, place: str, need_answers: bool) -> Example:
    given = record if isinstance(record, Mapping) else {}
    fields = {_HEADINGS.get(key): value for key, value in given.items() if value is not None}
    question = json_text(fields.get("question"))
    if not question and has_choices([record]):
        raise HoptrailError(f"{place}: this question has choices, so it is for `hoptrail choose`.")
    if not question:
        raise HoptrailError(f'{place}: expected a "question" that is text.')
    value = _value(fields.get("value", ""), place)
    if need_answers and "answers" not in fields and value is None:
        raise HoptrailError(f'{place}: this question has no "answers".')
    answers, entities = (_texts(fields.get(name, []), place, name) for name in _LISTS)
    return Example(question, answers, entities, json_text(fields.get("type")) or None, value)


def _value(given: object, place: str) -> float | bool | None:
    text = str(given).strip().lower()
    if not text or text in YES_OR_NO:
        return YES_OR_NO.get(text)
    try:
        return float(text)
    except ValueError:
        raise HoptrailError(f'{place}: "value" must be a number, true or false.') from None


def _texts(value: object, place: str, name: str) -> tuple[str, ...]:
    values = value if isinstance(value, list | tuple | set) else [value]
    texts = [str(item) if type(item) in (int, float) else json_text(item) for item in values]
    if None in texts:
        raise HoptrailError(f'{place}: "{name}" must be a list of ids or names.')
    return tuple(filter(None, texts))


def _records(path: Path, need_answers: bool) -> Iterator[tuple[str, Any]]:
    """Each question's place, for messages, and its fields."""
    if is_binary_table(path):
        sheets = read_sheets(path)
    elif is_json_lines(path, text := read_text(path)):
        return ((f"{path}, line {number}", record) for number, record in json_records(path, text))
    elif suffix_of(path) == ".csv" or _has_columns(text):
        from hoptrail.formats.delimited import delimited_sheet

        sheets = [delimited_sheet(path, text, "\t;,")]
    else:  # commas belong to the question here; only a tab sets answers apart
        return _fields(
            str(path), [], [(number, line.split("\t")) for number, line in numbered_lines(text)], 2
        )
    return chain.from_iterable(
        _fields(
            str(sheet.origin),
            sheet.header or [],
            [(number, [cell or "" for cell in cells]) for number, *cells in sheet.cells.iter_rows()],
            1 + (need_answers or sheet.origin.is_typed),
        )
        for sheet in sheets
    )


def _fields(
    place: str, header: list[str], rows: list[tuple[int, list[str]]], width: int
) -> Iterator[tuple[str, Any]]:
    """`width` is how many of question and answers a table with no header may have."""
    opening = [header, *(cells for _, cells in rows[:_LINES_ABOVE_HEADER])]
    first = next((n for n, cells in enumerate(opening) if "question" in map(_heading, cells)), None)
    header = ["question", "answers"][:width] if first is None else opening[first]
    names = [_heading(cell) for cell in header[: max(n for n, cell in enumerate(header) if cell) + 1]]
    for number, cells in rows[first:]:
        if any(cell.strip() for cell in cells[len(names) :]):
            problem = "there are too many columns; quote a cell that holds commas, and put | between answers."
            raise HoptrailError.at(place, number, problem)
        if first is None or cells != header:
            fields = zip(names, cells, strict=False)
            lists = {name: re.split("[|\x1f]", cell) if name in _LISTS else cell for name, cell in fields}
            yield f"{place}, line {number}", lists


def _heading(cell: str) -> str:
    return _HEADINGS.get(cell.strip(' ":').lower(), "")


def _has_columns(text: str) -> bool:
    lines = (
        re.split(r"[\t,;]", line) for _, line in islice(numbered_lines(text[:10_000]), _LINES_ABOVE_HEADER)
    )
    return any(len(cells) > 1 and "question" in map(_heading, cells) for cells in lines)
