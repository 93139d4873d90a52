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
    count_edges,
    first_at_least,
    is_removed,
    node_range,
    slot_of,
    step_range,
)
from hoptrail.jit import kernel

ANY_STEP = -1
STEP_TAKEN, ORIGIN, DEPTH = 3, 4, 5  # further columns of a trail


@kernel
def edges_from(adjacency: Adjacency, nodes: Array, step: int, limit: int) -> tuple[Array, bool]:
    """Rows of a place in `nodes`, a target and a citation, in order; and whether `limit` left some out."""
    layers, removed, _ = adjacency
    total = count_edges(layers, nodes, step)
    rows, count = np.empty((min(total, limit), 3), np.int32), 0
    for place in range(len(nodes)):
        for layer in layers:
            edges = layer[2]
            low, high = step_range(layer, nodes[place], step)
            for edge in range(low, min(high, low + len(rows) - count)):
                if not is_removed(removed, edges[edge, CITATION]):
                    rows[count, 0], rows[count, TARGET] = place, edges[edge, TARGET]
                    rows[count, CITATION] = edges[edge, CITATION]
                    count += 1
    return rows[:count], total > limit


@kernel
def nodes_offering(adjacency: Adjacency, node_count: int, is_wanted: Array) -> Array:
    """Each node that offers a wanted step, with the target, citation and step of one such edge."""
    layers, removed, _ = adjacency
    rows, count = np.empty((node_count, 4), np.int32), 0
    for node in range(node_count):
        before = count
        for layer in layers:
            edges = layer[2]
            low, high = node_range(layer, node)
            while low < high and count == before:
                if not is_wanted[edges[low, STEP]]:
                    low = first_at_least(edges, low, high, edges[low, STEP] + 1)
                elif is_removed(removed, edges[low, CITATION]):
                    low += 1
                else:
                    rows[count, NODE], rows[count, TARGET] = node, edges[low, TARGET]
                    rows[count, CITATION], rows[count, STEP_TAKEN] = edges[low, CITATION], edges[low, STEP]
                    count += 1
    return rows[:count]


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
