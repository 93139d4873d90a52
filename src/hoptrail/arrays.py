"""Arrays and strings on disk, mapped into memory so that opening costs the same at any size."""

from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

if TYPE_CHECKING:
    import polars as pl

Array = NDArray[Any]


def save_arrays(folder: Path, arrays: Mapping[str, Array]) -> None:
    for name, array in arrays.items():
        data = np.ascontiguousarray(array)
        # Not np.save, which reports nothing when a full disk cuts off the end of a file.
        with (folder / f"{name}.npy").open("wb") as file:
            np.lib.format.write_array_header_1_0(file, np.lib.format.header_data_from_array_1_0(data))
            file.write(data.reshape(-1).view(np.uint8).data)


def map_array(folder: Path, name: str) -> Array:
    # A plain view: the memmap subclass is slower to index and to hand to a kernel.
    return np.asarray(np.load(folder / f"{name}.npy", mmap_mode="r", allow_pickle=False))


def map_if_saved(folder: Path, name: str) -> Array:
    """For a list of numbers that is left out where it is empty."""
    return map_array(folder, name) if (folder / f"{name}.npy").exists() else np.empty(0, np.int32)


def save_strings(folder: Path, name: str, strings: "pl.Series") -> None:
    bounds = np.zeros(len(strings) + 1, np.int64)
    np.cumsum(strings.str.len_bytes().to_numpy(), out=bounds[1:])
    text = np.frombuffer(strings.str.join("").item().encode(), np.uint8)
    save_arrays(folder, {f"{name}.text": text, f"{name}.bounds": bounds})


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

    def series(self) -> "pl.Series":
        import polars as pl

        ended = np.insert(self.text, self.bounds[1:], 0).tobytes().decode()  # no reader lets a NUL through
        return pl.Series([ended]).str.split("\0").explode().head(len(self))
