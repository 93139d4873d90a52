"""The name index of one segment."""

import re
from collections.abc import Iterable, Iterator, Mapping
from enum import IntEnum
from itertools import accumulate
from pathlib import Path

import numpy as np

from hoptrail.arrays import Strings, map_array, save_arrays, save_strings
from hoptrail.linking.kernels import fill_buckets, find_names
from hoptrail.words import split_words

_QUALIFIED = re.compile(r"(.*\S)[ _]*[(（][^()（）]*[)）]")
# Two to four words that could be a person's name; its last word, or last two, may stand for it.
_PERSONAL = re.compile(r"(?:(?!(?i:of|the|and|in)[ _])[^\W\d_][^\s_]*[ _]){1,3}[^\W\d_][^\s\d_]{2,}")


class NameKind(IntEnum):
    NAME = 0
    """A label or an alias, or the id of a node that has neither."""
    ID = 1
    """The id of a node that has a label."""
    SHORT = 2
    """A name without the qualifier in brackets at its end."""
    SURNAME = 3


def _spellings(identifier: str, names: list[str] | None) -> Iterator[tuple[str, NameKind]]:
    if names and identifier not in names:
        yield identifier, NameKind.ID
    for name in names or (identifier,):
        yield name, NameKind.NAME
        if name[-1] in ")）" and (short := _QUALIFIED.fullmatch(name)):
            name = short[1]
            yield name, NameKind.SHORT
        if len(name) < 60 and _PERSONAL.fullmatch(name):
            _, *others = name.replace("_", " ").split(" ")
            yield others[-1], NameKind.SURNAME
            if len(others) > 1:
                yield " ".join(others[-2:]), NameKind.SURNAME


def write_index(
    folder: Path, nodes: Iterable[tuple[str, int]], labels: Mapping[str, list[str]], first_node: int = 0
) -> None:
    """Index `nodes`, each an id and a `NodeKind`. Values take no labels."""
    import polars as pl

    names = pl.DataFrame(
        (
            ("".join(split_words(spelling)), spelling, node, kind.value)
            for node, (identifier, is_value) in enumerate(nodes, first_node)
            for spelling, kind in _spellings(identifier, None if is_value else labels.get(identifier))
        ),
        {"key": pl.String, "spelling": pl.String, "node": pl.Int32, "kind": pl.Int32},
        orient="row",
    ).sort("kind", maintain_order=True)  # so a limit on matches drops surnames before names
    save_strings(folder, "name_keys", names["key"])
    save_strings(folder, "name_spellings", names["spelling"])
    keys = Strings(folder, "name_keys")
    buckets, entries = fill_buckets(keys.text, keys.bounds, names["kind"].to_numpy() == NameKind.NAME)
    targets = names.select("node", "kind").to_numpy(order="c")
    save_arrays(folder, {"name_targets": targets, "name_buckets": buckets, "name_entries": entries})


class NameIndex:
    def __init__(self, folder: Path) -> None:
        keys = Strings(folder, "name_keys")
        self._table = (
            keys.text,
            keys.bounds,
            map_array(folder, "name_buckets"),
            map_array(folder, "name_entries"),
        )
        self._spellings = Strings(folder, "name_spellings")
        self._targets = map_array(folder, "name_targets").data

    def find(self, words: list[str], whole: bool, limit: int) -> list[list[int]]:
        """See `find_names`."""
        encoded = [word.encode() for word in words]
        bounds = np.array([0, *accumulate(map(len, encoded))], np.int64)
        rows = find_names(self._table, np.frombuffer(b"".join(encoded), np.uint8), bounds, whole, limit)
        return rows.tolist()  # type: ignore[no-any-return]

    def target(self, name: int) -> tuple[int, int]:
        """The node that bears a name, and the `NameKind`."""
        return self._targets[name, 0], self._targets[name, 1]

    def spelling(self, name: int) -> str:
        return self._spellings[name]
