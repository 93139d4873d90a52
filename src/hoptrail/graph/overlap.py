"""For each two steps, how many nodes offer both."""

import numpy as np
import polars as pl

from hoptrail.arrays import Array
from hoptrail.jit import long_kernel

_WORTH_LOADING_NUMBA = 1_000_000
_MOST_CELLS_FOR_AN_EDGE = 4


class Overlap:
    """The product of a matrix of nodes by steps with its own transpose.

    It is summed in a full table where that is small beside the graph, which is ten times as quick.
    """

    def __init__(self, steps: int, edges: int) -> None:
        is_full = edges >= _WORTH_LOADING_NUMBA and steps**2 <= _MOST_CELLS_FOR_AN_EDGE * edges
        self._steps, self._table = steps, np.zeros((steps, steps), np.int32) if is_full else None
        self._offers, self._sizes = [np.empty(0, np.int32)], [np.zeros(1, np.int64)]

    def add(self, starts: Array, steps: Array) -> None:
        """Some nodes: where their edges begin and end, and the sorted steps of each one's edges."""
        is_first = np.append(True, steps[1:] != steps[:-1])
        is_first[starts[:-1]] = True
        offers, bounds = steps[is_first], np.append(0, np.cumsum(is_first)[starts[1:] - 1])
        if self._table is None:
            self._offers.append(offers)
            self._sizes.append(np.diff(bounds))
        else:
            _count_pairs(self._table, offers.view(np.uint32), bounds.view(np.uint64))

    def counts(self) -> pl.DataFrame:
        """Each `step` and `other`, in order, whose `count` is not 0."""
        if self._table is None:
            import scipy.sparse

            offers, bounds = np.concatenate(self._offers), np.cumsum(np.concatenate(self._sizes))
            shape = (len(bounds) - 1, self._steps)
            matrix = scipy.sparse.csr_array((np.ones(len(offers), np.int32), offers, bounds), shape)
            product = (matrix.T @ matrix).tocsr().sorted_indices().tocoo()
            steps, others, counts = product.row, product.col, product.data
        else:
            table = np.maximum(self._table, self._table.T)
            steps, others = table.nonzero()
            counts = table[steps, others]
        return pl.DataFrame({"step": steps, "other": others, "count": counts})


@long_kernel
def _count_pairs(table: Array, offers: Array, bounds: Array) -> None:
    """Fills one triangle of `table`. Unsigned numbers spare the check for a negative index."""
    for node in range(len(bounds) - 1):
        for first in range(bounds[node], bounds[node + 1]):
            step = offers[first]
            for second in range(first, bounds[node + 1]):
                table[step, offers[second]] += 1
