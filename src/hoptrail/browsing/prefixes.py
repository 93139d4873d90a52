"""Keys by how they begin. The name index is a hash table, so their order is worked out here."""

from bisect import bisect_left, bisect_right
from threading import Lock

import numpy as np

from hoptrail.arrays import Array

_DIGIT_BYTES = 4
_KEYS_AT_ONCE = 1 << 18
_WORTH_REMEMBERING = 1000


class PrefixOrder:
    """A radix sort, four bytes at a time, that goes only as deep as look-ups have needed.

    It keeps 4 bytes a key. numpy does the work, so other threads run meanwhile.
    """

    def __init__(self, text: Array, bounds: Array) -> None:
        self._text, self._bounds = text, bounds
        self._order = np.arange(len(bounds) - 1, dtype=np.uint32)
        self._sorted: set[tuple[int, int]] = set()
        self._lock = Lock()

    def starting_with(self, prefix: bytes, limit: int) -> Array:
        """The numbers of the keys that begin so. Past `limit`: the first half of it, and an even sample."""
        low, high = 0, len(self._order)
        with self._lock:
            for depth in range(0, len(prefix), _DIGIT_BYTES):
                self._sort(low, high, depth)
                low, high = self._narrow(low, high, depth, prefix[depth : depth + _DIGIT_BYTES])
            if high - low <= limit:
                return self._order[low:high].copy()
            # One more digit brings the keys that end here to the front.
            if len(prefix) % _DIGIT_BYTES == 0:
                self._sort(low, high, len(prefix))
            middle = low + limit // 2
            stride = -((middle - high) // (limit - limit // 2))
            return np.concatenate([self._order[low:middle], self._order[middle:high:stride]])

    def _narrow(self, low: int, high: int, depth: int, wanted: bytes) -> tuple[int, int]:
        text, bounds, order = self._text.data, self._bounds.data, self._order.data

        def digit(key: int) -> bytes:
            start = bounds[key] + depth
            return bytes(text[start : min(start + len(wanted), bounds[key + 1])])

        low = bisect_left(order, wanted, low, high, key=digit)
        return low, bisect_right(order, wanted, low, high, key=digit)

    def _sort(self, low: int, high: int, depth: int) -> None:
        if high - low < 2 or (low, depth) in self._sorted or not len(self._text):
            return
        packed = np.empty(high - low, np.uint64)
        for first in range(low, high, _KEYS_AT_ONCE):
            keys = self._order[first : min(first + _KEYS_AT_ONCE, high)]
            starts, ends = self._bounds[keys] + depth, self._bounds[keys + 1]
            digits = np.zeros(len(keys), np.uint64)
            for place in range(_DIGIT_BYTES):
                digits = digits << 8 | self._text.take(starts + place, mode="clip") * (starts + place < ends)
            packed[first - low : first - low + len(keys)] = digits << 32 | keys
        packed.sort()
        self._order[low:high] = packed  # keeps the low half, which is the key's number
        if high - low > _WORTH_REMEMBERING:
            self._sorted.add((low, depth))
