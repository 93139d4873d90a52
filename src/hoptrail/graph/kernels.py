"""Compiled traversal. Time and memory follow the edges visited, never the size of the graph."""

import numpy as np

from hoptrail.arrays import Array
from hoptrail.jit import kernel

Layer = tuple[Array, Array, Array, Array]
"""A segment's owners, offsets, edges and weights."""
Adjacency = tuple[tuple[Layer, Layer], Array, int]
"""The base and the delta, the removed facts, and the number of the delta's first fact."""

STEP, TARGET, CITATION = range(3)
NODE, PARENT = range(2)  # columns of a trail; its third is the citation too
MAX_STEPS = 3


@kernel
def node_range(layer: Layer, node: int) -> tuple[int, int]:
    owners, offsets = layer[0], layer[1]
    place = node
    if len(owners):
        place = int(np.searchsorted(owners, node))
        if place == len(owners) or owners[place] != node:
            return 0, 0
    if place >= len(offsets) - 1:
        return 0, 0
    return offsets[place], offsets[place + 1]


@kernel
def first_at_least(edges: Array, low: int, high: int, step: int) -> int:
    while low < high:
        middle = (low + high) >> 1
        if edges[middle, STEP] < step:
            low = middle + 1
        else:
            high = middle
    return low


@kernel
def step_range(layer: Layer, node: int, step: int) -> tuple[int, int]:
    low, high = node_range(layer, node)
    low = first_at_least(layer[2], low, high, step)
    return low, first_at_least(layer[2], low, high, step + 1)


@kernel
def is_removed(removed: Array, citation: int) -> bool:
    if not len(removed):
        return False
    place = np.searchsorted(removed, citation >> 1)
    return bool(place < len(removed) and removed[place] == citation >> 1)


@kernel
def degree(adjacency: Adjacency, node: int) -> int:
    """The number of edges stored for `node`, removed ones included."""
    total = 0
    for layer in adjacency[0]:
        low, high = node_range(layer, node)
        total += high - low
    return total


@kernel
def offered_steps(adjacency: Adjacency, node: int) -> Array:
    """The steps that can be taken from `node`, once for each segment that has them."""
    layers, removed, _ = adjacency
    steps = []
    for layer in layers:
        edges = layer[2]
        low, high = node_range(layer, node)
        while low < high:
            if is_removed(removed, edges[low, CITATION]):
                low += 1
            else:
                steps.append(edges[low, STEP])
                low = first_at_least(edges, low, high, edges[low, STEP] + 1)
    return np.array(steps, np.int32)


@kernel
def edges_of(adjacency: Adjacency, node: int, limit: int) -> Array:
    """The edges of `node`, `limit` of each step at most."""
    layers, removed, _ = adjacency
    room = min(degree(adjacency, node), limit * len(offered_steps(adjacency, node)))
    found, count = np.empty((room, 3), np.int32), 0
    for layer in layers:
        edges = layer[2]
        low, high = node_range(layer, node)
        while low < high:
            end, full = first_at_least(edges, low, high, edges[low, STEP] + 1), count + limit
            for edge in range(low, end):
                if count == full:
                    break
                if not is_removed(removed, edges[edge, CITATION]):
                    found[count, 0], found[count, 1], found[count, 2] = (
                        edges[edge, 0],
                        edges[edge, 1],
                        edges[edge, 2],
                    )
                    count += 1
            low = end
    return found[:count]


@kernel
def first_slot(table: Array, node: int) -> int:
    return int(np.int64(node) * 2654435761 >> 7) & (len(table) - 1)


@kernel
def slot_of(table: Array, trail: Array, node: int) -> int:
    """Where `node` is, or belongs, in an open-addressed table of trail rows."""
    slot = first_slot(table, node)
    while table[slot] >= 0 and trail[table[slot], NODE] != node:
        slot = (slot + 1) & (len(table) - 1)
    return int(slot)


@kernel
def connecting_steps(adjacency: Adjacency, start: int, goal: int, limit: int) -> Array:
    """Every sequence of up to three steps from `start` to `goal`, padded with -1.

    The search meets in the middle, and samples `limit` edges of each step at a hub.
    """
    last_edges = edges_of(adjacency, goal, 50 * limit)
    last_edges = last_edges[np.argsort(last_edges[:, TARGET])]
    before_goal = last_edges[:, TARGET].copy()
    found = {(-1, -1, -1)}

    def arrive(node: int, one: int, two: int) -> None:
        place = np.searchsorted(before_goal, node)
        while place < len(before_goal) and before_goal[place] == node:
            last = np.int64(last_edges[place, STEP] ^ 1)
            found.add((last, -1, -1) if one < 0 else (one, last, -1) if two < 0 else (one, two, last))  # type: ignore[arg-type]
            place += 1

    arrive(start, -1, -1)
    for first in edges_of(adjacency, start, limit):
        arrive(first[TARGET], np.int64(first[STEP]), -1)  # type: ignore[arg-type]
        for second in edges_of(adjacency, first[TARGET], limit):
            arrive(second[TARGET], np.int64(first[STEP]), np.int64(second[STEP]))  # type: ignore[arg-type]
    found.discard((-1, -1, -1))
    sequences = np.empty((len(found), MAX_STEPS), np.int64)
    for row, (one, two, three) in enumerate(found):
        sequences[row, 0], sequences[row, 1], sequences[row, 2] = one, two, three
    return sequences
