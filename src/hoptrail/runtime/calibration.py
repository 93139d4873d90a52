"""From the model's belief in a reading to the chance that its answer is right.

A logistic regression, fitted on dev questions over several graphs; docs/benchmarks.md has the method.
"""

import math

from hoptrail.graph.schema import Schema
from hoptrail.retrieval.reading import Reading

_BIAS = 1.46
_BELIEF = 0.82
_UNFAMILIAR_WORD = -0.78
_MOST_UNFAMILIAR_WORDS = 2
_UNCHECKED_STEP = -0.53
_SAME_TYPE_SHARE = 0.1


def doubt(schema: Schema, reading: Reading, unfamiliar_words: int, has_had_examples: bool) -> float:
    """What the model cannot see against its own reading, in log odds."""
    against = _UNFAMILIAR_WORD * min(unfamiliar_words, _MOST_UNFAMILIAR_WORDS)
    if has_had_examples:
        return against
    # Between nodes of one type, as from parent to child, a misread step has answers all the same.
    steps = (step for branch in reading.branches for step in branch.steps)
    return against + _UNCHECKED_STEP * sum(schema.share(step ^ 1, step) > _SAME_TYPE_SHARE for step in steps)


def calibrate(belief: float, doubt: float) -> float:
    belief = min(max(belief, 1e-9), 0.9999)
    return 1 / (1 + math.exp(-(_BIAS + _BELIEF * math.log(belief / (1 - belief)) + doubt)))
