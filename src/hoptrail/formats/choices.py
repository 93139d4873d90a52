"""Questions with choices: JSON Lines, tables, and CommonsenseQA's and OpenBookQA's formats."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from string import ascii_lowercase
from typing import TYPE_CHECKING, Any

from hoptrail.errors import HoptrailError
from hoptrail.formats.files import is_binary_table, read_sheets
from hoptrail.formats.text import is_json_lines, json_records, json_text, read_text

if TYPE_CHECKING:
    from hoptrail.formats.sheet import Sheet

_HEADINGS = {
    **dict.fromkeys(("question", "questions", "questionstem", "stem", "问题", "题目"), "question"),
    **dict.fromkeys(("choices", "options", "选项"), "choices"),
    **dict.fromkeys(("answer", "answers", "correct", "correctanswer", "答案", "正确答案"), "answer"),
    "answerkey": "key",
    "index": "index",
    "id": "id",
    "questionconcept": "concept",
}
_ONE_CHOICE = re.compile(r"(?:choice|option|answer|选项)([a-z]|\d+)|[a-z]")


@dataclass(frozen=True, slots=True)
class ChoiceExample:
    question: str
    choices: tuple[str, ...]
    answer: int | None
    """The place of the right choice."""
    place: str
    """Where it was read, for messages."""
    id: str = ""
    concept: str = ""
    """CommonsenseQA's `question_concept`: a target for training, never an input to answering."""


def has_choices(sources: Sequence[object]) -> bool:
    """By the first question. Whatever is wrong with a source is left for its reader to say."""
    first = next(iter(sources), None)
    if isinstance(first, str | PathLike):
        try:
            records, sheets = _opened(Path(first))
            return "choices" in _fields(next(records, (0, None))[1]) or any(map(_header, sheets))
        except HoptrailError:
            return False
    return isinstance(first, ChoiceExample) or "choices" in _fields(first)


def read_choices(sources: Iterable[object], need_answers: bool = False) -> list[ChoiceExample]:
    """From files, or from records like those of a JSON Lines file."""
    examples = []
    for number, source in enumerate(sources, 1):
        if isinstance(source, str | PathLike):
            records = list(_records(Path(source)))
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
    identifier, concept = (_text(fields.get(name)) or "" for name in ("id", "concept"))
    return ChoiceExample(question, tuple(choices), answer, place, identifier, concept)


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


def _opened(path: Path) -> "tuple[Iterator[tuple[int, Any]], list[Sheet]]":
    """JSON records, or else sheets."""
    if is_binary_table(path):
        return iter(()), read_sheets(path)
    if is_json_lines(path, text := read_text(path)):
        return json_records(path, text), []
    from hoptrail.formats.delimited import delimited_sheet

    return iter(()), [delimited_sheet(path, text, "\t;,")]


def _records(path: Path) -> Iterator[tuple[str, object]]:
    records, sheets = _opened(path)
    yield from ((f"{path}, line {number}", record) for number, record in records)
    tables = [(sheet, header) for sheet in sheets if (header := _header(sheet))]
    if sheets and not tables:
        raise HoptrailError(
            f'{path}: expected JSON Lines, or a table with the columns "question" and either "choices" '
            '(with | between them) or "A", "B" and so on.'
        )
    for sheet, (place, columns) in tables:
        for number, *cells in (sheet if place is None else sheet.under(place)).cells.iter_rows():
            row = {column: cell for column, cell in zip(columns, cells, strict=False) if cell}
            yield f"{sheet.origin}, line {number}", _row_record(row)


def _column(name: str) -> str:
    """Its field; for a column of one choice, "#" and its label."""
    single = _ONE_CHOICE.fullmatch(name)
    return _HEADINGS.get(name) or (f"#{single[1] or name}" if single else "")


def _header(sheet: "Sheet") -> tuple[int | None, list[str]] | None:
    """Its place among the rows, unless the format keeps it apart, and the columns."""
    for place, cells in enumerate([sheet.header] if sheet.header else sheet.opening()):
        names = [_heading(cell) for cell in cells]
        columns = [_column(name) for name in names]
        # "Answer 1" and "Answer 2" are choices only beside a column that says which is right.
        are_answers = "answer1" in names and "answer" not in columns
        singles = [column for column in columns if column.startswith("#")]
        if "question" in columns and ("choices" in columns or (len(singles) > 1 and not are_answers)):
            return None if sheet.header else place, columns
    return None


def _row_record(row: dict[str, str]) -> dict[str, object]:
    """Without "index", which in a table is as a rule the number of the row."""
    columns = sorted((column for column in row if column.startswith("#")), key=lambda each: (len(each), each))
    singles = {column[1:]: row[column] for column in columns}
    choices = re.split("[|\x1f]", row["choices"]) if "choices" in row else singles
    return {
        "question": row.get("question"),
        "choices": choices,
        "answer": row.get("answer"),
        "answerKey": row.get("key"),
        "id": row.get("id"),
        "question_concept": row.get("concept"),
    }
