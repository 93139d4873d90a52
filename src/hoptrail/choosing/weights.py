"""The numbers of the `fused` model.

    strength(hint) = exp(features . weights[kind] + the weights of its steps)
    score(choice)  = text weight * text logit + sum over kinds of cap[kind] * S / (1 + S)

S is the summed strength of the choice's hints of that kind. So every hint raises the score, and no
number of them raises it past the caps.
"""

from dataclasses import dataclass, field

import numpy as np

from hoptrail.arrays import Array
from hoptrail.choosing.hints import Hints, Kind
from hoptrail.graph.schema import Schema

_FEATURES = (
    (-0.5, 0, 0, 0, -0.3, 1, 0, 0, 3, 0, 1, 0),
    (-0.5, 0, 0, 0, -0.3, 1, 0, 0, 3, 0, 1, -0.5),
    (1, 1, 1, 1, 0, 0),
)
_CAPS = (2.0, 1.0, 3.0)

STEP_COLUMNS = {Kind.DIRECT: [0], Kind.INDIRECT: [1, 2], Kind.SENTENCE: []}
"""A step weighs differently alone, first of two, and second of two."""


@dataclass(slots=True)
class Weights:
    text: float = 0.6
    caps: list[float] = field(default_factory=lambda: list(_CAPS))
    features: list[list[float]] = field(default_factory=lambda: [list(each) for each in _FEATURES])
    relations: dict[str, list[list[float]]] = field(default_factory=dict)
    """By id, so that they outlive a rebuild: the step columns, head to tail and back."""

    def step_table(self, schema: Schema) -> Array:
        """[steps, columns]"""
        untrained = [[0.0] * 3] * 2
        return np.array([self.relations.get(each.id, untrained) for each in schema.relations]).reshape(-1, 3)


def strengths(weights: Weights, step_table: Array, hints: Hints) -> Array:
    by_steps = step_table[hints.steps, STEP_COLUMNS[hints.kind]].sum(axis=1)
    return np.asarray(np.exp((hints.features @ weights.features[hints.kind] + by_steps).clip(-30, 30)))
