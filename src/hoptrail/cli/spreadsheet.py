"""Results as CSV that a spreadsheet opens as text, with nothing to run."""

import csv
import io
import re

from hoptrail.results import Result

_COLUMNS = "question,status,answer,id,score,inferred,value,total,reason,evidence,sources"
HEADER = "\ufeff" + _COLUMNS
"""Without the mark at its start, Excel reads UTF-8 in the system's own encoding. Write it as UTF-8."""

_CONTROLS = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069]")
_NUMBER = re.compile(r"-?[0-9]+(\.[0-9]+)?")
# Where the list separator is a semicolon, a spreadsheet starts a new cell there, whatever the quotes.
_FORMULA = re.compile(r'(?:^|(?<=;))(?=[\s"]*[=+\-@＝＋－＠])')


def rows(result: Result) -> str:
    """A line for each answer, or one for a result that has none. Like `HEADER`, it lacks its last newline."""
    value = "" if result.value is None else str(result.value).lower().removesuffix(".0")
    answers: list[tuple[tuple[object, ...], str, str]] = [
        (
            (answer.label, answer.id, answer.score, str(answer.inferred).lower()),
            " | ".join(f"{head} -{relation}-> {tail}" for head, relation, tail in answer.evidence_labels),
            " | ".join(f"{file}:{row}" for file, row in answer.sources),
        )
        for answer in result.answers
    ]
    bare = (("", "", result.confidence if result.status == "answered" else "", ""), "", "")
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(
        map(
            _as_text,
            (result.question, result.status, *answer, value, result.total, result.reason or "", *proof),
        )
        for answer, *proof in answers or [bare]
    )
    return text.getvalue().removesuffix("\n")


def _as_text(cell: object) -> str:
    text = _CONTROLS.sub(" ", str(cell))
    return text if _NUMBER.fullmatch(text) else _FORMULA.sub("'", text)
