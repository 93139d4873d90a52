"""The likeliest step sequences for a mention, from the model's scores and the schema.

The schema weighs a sequence but never forbids it, and the graph is not consulted past the start:
a question about a missing fact must find its own reading, not another that has answers.
"""

import numpy as np

from hoptrail.arrays import Array, kernel

Overlap = tuple[Array, ...]

_BEAM = 6
# The share of questions that ask for a step which no node like this one offers.
_ODD_STEP_SHARE = 0.02


@kernel
def _step_priors(overlap: Overlap, step_counts: Array, offered: Array) -> Array:
    """How usual each step is at a node that offers the steps `offered`."""
    offsets, steps, shares = overlap[0], overlap[1], overlap[2]
    priors = step_counts * (_ODD_STEP_SHARE / step_counts.sum()) + 1e-12
    for step in offered:
        for entry in range(offsets[step], offsets[step + 1]):
            priors[steps[entry]] += shares[entry] / len(offered)
    return np.minimum(priors, 1.0)  # type: ignore[no-any-return]


@kernel
def _best(values: Array, count: int) -> Array:
    """Places of the `count` largest values, largest first."""
    places = np.full(min(count, len(values)), -1)
    for place in range(len(values)):
        rank = len(places)
        while rank and (places[rank - 1] < 0 or values[places[rank - 1]] < values[place]):
            rank -= 1
        if rank < len(places):
            for later in range(len(places) - 1, rank, -1):
                places[later] = places[later - 1]
            places[rank] = place
    return places


@kernel
def best_sequences(
    overlap: Overlap,
    step_counts: Array,
    offered: Array,
    step_chances: Array,
    length_chances: Array,
    count: int,
) -> tuple[Array, Array]:
    """Sequences padded with -1, best first, with the model's chance and the schema's prior for each.

    `step_chances[i, s]` is the model's probability that step `s` comes at place `i`.
    """
    depth = len(length_chances)
    sequences = np.full((depth * _BEAM + 1, depth), -1)
    weights = np.zeros((depth * _BEAM + 1, 3))  # chance, prior, and their product with the length's chance
    weights[0, 0] = weights[0, 1] = 1.0
    first, end = 0, 1
    for place in range(depth):
        options = np.empty((end - first, len(step_counts)))
        priors = np.empty((end - first, len(step_counts)))
        for row in range(first, end):
            if place:
                usual = _step_priors(
                    overlap, step_counts, np.full(1, sequences[row, place - 1] ^ 1, np.int32)
                )
            else:
                usual = 0.5 * _step_priors(overlap, step_counts, offered)
                for step in offered:
                    usual[step] = 1.0
            for step in range(len(step_counts)):
                priors[row - first, step] = weights[row, 1] * usual[step]
                options[row - first, step] = (
                    weights[row, 0] * step_chances[place, step] * priors[row - first, step]
                )
        new = end
        for option in _best(options.ravel(), _BEAM):
            row, step = divmod(option, len(step_counts))
            for earlier in range(place):
                sequences[new, earlier] = sequences[first + row, earlier]
            sequences[new, place] = step
            weights[new, 0] = weights[first + row, 0] * step_chances[place, step]
            weights[new, 1] = priors[row, step]
            weights[new, 2] = options[row, step] * length_chances[place]
            new += 1
        first, end = end, new
    order = _best(weights[1:end, 2].copy(), count) + 1
    chosen, scores = np.empty((len(order), depth), np.int64), np.empty((len(order), 2))
    for rank, row in enumerate(order):
        for place in range(depth):
            chosen[rank, place] = sequences[row, place]
        scores[rank, 0], scores[rank, 1] = weights[row, 2] / weights[row, 1], weights[row, 1]
    return chosen, scores
