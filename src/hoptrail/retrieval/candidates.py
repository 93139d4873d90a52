"""The likeliest step sequences for a mention, from the model's scores and the schema.

The schema weighs a sequence but never forbids it, and the graph is not consulted past the start:
a question about a missing fact must find its own reading, not another that has answers.
"""

import numpy as np

from hoptrail.arrays import Array, kernel

SLOTS = 6
"""The places of a path of one step, then of two, then of three."""

Overlap = tuple[Array, ...]

_BEAM = 4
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
    overlap: Overlap, step_counts: Array, offered: Array, step_chances: Array, length_chances: Array, count: int
) -> list[tuple[float, float, float, int, int, int]]:
    """Best first: the product of chance and prior, the model's chance, the schema's prior, and steps or -1.

    `step_chances[slot, step]` and `length_chances` are the model's probabilities.
    """
    at_start = 0.5 * _step_priors(overlap, step_counts, offered)
    for step in offered:
        at_start[step] = 1.0
    found = [(0.0, 0.0, 0.0, 0, 0, 0)][:0]
    slot = 0
    for length in range(1, len(length_chances) + 1):
        chance = np.float64(length_chances[length - 1])
        beam = [(chance, chance, 1.0, -1, -1, -1)]
        for place in range(length):
            longer = found[:0]
            for _, chance, prior, one, two, _ in beam:
                arrived = np.full(1, (two if place == 2 else one) ^ 1, np.int32)
                usual = _step_priors(overlap, step_counts, arrived) if place else at_start
                for step in _best(step_chances[slot] * usual, _BEAM):
                    steps = (step, -1, -1) if place == 0 else (one, step, -1) if place == 1 else (one, two, step)
                    own_chance, own_prior = chance * step_chances[slot, step], prior * usual[step]
                    longer.append((own_chance * own_prior, own_chance, own_prior, steps[0], steps[1], steps[2]))
            beam = sorted(longer)[::-1][:_BEAM]
            slot += 1
        found += beam
    return sorted(found)[::-1][:count]
