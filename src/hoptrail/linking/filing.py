"""Writing the name index: names, filed in the buckets that `kernels` looks them up in."""

from collections.abc import Iterable
from pathlib import Path

import numpy as np
import polars as pl
from numpy.lib.stride_tricks import sliding_window_view

from hoptrail.arrays import Array, ArrayFile, Packed, packed, runs, slices, strings_file
from hoptrail.jit import interpreting, long_kernel
from hoptrail.linking.index import NameKind
from hoptrail.linking.kernels import MAX_TYPO_BYTES, MIN_TYPO_LETTERS, hash_part
from hoptrail.linking.spellings import name_keys
from hoptrail.parallel import in_threads

_BYTES_QUICKER_THAN_LOADING_NUMBA = 100_000
_PARTS = 3  # the whole of a key, and its two halves


def write_index(folder: Path, names: Iterable[pl.DataFrame]) -> None:
    """Each name has a `spelling`, a `node` and a `NameKind`, and one from another index has its `key` too.

    They come in order of kind, so that a limit on matches drops surnames before names.
    """
    hashes, bearers = bytearray(), bytearray()
    with (
        strings_file(folder, "name_keys") as add_keys,
        strings_file(folder, "name_spellings") as add_spellings,
        ArrayFile(folder, "name_targets", np.int32, (2,)) as targets,
    ):
        for keys, spellings, pairs, found, places in in_threads(_prepared, filter(len, names)):
            hashes += found.data
            bearers += (places + targets.count).data
            add_keys(keys)
            add_spellings(spellings)
            targets.add(pairs)
    _write_buckets(folder, np.frombuffer(hashes, np.int64), np.frombuffer(bearers, np.int32))


def _prepared(names: pl.DataFrame) -> tuple[Packed, Packed, Array, Array, Array]:
    """Their keys, spellings and targets; then their hashes, and the place of the name of each."""
    spellings, targets = packed(names["spelling"]), np.column_stack([names["node"], names["kind"]])
    keys = packed(names["key"] if "key" in names else name_keys(names["spelling"], spellings[0]))
    hashes = _hashes(*keys, targets[:, 1] == NameKind.NAME).reshape(-1)
    places = np.flatnonzero(hashes >= 0)
    return keys, spellings, targets, hashes.take(places), (places // _PARTS).astype(np.int32)


def _hashes(text: Array, bounds: Array, correctable: Array) -> Array:
    """For each key, the hash of each part that it is filed under, or -1.

    Keys of one length are hashed side by side, as the columns of a table, so a small update needs no numba.
    """
    lengths, found = np.diff(bounds), np.full((len(correctable), _PARTS), -1, np.int64)
    groups = np.minimum(lengths, MAX_TYPO_BYTES + 1).astype(np.uint8)
    order = np.argsort(groups, kind="stable")
    *short, long = np.split(order, np.cumsum(np.bincount(groups, minlength=MAX_TYPO_BYTES + 2))[:-1])
    with interpreting():
        for length, names in enumerate(short):
            if len(names):
                keys = sliding_window_view(text, length)[bounds.take(names)].T.copy()
                found[names, 0] = hash_part(keys, 0, length)
                if length >= MIN_TYPO_LETTERS and correctable.any():
                    letters = ((keys >= ord("a")) & (keys <= ord("z"))).sum(axis=0, dtype=np.uint8)
                    has_halves = correctable.take(names) & (letters >= MIN_TYPO_LETTERS)
                    for part in range(1, _PARTS):
                        found[names, part] = np.where(has_halves, hash_part(keys, part, length), -1)
    with interpreting(lengths[long].sum() <= _BYTES_QUICKER_THAN_LOADING_NUMBA):
        _hash_each(text, bounds, long, found)
    return found


@long_kernel
def _hash_each(text: Array, bounds: Array, names: Array, found: Array) -> None:
    for name in names:
        key = text[bounds[name] : bounds[name + 1]]
        found[name, 0] = hash_part(key, 0, len(key))


def _write_buckets(folder: Path, hashes: Array, names: Array) -> None:
    """The entries of a bucket keep their order. This overwrites `hashes`."""
    size, entries = len(hashes) // 2 + 1, np.empty((len(hashes), 2), np.int32)
    for part in slices(len(hashes)):
        entries[part, 0], entries[part, 1] = hashes[part] >> 32, names[part]
        bucket = hashes[part] - hashes[part] // size * size  # quicker than %
        hashes[part] = bucket << 32 | np.arange(part.start, part.stop)
    hashes.sort()
    with (
        ArrayFile(folder, "name_buckets", np.int64) as buckets_file,
        ArrayFile(folder, "name_entries", np.int32, (2,)) as entries_file,
    ):
        buckets_file.add(np.zeros(1))
        for part in runs(hashes, 32):
            counts = np.bincount((hashes[part] >> 32) - (buckets_file.count - 1))
            buckets_file.add(entries_file.count + np.cumsum(counts))
            entries_file.add(entries.take(hashes[part] & (2**32 - 1), axis=0))
        buckets_file.add(np.full(size + 1 - buckets_file.count, len(hashes)))
