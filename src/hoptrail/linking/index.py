"""The name index of one segment."""

from bisect import bisect_left
from collections.abc import Iterator
from enum import IntEnum
from itertools import accumulate
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from hoptrail.arrays import Array, Strings, map_array, slices
from hoptrail.linking.kernels import find_key, find_names

if TYPE_CHECKING:
    import polars as pl

EVERY_EFFORT = np.empty((0, 0), np.int64)


class NameKind(IntEnum):
    NAME = 0
    """A label or an alias, or the id of a node that has neither."""
    ID = 1
    """The id of a node that has a label."""
    SHORT = 2
    """A name without the qualifier in brackets at its end."""
    SURNAME = 3


class NameIndex:
    def __init__(self, folder: Path) -> None:
        self.keys = keys = Strings(folder, "name_keys")
        self.table = (
            keys.text,
            keys.bounds,
            map_array(folder, "name_buckets"),
            map_array(folder, "name_entries"),
        )
        self._spellings = Strings(folder, "name_spellings")
        self.target_array = map_array(folder, "name_targets")
        self._targets = self.target_array.data
        self._first_id, self._first_short = (
            bisect_left(range(len(keys)), kind.value, key=lambda name: self._targets[name, 1])
            for kind in (NameKind.ID, NameKind.SHORT)
        )

    def find(
        self, words: list[str], whole: bool, limit: int, efforts: Array = EVERY_EFFORT
    ) -> list[list[int]]:
        """See `find_names`."""
        encoded = [word.encode() for word in words]
        bounds = np.array([0, *accumulate(map(len, encoded))], np.int64)
        rows = find_names(
            self.table, np.frombuffer(b"".join(encoded), np.uint8), bounds, whole, limit, efforts
        )
        return rows.tolist()  # type: ignore[no-any-return]

    def find_whole(self, key: bytes) -> list[int]:
        """The labels, aliases and ids that have this key."""
        return find_key(self.table, key, self._first_short)

    def target(self, name: int) -> tuple[int, int]:
        """The node that bears a name, and the `NameKind`."""
        return self._targets[name, 0], self._targets[name, 1]

    def spelling(self, name: int) -> str:
        return self._spellings[name]

    def names_of(self, nodes: list[int]) -> dict[int, list[str]]:
        """Their labels and aliases. This scans the index."""
        found: dict[int, list[str]] = {}
        for name in np.flatnonzero(np.isin(self.target_array[: self._first_id, 0], nodes)).tolist():
            found.setdefault(self._targets[name, 0], []).append(self._spellings[name])
        return found

    def frames(self, kind: NameKind) -> Iterator["pl.DataFrame"]:
        """What `write_index` was given, of one kind."""
        import polars as pl

        first, end = (bisect_left(self.target_array[:, 1], each) for each in (kind, kind + 1))
        for part in slices(end - first):
            rows = slice(first + part.start, first + part.stop)
            texts = {"key": self.keys.series(rows), "spelling": self._spellings.series(rows)}
            yield pl.DataFrame(texts | dict(zip(("node", "kind"), self.target_array[rows].T, strict=True)))
