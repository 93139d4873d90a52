"""Hits@1, MRR, F1 and linking accuracy. An `unknown` is a miss."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from statistics import fmean

from hoptrail.formats.questions import Example
from hoptrail.linking.linker import BRACKETED
from hoptrail.linking.names import Names
from hoptrail.results import Result


@dataclass(frozen=True, slots=True)
class Scores:
    """Shares from 0 to 1, or None where no question of the kind was asked."""

    questions: int
    hits_at_1: float | None
    mrr: float | None
    f1: float | None
    unknown: float | None
    """These four are over the questions that have answers."""
    linking: float | None
    """Over the questions that say which entities they name: exactly those were linked."""
    refused: float | None
    """Over the questions whose list of answers is empty: the result was `unknown`."""


@dataclass(frozen=True, slots=True)
class Evaluation(Scores):
    by_type: dict[str, Scores]


_Marks = dict[str, float]
_MEASURES = ("hits_at_1", "mrr", "f1", "unknown", "linking", "refused")


def evaluate(examples: Sequence[Example], results: Iterable[Result], names: Names) -> Evaluation:
    """`results` must hold every answer, not only the first few."""
    marks = [_mark(example, result, names) for example, result in zip(examples, results, strict=True)]
    by_type: dict[str, list[_Marks]] = {}
    for example, own in zip(examples, marks, strict=True):
        if example.type:
            by_type.setdefault(example.type, []).append(own)
    types = {name: Scores(len(own), **_means(own)) for name, own in sorted(by_type.items())}
    return Evaluation(len(marks), **_means(marks), by_type=types)


def _means(marks: list[_Marks]) -> dict[str, float | None]:
    columns = {measure: [own[measure] for own in marks if measure in own] for measure in _MEASURES}
    return {measure: fmean(values) if values else None for measure, values in columns.items()}


def _mark(example: Example, result: Result, names: Names) -> _Marks:
    def match(expected: Sequence[str], found: list[str]) -> tuple[list[bool], float]:
        """Which of `found` are expected, and the share of `expected` that was found."""
        ids = set(found)
        meant = [
            {text} if text in ids else {names.graph.identify(node)[0] for node in names.nodes(text)}
            for text in set(expected)
        ]
        right = set().union(*meant)
        return [each in right for each in found], fmean(not ids.isdisjoint(own) for own in meant)

    marks: _Marks = {}
    if entities := example.entities or BRACKETED.findall(example.question):
        linked, recall = match(entities, [entity.id for entity in result.entities])
        marks["linking"] = recall == 1 and all(linked)
    if not example.answers:
        return marks | {"refused": result.status == "unknown"}
    right, recall = match(example.answers, [answer.id for answer in result.answers])
    marks |= {"hits_at_1": 0, "mrr": 0, "f1": 0, "unknown": result.status == "unknown"}
    if recall:
        precision, rank = fmean(right), right.index(True) + 1
        marks |= {
            "hits_at_1": rank == 1,
            "mrr": 1 / rank,
            "f1": 2 * precision * recall / (precision + recall),
        }
    return marks
