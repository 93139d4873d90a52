"""Vectors in 8 bits a number, and their cosines."""

import numpy as np

from hoptrail.arrays import Array
from hoptrail.jit import kernel, prefetch

Codes = tuple[Array, Array]
"""Vectors as rows of 8-bit integers, and what each row is multiplied by to have length one."""

_AHEAD = 8  # so many rows are on their way from memory while one is multiplied
_CACHE_LINE = 64


def quantize(vectors: Array) -> Codes:
    """Sums of integers are quick in a kernel, and the same in any order."""
    codes, scales = _quantized(np.array(vectors, np.float32, order="C"))
    return frozen(codes), frozen(scales)


@kernel
def _quantized(vectors: Array) -> Codes:
    codes, scales = np.zeros(vectors.shape, np.int8), np.zeros(len(vectors), np.float32)
    for row in range(len(vectors)):
        largest, squares = np.float32(0), 0
        for place in range(vectors.shape[1]):
            largest = max(largest, abs(vectors[row, place]))
        if largest > 0:
            factor = np.float32(127) / largest
            for place in range(vectors.shape[1]):
                code = np.int32(np.rint(vectors[row, place] * factor))
                codes[row, place] = code
                squares += code * code  # type: ignore[assignment]
            scales[row] = 1 / np.sqrt(squares)
    return codes, scales


def frozen(array: Array) -> Array:
    """Read-only, as a mapped array is, or kernels would be compiled once for each kind."""
    array.flags.writeable = False
    return array


@kernel
def dot(left: Array, one: int, right: Array, other: int) -> int:
    total = np.int32(0)
    for place in range(left.shape[1]):
        total = np.int32(total + np.int32(left[one, place]) * np.int32(right[other, place]))
    return total  # type: ignore[return-value]


@kernel
def cosines_to(vector: Codes, row: int, codes: Codes, nodes: Array, column: int) -> Array:
    """Between one row of `vector` and each node in a column of `nodes`."""
    own, scale = vector[0][row : row + 1].astype(np.int16), np.float64(vector[1][row])  # widened once
    rows, scales = codes
    width, flat = rows.shape[1], rows.reshape(rows.size)
    cosines = np.empty(len(nodes))
    for place in range(-_AHEAD, len(nodes)):
        if place + _AHEAD < len(nodes):
            coming = np.int64(nodes[place + _AHEAD, column])
            prefetch(scales, coming)  # type: ignore[arg-type]
            for offset in range(0, width, _CACHE_LINE):
                prefetch(flat, coming * width + offset)
        if place >= 0:
            node = nodes[place, column]
            cosines[place] = dot(own, 0, rows, node) * (scale * np.float64(scales[node]))
    return cosines
