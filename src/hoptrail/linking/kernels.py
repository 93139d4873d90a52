"""Compiled look-up of names, exact or one edit away.

A name's key is its folded words run together, in UTF-8. One edit leaves either the key's first half or
its second half whole, so a long key is also filed under each half, and typos need no scan.
"""

import numpy as np

from hoptrail.arrays import Array
from hoptrail.jit import kernel

Table = tuple[Array, Array, Array, Array]
"""The keys' text and bounds; where each bucket begins, and its entries (check bits, name)."""

EXACT, PLURAL, TYPO = range(3)
MIN_TYPO_LETTERS = 8
MAX_KEY_BYTES = 400
MAX_TYPO_BYTES = 100
_WHOLE, _FIRST_HALF, _SECOND_HALF = range(3)
_A, _E, _I, _S, _Y, _Z = b"aeisyz"


@kernel
def hash_part(key: Array, part: int, length: int) -> int:
    """Hash a part of `key` as if it belonged to a key of `length` bytes."""
    # The middle byte is in neither half, so that swapping two neighbours cannot touch both.
    low = len(key) - (length - length // 2 - 1) if part == _SECOND_HALF else 0
    high = length // 2 if part == _FIRST_HALF else len(key)
    state = np.uint64(14695981039346656037) + np.uint64(3 * length + part)
    for place in range(low, high):
        state = (state ^ np.uint64(key[place])) * np.uint64(1099511628211)
    return np.int64(((state ^ (state >> np.uint64(29))) * np.uint64(0xBF58476D1CE4E5B9)) >> np.uint64(1))  # type: ignore[return-value]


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
def _edits(typed: Array, key: Array) -> int:
    """0 if equal; 1 if one letter was added, dropped, changed or swapped with the next; else 2."""
    if len(typed) > len(key):
        typed, key = key, typed
    same_start = same_end = 0
    while same_start < len(typed) and typed[same_start] == key[same_start]:
        same_start += 1
    while same_end < len(typed) - same_start and typed[-1 - same_end] == key[-1 - same_end]:
        same_end += 1
    short, long = typed[same_start : len(typed) - same_end], key[same_start : len(key) - same_end]
    if not len(long):
        return 0
    swapped = len(short) == len(long) == 2 and short[0] == long[1] and short[1] == long[0]
    only_letters = letter_count(short) == len(short) and letter_count(long) == len(long)
    return 1 if (len(long) == 1 or swapped) and only_letters else 2


@kernel
def _probe(table: Table, typed: Array, part: int, length: int, limit: int, found: list[int]) -> None:
    text, bounds, buckets, entries = table
    hashed = hash_part(typed, part, length)
    bucket = hashed % (len(buckets) - 1)
    for entry in range(buckets[bucket], buckets[bucket + 1]):
        if entries[entry, 0] == hashed >> 32 and len(found) < limit:
            name = entries[entry, 1]
            if _edits(typed, text[bounds[name] : bounds[name + 1]]) == (part != _WHOLE):
                found.append(name)


@kernel
def find_names(table: Table, text: Array, word_bounds: Array, whole: bool, limit: int) -> Array:
    """Rows of first word, end word, name and kind of match, for each run of words that is a name.

    `text` is the words run together. With `whole`, only the run of all the words is tried.
    """
    rows = [0][:0]
    found = [0][:0]
    words = len(word_bounds) - 1
    for first in range(1 if whole else words):
        for end in range(words if whole else first + 1, words + 1):
            typed = text[word_bounds[first] : word_bounds[end]]
            size = len(typed)
            if size > MAX_KEY_BYTES and not whole:
                break
            found.clear()
            match = EXACT
            _probe(table, typed, _WHOLE, size, limit, found)
            if not found and word_bounds[end] - word_bounds[end - 1] > 3 and typed[-1] == _S:
                match = PLURAL
                _probe(table, typed[:-1], _WHOLE, size - 1, limit, found)
                if typed[-2] == _E:
                    _probe(table, typed[:-2], _WHOLE, size - 2, limit, found)
                if typed[-2] == _E and typed[-3] == _I:
                    singular = typed[:-2].copy()
                    singular[-1] = _Y
                    _probe(table, singular, _WHOLE, size - 2, limit, found)
            if not found and size <= MAX_TYPO_BYTES and letter_count(typed) >= MIN_TYPO_LETTERS - 1:
                match = TYPO
                for length in range(size - 1, size + 2):
                    _probe(table, typed, _FIRST_HALF, length, limit, found)
                    _probe(table, typed, _SECOND_HALF, length, limit, found)
            for name in found:
                rows.extend((first, end, name, match))
    return np.array(rows, np.int64).reshape(-1, 4)
