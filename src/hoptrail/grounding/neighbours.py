"""Each node's edges, sifted by relation and by cosine when the node is first met, and kept for later."""

import numpy as np

from hoptrail.arrays import Array
from hoptrail.graph.kernels import CITATION, STEP, TARGET, Adjacency, edges_of
from hoptrail.grounding.codes import Codes, cosines_to
from hoptrail.jit import kernel

START, WEAK, END = range(3)
"""Columns of a node's span in the pool: its strong edges, and from `WEAK` on the others."""
USED, WANTED = range(2)

Sieve = tuple[Adjacency, Array, int, Codes, float]
"""The graph, a flag for each allowed relation, the limit at hubs, the vectors, and the least cosine."""
Sifted = tuple[Array, Array, Array]
"""Each node's span (zeros until it is met), the pool of edges, and the rows that are used and wanted."""

_FIRST_POOL = 1 << 16


def nothing_sifted(node_count: int) -> Sifted:
    # Row 0 stays unused, so that no span ends at zero.
    return np.zeros((node_count, 3), np.int64), np.empty((_FIRST_POOL, 3), np.int32), np.ones(2, np.int64)


def with_room(sifted: Sifted) -> Sifted:
    spans, pool, rows = sifted
    larger = np.empty((2 * rows[WANTED], 3), np.int32)
    larger[: rows[USED]] = pool[: rows[USED]]
    rows[WANTED] = rows[USED]
    return spans, larger, rows


@kernel
def sift(sieve: Sieve, sifted: Sifted, node: int) -> None:
    """Where the pool is too small, the node is left without edges, and more rows are wanted than it has."""
    adjacency, allowed, limit, codes, least = sieve
    spans, pool, rows = sifted
    edges, count = edges_of(adjacency, node, limit), 0
    for edge in range(len(edges)):
        # A fact of a mutual relation is stored under both of its steps.
        if allowed[edges[edge, STEP] >> 1] and not (edges[edge, CITATION] ^ edges[edge, STEP]) & 1:
            for column in range(3):
                edges[count, column] = edges[edge, column]
            count += 1
    rows[WANTED] += count
    if rows[WANTED] > len(pool):
        return
    cosines = cosines_to(codes, node, codes, edges[:count], np.int64(TARGET))  # type: ignore[arg-type]
    low, high = rows[USED], rows[USED] + count
    spans[node, START], spans[node, END], rows[USED] = low, high, high
    for edge in range(count):
        if cosines[edge] >= least:
            row, low = low, low + 1
        else:
            row = high = high - 1
        for column in range(3):
            pool[row, column] = edges[edge, column]
    spans[node, WEAK] = low
