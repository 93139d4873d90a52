"""Arrays and strings on disk, mapped into memory so that opening costs the same at any size."""

import os
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from itertools import pairwise, starmap
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

import numpy as np
from numpy.typing import DTypeLike, NDArray

if TYPE_CHECKING:
    import polars as pl

Array = NDArray[Any]
Packed = tuple[Array, Array]
"""Strings as UTF-8 bytes end to end, and where each begins and the last ends."""

_SLICE = 1 << 17  # rows; their temporary arrays stay in the cache, and their memory is used again
_BYTES_BETWEEN_FLUSHES = 1 << 24


def slices(count: int, size: int | None = None) -> Iterator[slice]:
    size = size or _SLICE
    return (slice(start, min(start + size, count)) for start in range(0, count, size))


def runs(keys: Array, low_bits: int) -> Iterator[slice]:
    """Slices of sorted keys that never part two which differ only in their low bits.

    One that is longer than those of `slices` has only such keys.
    """
    low, marks = keys.dtype.type(2**low_bits - 1), keys[::_SLICE]
    cuts = np.union1d(keys.searchsorted(marks & ~low), keys.searchsorted(marks | low, "right")).tolist()
    return starmap(slice, pairwise(sorted({*cuts, len(keys)})))


class ArrayFile:
    """An array that is written some rows at a time. Unlike np.save, it reports a full disk."""

    def __init__(self, folder: Path, name: str, kind: DTypeLike, row: tuple[int, ...] = ()) -> None:
        self._path, self._kind, self._row = folder / f"{name}.npy", np.dtype(kind), row
        self.count = self._flushed = 0

    def __enter__(self) -> Self:
        self._file = self._path.open("wb")
        self._write_header()
        return self

    def __exit__(self, *_: object) -> None:
        with self._file:
            self._file.seek(0)
            self._write_header()  # numpy leaves room in it for any count

    def _write_header(self) -> None:
        header = {"descr": self._kind.str, "fortran_order": False, "shape": (self.count, *self._row)}
        np.lib.format.write_array_header_1_0(self._file, header)

    def add(self, rows: Array) -> None:
        self._file.write(np.ascontiguousarray(rows, self._kind).reshape(-1).view(np.uint8).data)
        self.count += len(rows)
        unflushed = self._file.tell() - self._flushed
        if unflushed >= _BYTES_BETWEEN_FLUSHES and hasattr(os, "posix_fadvise"):
            # This starts the disk on it now, while there is other work to do.
            os.posix_fadvise(self._file.fileno(), self._flushed, unflushed, os.POSIX_FADV_DONTNEED)
            self._flushed += unflushed


def save_arrays(folder: Path, arrays: Mapping[str, Array]) -> None:
    for name, array in arrays.items():
        with ArrayFile(folder, name, array.dtype, array.shape[1:]) as file:
            file.add(array)


def map_array(folder: Path, name: str) -> Array:
    # A plain view: the memmap subclass is slower to index and to hand to a kernel.
    return np.asarray(np.load(folder / f"{name}.npy", mmap_mode="r", allow_pickle=False))


def map_if_saved(folder: Path, name: str) -> Array:
    """For a list of numbers that is left out where it is empty."""
    return map_array(folder, name) if (folder / f"{name}.npy").exists() else np.empty(0, np.int32)


def packed(strings: "pl.Series") -> Packed:
    import polars as pl

    bounds = np.zeros(len(strings) + 1, np.int64)
    np.cumsum(strings.str.len_bytes().to_numpy(), out=bounds[1:])
    return np.frombuffer(strings.str.join("").cast(pl.Binary).item(), np.uint8), bounds


@contextmanager
def strings_file(folder: Path, name: str) -> Iterator[Callable[[Packed], None]]:
    """Gives a function that appends strings."""
    with (
        ArrayFile(folder, f"{name}.text", np.uint8) as text,
        ArrayFile(folder, f"{name}.bounds", np.int64) as bounds,
    ):

        def add(strings: Packed) -> None:
            bounds.add(strings[1][1:] + text.count)
            text.add(strings[0])

        bounds.add(np.zeros(1))
        yield add


def save_strings(folder: Path, name: str, strings: "pl.Series") -> None:
    with strings_file(folder, name) as add:
        for part in slices(len(strings)):
            add(packed(strings[part]))


class Strings:
    """A column of strings: UTF-8 bytes end to end, and where each begins."""

    def __init__(self, folder: Path, name: str) -> None:
        self.text = map_array(folder, f"{name}.text")
        self.bounds = map_array(folder, f"{name}.bounds")
        self._text, self._bounds = self.text.data, self.bounds.data

    def __len__(self) -> int:
        return len(self._bounds) - 1

    def __getitem__(self, index: int) -> str:
        return str(self._text[self._bounds[index] : self._bounds[index + 1]], "utf-8")

    def series(self, rows: slice = slice(None)) -> "pl.Series":
        import polars as pl

        first, end, _ = rows.indices(len(self))
        parts = [pl.Series(dtype=pl.String)]
        for part in slices(end - first):
            bounds = self.bounds[first + part.start : first + part.stop + 1]
            text = self.text[bounds[0] : bounds[-1]]
            parted = np.insert(text, bounds[1:-1] - bounds[0], 0).tobytes()  # no reader lets a NUL through
            parts.append(pl.Series([parted]).cast(pl.String).str.split("\0").explode())
        return pl.concat(parts)
