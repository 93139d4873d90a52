"""The likeliest step sequences for a mention, from the model's scores and the schema.

The schema weighs a sequence but never forbids it, and the graph is not consulted past the start:
a question about a missing fact must find its own reading, not another that has answers.
"""

import numpy as np

from hoptrail.arrays import Array
from hoptrail.jit import kernel

Overlap = tuple[Array, ...]

_BEAM = 4
# The share of questions that ask for a step which no node like this one offers.
_ODD_STEP_SHARE = 0.1


@kernel
def step_priors(overlap: Overlap, step_counts: Array, offered: Array) -> Array:
    """How usual each step is at a node that offers the steps `offered`."""
    offsets, steps, shares = overlap[0], overlap[1], overlap[2]
    priors = step_counts * (_ODD_STEP_SHARE / step_counts.sum()) + 1e-12
    times = np.bincount(offered)  # namesakes offer the same steps over and over
    for step in np.nonzero(times)[0]:
        for entry in range(offsets[step], offsets[step + 1]):
            priors[steps[entry]] += shares[entry] * times[step] / len(offered)
    return np.minimum(priors, 1.0)  # type: ignore[no-any-return]


@kernel
def best_sequences(
    overlap: Overlap, step_counts: Array, offered: Array, step_chances: Array, length_chances: Array
) -> list[tuple[float, float, float, int, int, int]]:
    """A few of each length, as: chance times prior, the model's chance, the schema's prior, steps or -1.

    `step_chances[slot, step]` and `length_chances` are the model's probabilities.
    """
    at_start = 0.5 * step_priors(overlap, step_counts, offered)
    for step in offered:
        at_start[step] = 1.0
    found = [(0.0, 0.0, 0.0, 0, 0, 0)][:0]
    slot = 0
    for length in range(1, len(length_chances) + 1):
        beam = [(0.0, length_chances[length - 1], 1.0, -1, -1, -1)]
        for place in range(length):
            longer, least = found[:0], -1.0
            for _, chance, prior, one, two, _ in beam:
                arrived = np.full(1, (two if place == 2 else one) ^ 1, np.int32)
                priors = step_priors(overlap, step_counts, arrived) if place else at_start
                chances = chance * step_chances[slot, : len(priors)]
                scores = chances * (prior * priors)
                for step in range(len(scores)):
                    if scores[step] > least:
                        at = len(longer)
                        while at and longer[at - 1][0] < scores[step]:
                            at -= 1
                        path = (
                            (step, -1, -1)
                            if place == 0
                            else (one, step, -1)
                            if place == 1
                            else (one, two, step)
                        )
                        longer.insert(at, (scores[step], chances[step], prior * priors[step], *path))
                        if len(longer) > _BEAM:
                            longer.pop()
                            least = longer[-1][0]
            beam = longer
            slot += 1
        found += beam
    return found
