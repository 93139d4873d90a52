"""Numbers for texts, so that each is held once however often a file repeats it."""

import numpy as np
import polars as pl

from hoptrail.arrays import Array
from hoptrail.jit import interpreting, long_kernel, prefetch

_BATCH = 1 << 17
_QUICKER_THAN_LOADING_NUMBA = 50_000
_FULLEST = 0.75
_AHEAD = 16
_NUMBER = 2**31 - 1


class Vocabulary:
    """Numbers texts in order of first appearance.

    A text is known by 97 bits of hash, so finding it reads one place in memory. The chance that any two
    of a billion texts are confused is one in 10^11.
    """

    def __init__(self) -> None:
        # A slot has 64 bits of hash; then 33 more, above the number plus one. An empty slot has zeros.
        self._table = np.zeros((64, 2), np.int64)
        self._parts = [pl.Series(dtype=pl.String)]
        self._count = self._work = 0

    def numbers(self, texts: pl.Series) -> Array:
        found = np.empty(len(texts), np.int32)
        self._work += len(texts)
        with interpreting(self._work <= _QUICKER_THAN_LOADING_NUMBA):
            for start in range(0, len(texts), _BATCH):
                self._number(texts.slice(start, _BATCH), found[start : start + _BATCH])
        return found

    def take_texts(self) -> pl.Series:
        """Ends the numbering, and frees its table."""
        del self._table
        return self.texts()

    def texts(self) -> pl.Series:
        self._parts = [pl.concat(self._parts, rechunk=True)]
        return self._parts[0]

    def _number(self, texts: pl.Series, found: Array) -> None:
        self._make_room(self._count + len(texts))
        slots, new = np.empty((len(texts), 2), np.int64), np.empty(len(texts), np.int32)
        for seed in range(2):
            slots[:, seed] = texts.hash(seed).to_numpy().view(np.int64)
        slots[:, 1] &= ~_NUMBER
        if count := _file(self._table, slots, self._count, found, new):
            self._parts.append(texts.gather(new[:count]).alias("") + "")  # a copy, which frees the batch
            self._count += count

    def _make_room(self, count: int) -> None:
        if count > _FULLEST * len(self._table):
            old, self._table = self._table, np.zeros((1 << int(count / _FULLEST).bit_length(), 2), np.int64)
            unused = np.empty(_BATCH, np.int32)
            for start in range(0, len(old), _BATCH):
                slots = old[start : start + _BATCH]
                _file(self._table, slots.compress(slots[:, 1] != 0, axis=0), 0, unused, unused)


@long_kernel
def _file(table: Array, slots: Array, known: int, numbers: Array, new: Array) -> int:
    """Finds or enters each of `slots`. Those that had no number are listed in `new`, and counted."""
    last, count = len(table) - 1, 0
    for place in range(len(slots)):
        prefetch(table, slots[min(place + _AHEAD, len(slots) - 1), 0] & last)
        first, second = slots[place, 0], slots[place, 1]
        at = first & last
        while table[at, 1] and (table[at, 0] != first or (table[at, 1] ^ second) & ~_NUMBER):
            at = (at + 1) & last
        if not table[at, 1]:
            if not second & _NUMBER:
                new[count] = place
                count += 1
                second += known + count
            table[at, 0], table[at, 1] = first, second
        numbers[place] = (table[at, 1] & _NUMBER) - 1
    return count
