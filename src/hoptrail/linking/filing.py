"""Filing names in the buckets that `kernels` looks them up in."""

import numpy as np

from hoptrail.arrays import Array
from hoptrail.jit import kernel
from hoptrail.linking.kernels import MAX_TYPO_BYTES, MIN_TYPO_LETTERS, hash_part, letter_count


@kernel
def fill_buckets(text: Array, bounds: Array, correctable: Array) -> tuple[Array, Array]:
    """The buckets and entries of a `Table`."""
    hashes, names, count = (
        np.empty(3 * len(correctable), np.int64),
        np.empty(3 * len(correctable), np.int32),
        0,
    )
    for name in range(len(correctable)):
        key = text[bounds[name] : bounds[name + 1]]
        halves = correctable[name] and len(key) <= MAX_TYPO_BYTES and letter_count(key) >= MIN_TYPO_LETTERS
        for part in range(3 if halves else 1):
            hashes[count], names[count] = hash_part(key, part, len(key)), name
            count += 1
    size = count // 2 + 1
    buckets = np.zeros(size + 2, np.int64)
    for entry in range(count):
        buckets[hashes[entry] % size + 2] += 1
    buckets = np.cumsum(buckets)
    entries = np.empty((count, 2), np.int32)
    for entry in range(count):
        bucket = hashes[entry] % size + 1
        entries[buckets[bucket], 0], entries[buckets[bucket], 1] = hashes[entry] >> 32, names[entry]
        buckets[bucket] += 1
    return buckets[:-1], entries
