"""Compiled steps from a set of nodes. At a hub, the time goes to waiting for memory, so they read ahead."""

import numpy as np

from hoptrail.arrays import Array
from hoptrail.graph.kernels import (
    CITATION,
    NODE,
    PARENT,
    STEP,
    TARGET,
    Adjacency,
    Layer,
    first_at_least,
    first_slot,
    is_removed,
    slot_of,
    step_range,
)
from hoptrail.jit import kernel, prefetch

_PLACE, _LOW, _HIGH = range(3)  # columns of a run of edges; the place is doubled, plus one in the delta
_ROW = 1  # beside the node, for a target that may repeat
_BEST, _SUM = range(2)  # of such a target's gains
_AHEAD = 16

# A chain that comes back through its start is sound, but the least likely to be what was meant.
_SUPPORT_THROUGH_START = 1e-6
# Of a mutual relation's answers, those stated in the direction asked come first.
_SUPPORT_WHEN_MIRRORED = 0.5


@kernel
def _runs_from(layers: tuple[Layer, Layer], nodes: Array, step: int, limit: int) -> tuple[Array, int, bool]:
    """The runs of edges that take `step` from `nodes`, their total length, and whether `limit` cut them."""
    _, offsets, edges, _ = layers[0]
    in_base, depths = len(offsets) - 1, 2 if len(layers[1][2]) else 1
    runs = np.empty((min(depths * len(nodes), limit), 3), np.int64)
    count = total = 0
    for place in range(len(nodes)):
        if place + 2 * _AHEAD < len(nodes):
            prefetch(offsets, nodes[place + 2 * _AHEAD])
            coming = nodes[place + _AHEAD]
            if coming < in_base:
                low, high = offsets[coming], offsets[coming + 1]
                prefetch(edges, low)
                prefetch(edges, (low + high) >> 1)
                prefetch(edges, high - 1)
        node = nodes[place]
        for depth in range(depths):
            if depth:
                low, high = step_range(layers[1], node, step)
            elif node < in_base:
                high = offsets[node + 1]
                low = first_at_least(edges, offsets[node], high, step)
                if low == high or edges[low, STEP] != step:
                    continue
                high = first_at_least(edges, low + 1, high, step + 1)
            else:
                continue
            size = min(high - low, limit - total)
            if size:
                runs[count, _PLACE], runs[count, _LOW], runs[count, _HIGH] = (
                    2 * place + depth,
                    low,
                    low + size,
                )
                count, total = count + 1, total + size
            if size < high - low:
                return runs[:count], total, True
    return runs[:count], total, False


@kernel
def edges_from(adjacency: Adjacency, nodes: Array, step: int, limit: int) -> tuple[Array, bool]:
    """Rows of a place in `nodes`, a target and a citation, in order; and whether `limit` left some out."""
    layers, removed, _ = adjacency
    base, delta = layers[0][2], layers[1][2]
    runs, total, truncated = _runs_from(layers, nodes, step, limit)
    rows, count = np.empty((total, 3), np.int32), 0
    for run in range(len(runs)):
        prefetch(base, runs[min(run + _AHEAD, len(runs) - 1), _LOW])
        place = runs[run, _PLACE]
        for edge in range(runs[run, _LOW], runs[run, _HIGH]):
            if place & 1:
                target, citation = delta[edge, TARGET], delta[edge, CITATION]
            else:
                target, citation = base[edge, TARGET], base[edge, CITATION]
            if not (len(removed) and is_removed(removed, citation)):
                rows[count, 0], rows[count, TARGET], rows[count, CITATION] = place >> 1, target, citation
                count += 1
    return rows[:count], truncated


@kernel
def _mark_repeats(rows: Array) -> tuple[Array, int]:
    """Two bits for each class of targets: met, and met again. Also a bound on the targets in the latter.

    Most targets of a hub are met once, and this spares them a hash table that no cache would hold.
    """
    marks = np.zeros(1 << int(np.log2(len(rows) + 1) + 2), np.uint8)
    mask, classes, repeats, highest = len(marks) - 1, 0, 0, 0
    for row in range(len(rows)):
        if row + 2 * _AHEAD < len(rows):
            prefetch(marks, rows[row + 2 * _AHEAD, TARGET] >> 2 & mask)
        target = int(rows[row, TARGET])
        cell, shift = target >> 2 & mask, 2 * (target & 3)
        state = int(marks[cell]) >> shift & 3
        marks[cell] |= (2 * state + 1 & 3) << shift
        classes, repeats, highest = classes + (state == 1), repeats + (state & 1), max(highest, target)
    return marks, min(classes + repeats, classes * (highest // (4 * len(marks)) + 1))


@kernel
def _may_repeat(marks: Array, target: int) -> int:
    return int(marks[target >> 2 & len(marks) - 1]) >> 2 * (target & 3) + 1 & 1


@kernel
def _advance(
    adjacency: Adjacency, rows: Array, before: Array, step: int, start: int, may_return: bool
) -> tuple[Array, Array]:
    """Turn rows of edges into a trail, in place, with its support. `before` is that of their sources."""
    layers, _, first_delta_fact = adjacency
    weights, delta_weights = layers[0][3], layers[1][3]
    marks, most_repeated = _mark_repeats(rows)
    table = np.full(1 << int(np.log2(most_repeated + 1) + 2), -1, np.int32)
    repeated, gains = np.empty((most_repeated, 2), np.int32), np.empty((most_repeated, 2))
    support, mask, count, known = np.empty(len(rows)), len(marks) - 1, 0, 0
    for edge in range(len(rows)):
        if edge + 2 * _AHEAD < len(rows):
            prefetch(marks, rows[edge + 2 * _AHEAD, TARGET] >> 2 & mask)
            coming = int(rows[edge + _AHEAD, TARGET])
            prefetch(table, first_slot(table, coming) * _may_repeat(marks, coming))
        parent, target, citation = rows[edge, 0], int(rows[edge, TARGET]), rows[edge, CITATION]
        gain, fact = before[parent], citation >> 1
        if target == start:
            if not may_return:
                continue
            gain *= _SUPPORT_THROUGH_START
        if (citation ^ step) & 1:
            gain *= _SUPPORT_WHEN_MIRRORED
        if fact < len(weights):
            gain *= weights[fact]
        elif len(delta_weights) and fact >= first_delta_fact:
            gain *= delta_weights[fact - first_delta_fact]
        if _may_repeat(marks, target):
            slot = slot_of(table, repeated, target)
            at = table[slot]
            if at >= 0:
                gains[at, _SUM] += gain
                if gain > gains[at, _BEST]:
                    row = repeated[at, _ROW]
                    gains[at, _BEST], rows[row, PARENT], rows[row, CITATION] = gain, parent, citation
                continue
            table[slot], repeated[known, NODE], repeated[known, _ROW] = known, target, count
            gains[known, _BEST] = gains[known, _SUM] = gain
            known += 1
        rows[count, NODE], rows[count, PARENT], rows[count, CITATION] = target, parent, citation
        support[count] = gain
        count += 1
    for at in range(known):
        support[repeated[at, _ROW]] = gains[at, _SUM]
    return rows[:count], support[:count]


@kernel
def walk(
    adjacency: Adjacency, start: int, steps: tuple[int, int, int], may_return: bool, limit: int
) -> tuple[Array, Array, list[Array], bool]:
    """Follow `steps`, which are padded with -1, from `start`, over `limit` edges a step at most.

    Returns the nodes reached, their support, each step's trail (node, row of its parent in the trail
    before, citation), and whether the limit was reached. A node stands once in a trail. Its support is
    the sum over the chains that reach it of the product of their weights; its parent is on the best.
    """
    nodes, support, truncated = np.full(1, start, np.int32), np.ones(1), False
    trails = []  # type: list[Array]
    for step in steps:
        if step >= 0:
            rows, is_cut = edges_from(adjacency, nodes, step, limit)
            # A fact that names the start twice is stated, not a way back.
            trail, support = _advance(adjacency, rows, support, step, start if trails else -1, may_return)
            trails.append(trail)
            nodes, truncated = trail[:, NODE].copy(), truncated or is_cut
    return nodes, support, trails, truncated
