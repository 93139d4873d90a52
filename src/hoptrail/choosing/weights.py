"""The numbers of the `fused` model.

    strength(hint) = exp(features . weights[kind] + the weights of its steps)
    gain(kind)     = cap[kind] * reach * S / (1 + S)
    score(choice)  = text weight * text logit + the gain of each kind + the weights of its wording and meaning

S is the summed strength of the choice's hints of that kind, and `reach` is the greatest of theirs. So
every hint raises the score, and no number of them raises it past the cap.
"""

import math
from dataclasses import dataclass, field

import numpy as np

from hoptrail.arrays import Array
from hoptrail.choosing.hints import Hints, Kind
from hoptrail.choosing.terms import lemma
from hoptrail.graph.schema import Schema

MODEL = "fused"

# For each `Kind`; docs/choosing.md says where they come from. A link's are those of `links.FEATURES`.
_FEATURES = (
    (-0.78, 1.54, -0.97, -0.33, -0.25, 2.85, -1.82, 0.68, 6.13, 0.0, 1.26, 0.0, 0.0, 0.0),
    (-0.67, -1.13, 0.17, -1.24, -0.41, 1.64, -0.44, -0.06, 6.44, 0.0, 1.98, -0.53, 0.0, 0.0),
    # A bias; the shares of the question, the choice and the sentence; the terms of the first two.
    (2.5, 2.0, 1.5, 1.5, 0.0, 0.0),
    # A bias, the cosine, and its lead over the other choices.
    (-1.0, 1.0, 1.0),
)
_CAPS = (3.15, 0.7, 3.0, 2.0)

STEP_COLUMNS = {Kind.DIRECT: [0], Kind.INDIRECT: [1, 2], Kind.SENTENCE: [], Kind.SIMILAR: []}
"""A step weighs differently alone, first of two, and second of two."""
COLUMNS = 3


@dataclass(slots=True)
class Weights:
    """As installed, nothing is particular to any relation or word."""

    text: float = 0.7
    caps: list[float] = field(default_factory=lambda: list(_CAPS))
    features: list[list[float]] = field(default_factory=lambda: [list(each) for each in _FEATURES])
    relations: dict[str, list[list[float]]] = field(default_factory=dict)
    """By id, so that they outlive a rebuild: the step columns, head to tail and back."""
    wording: dict[str, float] = field(default_factory=dict)
    meaning: list[float] = field(default_factory=list)
    """For `meaning.choice_features`; empty if the model has no encoder."""

    def step_table(self, schema: Schema) -> Array:
        """[steps, columns]"""
        untrained = [[0.0] * COLUMNS] * 2
        rows = [self.relations.get(relation.id, untrained) for relation in schema.relations]
        return np.array(rows).reshape(-1, COLUMNS)


def strengths(weights: Weights, step_table: Array, hints: Hints) -> Array:
    by_steps = step_table[hints.steps, STEP_COLUMNS[hints.kind]].sum(axis=1)
    own = weights.features[hints.kind]
    return exponential(hints.features[:, : len(own)] @ own + by_steps)


def exponential(logits: Array) -> Array:
    return np.asarray(np.exp(logits.clip(-30, 30)))


def wording_features(words: list[str]) -> dict[str, float]:
    """A choice's lemmas, and its length under names that no word can have."""
    lengths = {"<words>": len(words), "<letters>": sum(map(len, words))}
    return dict.fromkeys(map(lemma, words), 1.0) | {
        name: 3 * math.log1p(size) for name, size in lengths.items()
    }


def softmax(scores: Array) -> Array:
    odds = np.exp(scores - scores.max())
    return np.asarray(odds / odds.sum())
