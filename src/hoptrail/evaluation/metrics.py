"""Hits@1, both MRRs, F1, calibration and linking accuracy. An `unknown` is a miss."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from statistics import fmean

from hoptrail.formats.questions import Example
from hoptrail.linking.linker import BRACKETED
from hoptrail.linking.names import Names
from hoptrail.results import Result

_VALUE_TOLERANCE = 1e-4
_BINS = 10


@dataclass(frozen=True, slots=True)
class Scores:
    """Shares from 0 to 1, or None where no question of the kind was asked."""

    questions: int
    hits_at_1: float | None
    acc: float | None
    """Hits@1 again, by the name that the question-aware GCN's paper gives it."""
    mrr: float | None
    """One over the rank of the first right answer."""
    paper_mrr: float | None
    """That paper's MRR: one over the rank, averaged over all right answers, so 0.75 at best for two."""
    f1: float | None
    unknown: float | None
    """These six are over the questions that have answers or a value."""
    linking: float | None
    """Over the questions that say which entities they name: exactly those were linked."""
    refused: float | None
    """Over the questions whose list of answers is empty: the result was `unknown`."""
    calibration_error: float | None
    """Over the answered questions: the expected gap between confidence and Hits@1, in ten equal bins."""


@dataclass(frozen=True, slots=True)
class Evaluation(Scores):
    by_type: dict[str, Scores]


_Marks = dict[str, float]
_OF_ANSWERS = ("hits_at_1", "mrr", "paper_mrr", "f1")
_MEASURES = (*_OF_ANSWERS, "unknown", "linking", "refused")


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
    means = {measure: fmean(values) if values else None for measure, values in columns.items()}
    return means | {"acc": means["hits_at_1"], "calibration_error": _calibration_error(marks)}


def _calibration_error(marks: list[_Marks]) -> float | None:
    answered = [own for own in marks if "confidence" in own]
    gaps = [0.0] * _BINS
    for own in answered:
        gaps[min(int(own["confidence"] * _BINS), _BINS - 1)] += own["confidence"] - own.get("hits_at_1", 0)
    return sum(map(abs, gaps)) / len(answered) if answered else None


def _mark(example: Example, result: Result, names: Names) -> _Marks:
    def match(expected: Sequence[str], found: list[str]) -> tuple[list[bool], list[float]]:
        """Which of `found` are expected, and the rank of each of `expected`: infinite if it is absent."""
        ranks = {each: rank for rank, each in reversed(list(enumerate(found, 1)))}
        meant = [
            {text} if text in ranks else {names.graph.identify(node)[0] for node in names.nodes(text)}
            for text in dict.fromkeys(expected)
        ]
        right = set().union(*meant)
        best = [min((ranks[each] for each in own if each in ranks), default=math.inf) for own in meant]
        return [each in right for each in found], best

    marks: _Marks = {"confidence": result.confidence} if result.status == "answered" else {}
    if entities := example.entities or BRACKETED.findall(example.question):
        linked, ranks = match(entities, [entity.id for entity in result.entities])
        marks["linking"] = max(ranks) < math.inf and all(linked)
    if example.value is None and not example.answers:
        return marks | {"refused": result.status == "unknown"}
    marks["unknown"] = result.status == "unknown"
    if example.value is not None:
        return marks | dict.fromkeys(_OF_ANSWERS, _is_same_value(example.value, result.value))
    right, ranks = match(example.answers, [answer.id for answer in result.answers])
    if not any(right):
        return marks | dict.fromkeys(_OF_ANSWERS, 0)
    precision, recall = fmean(right), fmean(rank < math.inf for rank in ranks)
    return marks | {
        "hits_at_1": right[0],
        "mrr": 1 / min(ranks),
        "paper_mrr": fmean(1 / rank for rank in ranks),
        "f1": 2 * precision * recall / (precision + recall),
    }


def _is_same_value(expected: float | bool, found: float | bool | None) -> bool:
    # To Python, True is 1; but "yes" is no answer to "how many".
    if found is None or isinstance(expected, bool) != isinstance(found, bool):
        return False
    return math.isclose(expected, found, rel_tol=_VALUE_TOLERANCE)
