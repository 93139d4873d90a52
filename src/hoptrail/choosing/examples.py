"""Sets of questions with choices: reading them within the limits, and scoring the results."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from statistics import fmean

import numpy as np

from hoptrail.arrays import Array
from hoptrail.choosing.limits import checked_choices, plain_choices
from hoptrail.choosing.results import ChoiceResult, ChoiceScores
from hoptrail.errors import HoptrailError
from hoptrail.formats.choices import ChoiceExample, read_choices
from hoptrail.progress import track

_ROUNDING = 1e-6


def read_checked(sources: Iterable[object], need_answers: bool) -> list[ChoiceExample]:
    """A bad question shows now, with its line, and not after those before it have been answered."""
    examples = read_choices(sources, need_answers)
    for example in examples:
        try:
            checked_choices(example.question, example.choices)
        except HoptrailError as error:
            raise HoptrailError(f"{example.place}: {error}") from None
    return examples


def credit(chances: Array, answer: int) -> float:
    """1 for a right answer. A tie that includes it earns its share, so the order of choices earns nothing."""
    is_tied = chances >= chances.max() * (1 - _ROUNDING)
    return float(is_tied[answer] / is_tied.sum())


def score(examples: Sequence[ChoiceExample], results: Iterable[ChoiceResult]) -> ChoiceScores:
    if not examples:
        raise HoptrailError("There are no questions to score.")
    by_basis: dict[str, list[tuple[float, float]]] = {}
    for result, example in zip(track(results, "Choosing", len(examples)), examples, strict=True):
        merged: dict[str, float] = defaultdict(float)
        texts = plain_choices(example.choices)
        for text, choice in zip(texts, result.choices, strict=True):
            merged[text] += choice.probability
        answer = list(merged).index(texts[example.answer or 0])
        chances = np.array([*merged.values()])
        by_basis.setdefault(result.basis, []).append((credit(chances, answer), chances.max()))
    scores = _summed([row for rows in by_basis.values() for row in rows])
    scores.by_basis = {basis: _summed(rows) for basis, rows in sorted(by_basis.items())}
    return scores


def _summed(rows: list[tuple[float, float]]) -> ChoiceScores:
    return ChoiceScores(len(rows), fmean(earned for earned, _ in rows), fmean(best for _, best in rows))
