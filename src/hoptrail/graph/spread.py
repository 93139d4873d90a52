"""Compiled traversal from many nodes at once."""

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
    is_removed,
    node_range,
    slot_of,
    step_range,
)
from hoptrail.jit import kernel

ANY_STEP = -1
STEP_TAKEN, ORIGIN, DEPTH = 3, 4, 5  # further columns of a trail


@kernel
def nodes_offering(layer: Layer, removed: Array, is_wanted: Array, count: int) -> Array:
    """Of a layer's first `count` nodes, each that offers a wanted step, with one such edge."""
    owners, offsets, edges, _ = layer
    rows, end = np.empty((count, 4), np.int32), offsets[count] if count else 0
    found = place = edge = 0
    while edge < end:
        if not is_wanted[edges[edge, STEP]] or (len(removed) and is_removed(removed, edges[edge, CITATION])):
            edge += 1
            continue
        while offsets[place + 1] <= edge:
            place += 1
        rows[found, NODE], rows[found, TARGET] = owners[place] if len(owners) else place, edges[edge, TARGET]
        rows[found, CITATION], rows[found, STEP_TAKEN] = edges[edge, CITATION], edges[edge, STEP]
        found, edge = found + 1, offsets[place + 1]
    return rows[:found]


@kernel
def _table_of(trail: Array, first: int, end: int) -> Array:
    table = np.full(1 << int(np.log2(len(trail)) + 2), -1, np.int32)
    for row in range(first, end):
        table[slot_of(table, trail, trail[row, NODE])] = row
    return table


@kernel
def spread(adjacency: Adjacency, starts: Array, step: int, depth: int, limit: int) -> tuple[Array, bool]:
    """Take `step`, or any, up to `depth` times, breadth first and over `limit` edges at most.

    Returns a trail that opens with `starts` and then has each node reached once, by a shortest chain
    (a start too, if a chain leads to it); and whether the limit was reached.
    """
    layers, removed, _ = adjacency
    trail = np.zeros((2 * len(starts) + 64, 6), np.int32)
    for row in range(len(starts)):
        trail[row, NODE], trail[row, PARENT], trail[row, ORIGIN] = starts[row], -1, row
    parent, count, table = 0, len(starts), _table_of(trail, 0, 0)
    while parent < count and trail[parent, DEPTH] < depth:
        for layer in layers:
            edges, node = layer[2], trail[parent, NODE]
            low, high = node_range(layer, node) if step == ANY_STEP else step_range(layer, node, step)
            if count + min(high - low, limit) > len(trail):
                trail = np.concatenate((trail, np.empty((count + min(high - low, limit), 6), np.int32)))
                table = _table_of(trail, len(starts), count)
            for edge in range(low, min(high, low + limit)):
                slot = slot_of(table, trail, edges[edge, TARGET])
                if table[slot] < 0 and not is_removed(removed, edges[edge, CITATION]):
                    table[slot], trail[count, NODE], trail[count, PARENT] = count, edges[edge, TARGET], parent
                    trail[count, CITATION], trail[count, STEP_TAKEN] = (
                        edges[edge, CITATION],
                        edges[edge, STEP],
                    )
                    trail[count, ORIGIN], trail[count, DEPTH] = (
                        trail[parent, ORIGIN],
                        trail[parent, DEPTH] + 1,
                    )
                    count += 1
            limit -= high - low
            if limit < 0:
                return trail[:count], True
        parent += 1
    return trail[:count], False
