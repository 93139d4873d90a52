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

# A chain that comes back through its start is sound, but the least likely to be what was meant.
_SUPPORT_THROUGH_START = 1e-6
# Of a mutual relation's answers, those stated in the direction asked come first.
_SUPPORT_WHEN_MIRRORED = 0.5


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
def count_edges(layers: tuple[Layer, Layer], nodes: Array, step: int) -> int:
    total = 0
    for node in nodes:
        for layer in layers:
            low, high = step_range(layer, node, step)
            total += high - low
    return total


@kernel
def slot_of(table: Array, trail: Array, node: int) -> int:
    """Where `node` is, or belongs, in an open-addressed table of trail rows."""
    slot = (np.int64(node) * 2654435761 >> 7) & (len(table) - 1)
    while table[slot] >= 0 and trail[table[slot], NODE] != node:
        slot = (slot + 1) & (len(table) - 1)
    return int(slot)


@kernel
def walk(
    adjacency: Adjacency, start: int, steps: tuple[int, int, int], may_return: bool, limit: int
) -> tuple[Array, Array, int, bool]:
    """Follow `steps`, which are padded with -1, from `start`, over `limit` edges a step at most.

    Returns the trail (node, row of its parent, citation), each row's support, the first row of the
    last step, and whether the limit was reached. A node stands once for each step. Its support is
    the sum over the chains that reach it of the product of their weights; its parent is on the best.
    """
    layers, removed, first_delta_fact = adjacency
    trail = np.full((1, 3), -1, np.int32)
    trail[0, NODE] = start
    support = np.ones(1)
    first, truncated = 0, False
    for step in steps:
        if step < 0:
            break
        end = len(trail)
        budget = count_edges(layers, trail[first:, NODE], step)
        truncated |= budget > limit
        budget = min(budget, limit)
        trail = np.concatenate((trail, np.empty((budget, 3), np.int32)))
        support = np.concatenate((support, np.zeros(budget)))
        best = np.full(budget, -1.0)
        table = np.full(1 << int(np.log2(budget + 1) + 2), -1, np.int32)
        count = end
        for parent in range(first, end):
            for depth in range(2):
                edges, weights = layers[depth][2], layers[depth][3]
                low, high = step_range(layers[depth], trail[parent, NODE], step)
                high = min(high, low + budget)
                budget -= high - low
                for edge in range(low, high):
                    target, citation = edges[edge, TARGET], edges[edge, CITATION]
                    # A fact that names the start twice is stated, not a way back.
                    is_return = target == start and parent > 0
                    if (is_return and not may_return) or is_removed(removed, citation):
                        continue
                    gain = support[parent] * (_SUPPORT_THROUGH_START if is_return else 1.0)
                    if (citation ^ step) & 1:
                        gain *= _SUPPORT_WHEN_MIRRORED
                    if len(weights):
                        gain *= weights[(citation >> 1) - depth * first_delta_fact]
                    slot = slot_of(table, trail, target)
                    if table[slot] < 0:
                        table[slot], trail[count, NODE] = count, target
                        count += 1
                    row = table[slot]
                    support[row] += gain
                    if gain > best[row - end]:
                        best[row - end], trail[row, PARENT], trail[row, CITATION] = gain, parent, citation
        trail, support, first = trail[:count], support[:count], end
    return trail, support, first, bool(truncated)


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
