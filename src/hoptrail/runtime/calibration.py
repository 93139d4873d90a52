"""From the model's belief in a reading to the chance that its answer is right.

A logistic regression, fitted on dev questions over several graphs; docs/benchmarks.md has the method.
"""

import math

from hoptrail.graph.schema import Schema
from hoptrail.retrieval.reading import Reading
from hoptrail.runtime.ranking import Ranking

_BIAS = 1.71
_BELIEF = 0.8
_UNFAMILIAR_WORD = -0.66
_MOST_UNFAMILIAR_WORDS = 2
_UNSPELLED = -0.77
_UNCHECKED_STEP = -0.54
_SPELLED_SHARE = 0.2
_SAME_TYPE_SHARE = 0.1


def calibrate(
    schema: Schema, ranking: Ranking, belief: float, unfamiliar_words: int, has_had_examples: bool
) -> float:
    belief = min(max(belief, 1e-9), 0.9999)
    odds = (
        _BIAS
        + _BELIEF * math.log(belief / (1 - belief))
        + _doubt(schema, ranking, unfamiliar_words, has_had_examples)
    )
    # The model mostly undersells a path, but a toss-up between "at least" and "at most" is just that.
    best, *others = ranking.candidates
    own = _operators(best.draft.reading) if others else None
    rival = sum(
        each.weight for each in others if len(each.outcome.nodes) and _operators(each.draft.reading) != own
    )
    return min(1 / (1 + math.exp(-odds)), 1 - rival)


def _operators(reading: Reading) -> object:
    """All of a reading but its paths."""
    branches = [(each.link, each.join, each.compares and each.steps) for each in reading.branches]
    return branches, reading[1:]


def _doubt(schema: Schema, ranking: Ranking, unfamiliar_words: int, has_had_examples: bool) -> float:
    """What speaks against the best reading that the model does not weigh, in log odds."""
    branches = ranking.candidates[0].draft.reading.branches
    steps = [step for branch in branches for step in branch.steps]
    against = _UNFAMILIAR_WORD * min(unfamiliar_words, _MOST_UNFAMILIAR_WORDS)
    is_lone_path = len(ranking.hypothesis.mentions) == 1 and bool(steps)
    if is_lone_path and all(ranking.overlap[step >> 1] <= _SPELLED_SHARE for step in steps):
        against += _UNSPELLED
    if not has_had_examples:
        # Between nodes of one type, as from parent to child, a misread step has answers all the same.
        against += _UNCHECKED_STEP * sum(schema.share(step ^ 1, step) > _SAME_TYPE_SHARE for step in steps)
    return against
