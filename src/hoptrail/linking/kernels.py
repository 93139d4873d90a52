"""Compiled look-up of names, exact or one edit away.

A name's key is its folded words run together, in UTF-8. One edit leaves either the key's first half or
its second half whole, so a long key is also filed under each half, and typos need no scan. Where
very many keys share a half, as with a common first name, every edit of the other half is tried instead.
"""

from typing import Any

import numpy as np

from hoptrail.arrays import Array
from hoptrail.jit import kernel, prefetch
from hoptrail.linking.edits import count_edits, edited, letter_count

Table = tuple[Array, Array, Array, Array]
"""The keys' text and bounds; where each bucket begins, and its entries (check bits, name)."""
Bucket = tuple[int, int, int]
"""Its first entry, its end, and the check bits of the entries that are sought."""

EXACT, PLURAL, TYPO = range(3)
SKIP, AS_TYPED, WITH_TYPOS = range(3)  # the effort that a run of words is worth
MIN_TYPO_LETTERS = 8
MAX_KEY_BYTES = 400
MAX_TYPO_BYTES = 100
_READ_AHEAD = 256  # entries
_FEW = 5
_STAYS_IN_CACHE = 200_000  # buckets
_WHOLE, _FIRST_HALF, _SECOND_HALF = range(3)
_E, _I, _S, _Y = b"eisy"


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
def _bucket(table: Table, hashed: int) -> Bucket:
    buckets = table[2]
    bucket = hashed % (len(buckets) - 1)
    return buckets[bucket], buckets[bucket + 1], hashed >> 32


@kernel
def _read_ahead(table: Table, hashes: list[int]) -> None:
    """In a large index each look-up waits for memory twice. This way, they all wait together."""
    _, _, buckets, entries = table
    if len(buckets) > _STAYS_IN_CACHE:
        for hashed in hashes:
            prefetch(buckets, hashed % (len(buckets) - 1))
        for hashed in hashes:
            prefetch(entries, buckets[hashed % (len(buckets) - 1)])


@kernel
def _hash_halves(typed: Array, hashes: list[int]) -> None:
    """Add both halves, as of a key that is a byte shorter, as long, and a byte longer."""
    for length in range(len(typed) - 1, len(typed) + 2):
        for part in range(_FIRST_HALF, _SECOND_HALF + 1):
            hashes.append(hash_part(typed, part, length))


@kernel
def _place_of(entries: Array, low: int, high: int, name: int) -> int:
    """Where in a bucket the entries of `name` begin, if it has any."""
    while low < high:
        middle = (low + high) >> 1
        low, high = (middle + 1, high) if entries[middle, 1] < name else (low, middle)
    return low


@kernel
def _guess(
    table: Table, typed: Array, bucket: Bucket, part: int, length: int, limit: int, found: list[int]
) -> None:
    """As `_check` for the bucket of a half, but by looking up each edit of the other half."""
    text, bounds, _, entries = table
    low, high, _ = bucket
    first, end = (length // 2, length + 1) if part == _FIRST_HALF else (0, length // 2 + 2)
    before = len(found)
    hashes = [hash_part(key, _WHOLE, length) for key in edited(typed, length, first, end)]
    _read_ahead(table, hashes)
    for hashed in hashes:
        start, stop, check = _bucket(table, hashed)
        for entry in range(start, stop):
            if entries[entry, 0] != check:
                continue
            name, at = entries[entry, 1], len(found)
            place = _place_of(entries, low, high, name)
            if place == high or entries[place, 1] != name:
                break  # it is not filed by halves, nor is any later bearer of this key
            while at > before and found[at - 1] > name:
                at -= 1
            if at >= limit:
                break
            is_new = at == before or found[at - 1] != name
            if is_new and count_edits(typed, text[bounds[name] : bounds[name + 1]]) == 1:
                found.insert(at, name)
    while len(found) > limit:
        found.pop()


@kernel
def _check(table: Table, typed: Array, bucket: Bucket, edits: int, limit: int, found: list[int]) -> None:
    """Add the names of a bucket that are so many `edits` from `typed`."""
    text, bounds, _, entries = table
    if bucket[1] - bucket[0] > _FEW:
        names = entries[bucket[0] : min(bucket[1], bucket[0] + _READ_AHEAD), 1]
        for name in names:
            prefetch(bounds, name)
        for name in names:
            prefetch(text, bounds[name])
    for entry in range(bucket[0], bucket[1]):
        if len(found) >= limit:
            break
        if entries[entry, 0] == bucket[2]:
            name = entries[entry, 1]
            if count_edits(typed, text[bounds[name] : bounds[name + 1]]) == edits:
                found.append(name)


@kernel
def _probe(table: Table, typed: Array, limit: int, found: list[int]) -> None:
    _check(table, typed, _bucket(table, hash_part(typed, _WHOLE, len(typed))), 0, limit, found)


@kernel
def find_key(table: Table, key: Any, end: int) -> list[int]:
    """The names that have just these bytes for a key, of those before number `end`."""
    text, bounds, _, entries = table
    low, high, check = _bucket(table, hash_part(key, _WHOLE, len(key)))
    found = [0][:0]
    for entry in range(low, high):
        name = int(entries[entry, 1])
        if name >= end:
            break
        if entries[entry, 0] == check and bounds[name + 1] - bounds[name] == len(key):
            same = 0
            while same < len(key) and key[same] == text[bounds[name] + same]:
                same += 1
            if same == len(key):
                found.append(name)
    return found


@kernel
def _runs(
    text: Array, word_bounds: Array, whole: bool, efforts: Array
) -> tuple[list[tuple[int, int, int, int]], list[int]]:
    """Each run's first word and end word, and where its hashes begin and end; and those hashes.

    The first is that of the whole run. `_hash_halves` follow, if the run could be a typo.
    """
    runs, hashes, words = [(0, 0, 0, 0)][:0], [0][:0], len(word_bounds) - 1
    letters = [0]  # before each word
    for word in range(words):
        letters.append(letters[-1] + letter_count(text[word_bounds[word] : word_bounds[word + 1]]))
    for first in range(1 if whole else words):
        for end in range(words if whole else first + 1, words + 1):
            typed, before = text[word_bounds[first] : word_bounds[end]], len(hashes)
            if len(typed) > MAX_KEY_BYTES and not whole:
                break
            effort = efforts[first, end] if len(efforts) else WITH_TYPOS
            if effort == SKIP:
                continue
            hashes.append(hash_part(typed, _WHOLE, len(typed)))
            is_long = letters[end] - letters[first] >= MIN_TYPO_LETTERS - 1
            if effort == WITH_TYPOS and is_long and len(typed) <= MAX_TYPO_BYTES:
                _hash_halves(typed, hashes)
            runs.append((first, end, before, len(hashes)))
    return runs, hashes


@kernel
def find_names(
    table: Table, text: Array, word_bounds: Array, whole: bool, limit: int, efforts: Array
) -> Array:
    """Rows of first word, end word, name and kind of match, for each run of words that is a name.

    `text` is the words run together. With `whole`, only the run of all the words is tried.
    `efforts`, unless it is empty, has one for each first word and end word.
    """
    rows, found = [0][:0], [0][:0]
    runs, hashes = _runs(text, word_bounds, whole, efforts)
    _read_ahead(table, hashes)
    for first, end, low, high in runs:
        typed = text[word_bounds[first] : word_bounds[end]]
        found.clear()
        match = EXACT
        _check(table, typed, _bucket(table, hashes[low]), 0, limit, found)
        if not found and word_bounds[end] - word_bounds[end - 1] > 3 and typed[-1] == _S:
            match = PLURAL
            _probe(table, typed[:-1], limit, found)
            if typed[-2] == _E:
                _probe(table, typed[:-2], limit, found)
            if typed[-2] == _E and typed[-3] == _I:
                singular = typed[:-2].copy()
                singular[-1] = _Y
                _probe(table, singular, limit, found)
        if not found:
            match = TYPO
            for half in range(high - low - 1):
                bucket, length = _bucket(table, hashes[low + 1 + half]), len(typed) - 1 + half // 2
                edits = (length // 2 + 2) * (1 if length < len(typed) else 26)
                if bucket[1] - bucket[0] > edits:
                    _guess(table, typed, bucket, _FIRST_HALF + half % 2, length, limit, found)
                else:
                    _check(table, typed, bucket, 1, limit, found)
        for name in found:
            rows.extend((first, end, name, match))
    return np.array(rows, np.int64).reshape(-1, 4)


@kernel
def buckets_near(table: Table, typed: Array) -> Array:
    """The `Bucket` of each half of each edit of `typed`. They hold all names within two edits."""
    hashes, rows = [0][:0], [0][:0]
    for length in range(len(typed) - 1, len(typed) + 2):
        for key in edited(typed, length, 0, length + 1):
            _hash_halves(key, hashes)
    for hashed in hashes:
        rows.extend(_bucket(table, hashed))
    return np.array(rows, np.int64).reshape(-1, 3)
