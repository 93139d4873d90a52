"""Compiled typos: one Latin letter of a key added, dropped, changed or swapped with the next."""

import numpy as np

from hoptrail.arrays import Array
from hoptrail.jit import kernel

_A, _Z = b"az"


@kernel
def _is_letter(byte: int) -> bool:
    return _A <= byte <= _Z


@kernel
def letter_count(key: Array) -> int:
    count = 0
    for byte in key:
        count += int(_is_letter(byte))
    return count


@kernel
def count_edits(typed: Array, key: Array) -> int:
    """0 if equal; 1 if one letter was added, dropped, changed or swapped with the next; else 2."""
    if len(typed) > len(key):
        typed, key = key, typed
    same_start = same_end = 0
    while same_start < len(typed) and typed[same_start] == key[same_start]:
        same_start += 1
    while same_end < len(typed) - same_start and typed[-1 - same_end] == key[-1 - same_end]:
        same_end += 1
    short, long = typed[same_start : len(typed) - same_end], key[same_start : len(key) - same_end]
    if not 0 < len(long) <= 2:
        return min(len(long), 2)
    swapped = len(short) == len(long) == 2 and short[0] == long[1] and short[1] == long[0]
    only_letters = letter_count(short) == len(short) and letter_count(long) == len(long)
    return 1 if (len(long) == 1 or swapped) and only_letters else 2


@kernel
def edited(typed: Array, length: int, first: int, end: int) -> Array:
    """What one edit, at a place from `first` to `end`, can make of `typed`: rows of `length` bytes."""
    rows, count, dropped = np.empty((27 * (end - first), length), np.uint8), 0, len(typed) - length
    for place in range(first, min(end, max(length, len(typed)))):
        can_swap = not dropped and place + 1 < length
        for letter in range(_A, _A + 1 if dropped > 0 else _Z + 1 + can_swap):
            for at in range(length):
                rows[count, at] = typed[at if at < place else at + dropped]
            if letter > _Z:
                rows[count, place], rows[count, place + 1] = typed[place + 1], typed[place]
            elif dropped <= 0:
                rows[count, place] = letter
            count += 1
    return rows[:count]
