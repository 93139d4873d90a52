"""Keys by how they begin. The name index is a hash table, so their order is worked out here."""

from bisect import bisect_left, bisect_right
from threading import Lock

import numpy as np

from hoptrail.arrays import Array

_DIGIT_BYTES = 4
_KEYS_AT_ONCE = 1 << 18
_WORTH_REMEMBERING = 1000


class PrefixOrder:
    """Keys are put in order one first byte at a time, as look-ups need them. It keeps 5 bytes a key."""

    def __init__(self, text: Array, bounds: Array) -> None:
        self._text, self._bounds = text, bounds
        self._initials: Array | None = None
        self._orders: dict[int, _Order] = {}
        self._lock = Lock()

    def starting_with(self, prefix: bytes, limit: int) -> Array:
        """The numbers of the keys that begin so. Past `limit`: the first half of it, and an even sample."""
        with self._lock:
            if prefix[0] not in self._orders:
                self._orders[prefix[0]] = _Order(self._text, self._bounds, self._with_initial(prefix[0]))
            return self._orders[prefix[0]].starting_with(prefix, limit)

    def _with_initial(self, initial: int) -> Array:
        starts = self._bounds[:-1] if len(self._text) else self._bounds[:0]
        blocks = [slice(first, first + _KEYS_AT_ONCE) for first in range(0, len(starts), _KEYS_AT_ONCE)]
        if self._initials is None:
            self._initials = np.empty(len(starts), np.uint8)
            for block in blocks:  # an empty key gets the next one's, and then fails the look-up proper
                self._text.take(starts[block], mode="clip", out=self._initials[block])
        found = [np.flatnonzero(self._initials[block] == initial) + block.start for block in blocks]
        return np.concatenate([np.empty(0, np.uint32), *found], dtype=np.uint32, casting="unsafe")


class _Order:
    """A radix sort, four bytes at a time, that goes only as deep as look-ups have needed.

    numpy does the work, so other threads run meanwhile.
    """

    def __init__(self, text: Array, bounds: Array, keys: Array) -> None:
        self._text, self._bounds, self._order = text, bounds, keys
        self._sorted: set[tuple[int, int]] = set()

    def starting_with(self, prefix: bytes, limit: int) -> Array:
        low, high = 0, len(self._order)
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
        if high - low < 2 or (low, depth) in self._sorted:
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
