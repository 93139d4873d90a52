"""Fitting the `fused` model's few weights, by L-BFGS on the likelihood of the right choices.

Each weight is drawn towards its value as installed, so a few examples change the model only a little.
"""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from scipy import sparse
from scipy.optimize import Bounds, minimize

from hoptrail.arrays import Array
from hoptrail.choosing.case import Case
from hoptrail.choosing.hints import Hints, Kind
from hoptrail.choosing.meaning import FEATURES
from hoptrail.choosing.scoring import PARTS, Part
from hoptrail.choosing.weights import COLUMNS, STEP_COLUMNS, Weights, exponential, wording_features
from hoptrail.graph.schema import Schema

_ITERATIONS = 80
_LARGEST_CAP = 8.0
_BLEND_PRIOR = 4.0

Scoring = Callable[[Array], tuple[Array, Callable[[Array], Array]]]
"""From parameters to every choice's score, and the way back from the scores' gradient to theirs."""


class Lesson(NamedTuple):
    case: Case
    hints: list[list[Hints]]
    answer: int


def _fit(lessons: Sequence[Lesson], scoring: Scoring, start: Array, prior: float, bounds: Bounds) -> Array:
    sizes = np.array([len(lesson.case.choices) for lesson in lessons])
    firsts = sizes.cumsum() - sizes
    right = firsts + [lesson.answer for lesson in lessons]

    def loss(parameters: Array) -> tuple[float, Array]:
        scores, back = scoring(parameters)
        scores = scores - np.maximum.reduceat(scores, firsts).repeat(sizes)
        scores -= np.log(np.add.reduceat(np.exp(scores), firsts)).repeat(sizes)
        errors, moved = np.exp(scores), parameters - start
        errors[right] -= 1
        return prior * (moved @ moved) / 2 - scores[right].sum(), prior * moved + back(errors)

    options = {"maxiter": _ITERATIONS}
    return np.asarray(minimize(loss, start, jac=True, method="L-BFGS-B", bounds=bounds, options=options).x)


class _HintRows:
    """Every hint as one sparse row over all the weights. A group is one kind's hints for one choice."""

    def __init__(self, lessons: Sequence[Lesson], widths: list[int], steps: int) -> None:
        by_choice = [own for lesson in lessons for own in lesson.hints]
        groups = [
            (choice, each)
            for kind in Kind
            for choice, own in enumerate(by_choice)
            for each in own
            if each.kind == kind
        ]
        self.choice_count = len(by_choice)
        self.choices = np.array([choice for choice, _ in groups], int)
        self.kinds = np.array([hints.kind for _, hints in groups], int)
        self.reaches = np.array([hints.reach.max() for _, hints in groups])
        self.groups = np.arange(len(groups)).repeat([len(hints.features) for _, hints in groups])
        features, taken = [], []
        for kind, width in zip(Kind, widths, strict=True):
            own, columns = (
                [hints for _, hints in groups if hints.kind == kind],
                np.array(STEP_COLUMNS[kind], int),
            )
            features.append(
                sparse.csr_array(np.concatenate([np.empty((0, width)), *(each.features for each in own)]))
            )
            cells = np.concatenate([np.empty((0, len(columns)), int), *(each.steps for each in own)])
            rows = np.arange(len(cells)).repeat(len(columns))
            marks = (np.ones(cells.size), (rows, (cells * COLUMNS + columns).ravel()))
            taken.append(sparse.csr_array(marks, (len(cells), steps * COLUMNS)))
        self.matrix = sparse.hstack([sparse.block_diag(features), sparse.vstack(taken)]).tocsr()

    def scoring(self, parameters: Array) -> tuple[Array, Callable[[Array], Array]]:
        """The parameters are the caps, and then a weight for each column."""
        caps, strengths = parameters[self.kinds], exponential(self.matrix @ parameters[len(Kind) :])
        totals = np.bincount(self.groups, strengths, len(self.kinds))
        filled = self.reaches * totals / (1 + totals)

        def back(errors: Array) -> Array:
            own = errors[self.choices]
            slopes = (own * caps * self.reaches / (1 + totals) ** 2)[self.groups] * strengths
            return np.concatenate([np.bincount(self.kinds, own * filled, len(Kind)), self.matrix.T @ slopes])

        return np.bincount(self.choices, caps * filled, self.choice_count).astype(float), back


def fit_weights(lessons: Sequence[Lesson], schema: Schema, prior: float, meanings: Array | None) -> Weights:
    """The hints, then the choices' meaning on what those leave, then their wording. No text model is needed.

    `meanings` has a row of `meaning.choice_features` for every choice.
    """
    installed = Weights()
    widths = [len(each) for each in installed.features]
    rows = _HintRows(lessons, widths, 2 * len(schema.relations))
    start = np.concatenate([installed.caps, *installed.features, installed.step_table(schema).ravel()])
    is_cap = np.arange(len(start)) < len(Kind)
    bounds = Bounds(np.where(is_cap, 0, -np.inf), np.where(is_cap, _LARGEST_CAP, np.inf))
    fitted = _fit(lessons, rows.scoring, start, prior, bounds)
    caps, *features, steps = np.split(fitted.round(4), np.cumsum([len(Kind), *widths]))
    by_relation = zip(schema.relations, steps.reshape(-1, 2, COLUMNS), strict=True)
    scores, meaning = rows.scoring(fitted)[0], np.empty(0)
    if meanings is not None:
        meaning, scores = _fit_meaning(lessons, scores, meanings, prior)
    return replace(
        installed,
        caps=caps.tolist(),
        features=[each.tolist() for each in features],
        relations={relation.id: own.tolist() for relation, own in by_relation if own.any()},
        wording=_fit_wording(lessons, scores, prior),
        meaning=meaning.round(4).tolist(),
    )


def _fit_meaning(lessons: Sequence[Lesson], hinted: Array, rows: Array, prior: float) -> tuple[Array, Array]:
    """The weights, and the scores so far. The hints may lose some of their say, since the two overlap."""
    matrix = np.column_stack([hinted.astype(rows.dtype), rows])
    least = np.full(matrix.shape[1], -np.inf)
    # Where a set's questions are written in groups, to have different answers, precedents would
    # learn to speak against their own answers: a trick of that set, and wrong for any other question.
    least[1 + FEATURES.index("precedents")] = 0

    def scoring(weights: Array) -> tuple[Array, Callable[[Array], Array]]:
        scores = matrix @ weights.astype(rows.dtype)
        return hinted + scores, lambda errors: errors.astype(rows.dtype) @ matrix

    fitted = _fit(lessons, scoring, np.zeros(len(least)), prior, Bounds(least, np.inf))
    return fitted[1:], scoring(fitted)[0]


def _fit_wording(lessons: Sequence[Lesson], hinted: Array, prior: float) -> dict[str, float]:
    features = [wording_features(words) for lesson in lessons for words in lesson.case.choice_words]
    counts = Counter(name for own in features for name in own)
    columns = {name: place for place, name in enumerate(name for name, count in counts.items() if count > 1)}
    cells = [
        (value, row, columns[name])
        for row, own in enumerate(features)
        for name, value in own.items()
        if name in columns
    ]
    values, rows, places = zip(*cells, strict=True)
    matrix = sparse.csr_array((values, (rows, places)), (len(features), len(columns)))

    def scoring(weights: Array) -> tuple[Array, Callable[[Array], Array]]:
        return hinted + matrix @ weights, matrix.T.dot

    fitted = _fit(lessons, scoring, np.zeros(len(columns)), prior, Bounds())
    return dict(zip(columns, fitted.round(4).tolist(), strict=True))


def fit_blend(lessons: Sequence[Lesson], parts: Array, may_trust_text_more: bool) -> Array:
    """A factor for each part of a score, from lessons that the weights behind `parts` have not met."""
    start, most = np.ones(PARTS), np.full(PARTS, 3.0)
    start[[Part.WORDING, Part.MEANING]] = 0  # the likeliest to have learned noise must prove themselves
    most[Part.TEXT] = 3.0 if may_trust_text_more else 1.0
    return _fit(lessons, lambda factors: (parts @ factors, parts.T.dot), start, _BLEND_PRIOR, Bounds(0, most))


def blended(weights: Weights, factors: Array) -> Weights:
    *kinds, text, wording, sense = factors.round(4).tolist()
    return replace(
        weights,
        text=weights.text * text,
        caps=[cap * factor for cap, factor in zip(weights.caps, kinds, strict=True)],
        wording={name: round(weight * wording, 4) for name, weight in weights.wording.items() if wording},
        meaning=[round(weight * sense, 4) for weight in weights.meaning],
    )
