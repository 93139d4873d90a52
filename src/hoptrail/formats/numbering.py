"""Numbering the nodes of facts, and dropping the facts that are stated again."""

import numpy as np
import polars as pl

from hoptrail.arrays import Array, runs, slices
from hoptrail.formats.statements import Columns
from hoptrail.graph.compile import TRIPLE
from hoptrail.graph.segment import NodeKind


def number_nodes(facts: Columns, named: Array, ids: pl.Series, values: pl.DataFrame) -> pl.DataFrame:
    """The nodes, in order of appearance among heads, then tails, then `named`. `facts` get their numbers.

    Until then an end is a place in `ids` or, beyond them, in `values`. A value is a node of its relation
    alone, its `scope`, so age 23 and number 23 are never a bridge. An entity's scope is -1.
    """
    numbers, met, count = np.full(len(ids) + len(values), -1, np.int32), [np.empty(0, np.int32)], 0
    for ends in (facts["head"], facts["tail"], named):
        for part in slices(len(ends)):
            found = numbers.take(ends[part])
            places = np.flatnonzero(found < 0)
            unknown = ends[part].take(places)
            # Of all the places of one node, the first leaves the lowest mark.
            marks = (places + np.iinfo(np.int32).min).astype(np.int32)
            np.minimum.at(numbers, unknown, marks)
            new = unknown[numbers.take(unknown) == marks]
            numbers[new] = np.arange(count, count + len(new))
            found[places] = numbers.take(unknown)
            ends[part], count = found, count + len(new)
            met.append(new)
    order = np.concatenate(met)
    places = np.flatnonzero(order >= len(ids))
    nodes = {"id": pl.concat([ids, values["id"]]).gather(order)}
    for name, usual in (("scope", -1), ("kind", NodeKind.ENTITY), ("value", np.nan)):
        own = values[name].to_numpy()
        column = np.full(count, usual, own.dtype)
        column[places] = own[order[places] - len(ids)]
        nodes[name] = pl.Series(column)
    return pl.DataFrame(nodes)


def without_repeats(facts: Columns) -> Columns:
    """The first statement of each fact. This reuses the memory of `facts`."""
    repeats = _repeats(facts)
    if not len(repeats):
        return facts
    is_kept, count = np.ones(len(facts["head"]), bool), 0
    is_kept[repeats] = False
    for part in slices(len(is_kept)):
        size = int(np.count_nonzero(is_kept[part]))
        for column in facts.values():
            column[count : count + size] = column[part][is_kept[part]]
        count += size
    return {name: column[:count] for name, column in facts.items()}


def _repeats(facts: Columns) -> Array:
    """Sorting by some bits of a hash, above each fact's place, leaves few that need comparing."""
    keys = np.zeros(len(facts["head"]), np.uint64)
    place_bits = np.uint64(len(keys).bit_length())
    for part in slices(len(keys)):
        for name in TRIPLE:
            keys[part] += facts[name][part].view(np.uint32)
            keys[part] *= np.uint64(0x9E3779B97F4A7C15)
        keys[part] >>= place_bits
        keys[part] <<= place_bits
        keys[part] |= np.arange(part.start, part.stop, dtype=np.uint64)
    keys.sort()
    mask, found = np.uint64(2 ** int(place_bits) - 1), [np.empty(0, np.int64)]
    for part in runs(keys, int(place_bits)):
        own = keys[part]
        is_alike = np.append(own[1:] ^ own[:-1] <= mask, False)
        places = (own[is_alike | np.roll(is_alike, 1)] & mask).view(np.int64)
        if len(places):
            alike = pl.DataFrame({name: facts[name].take(places) for name in TRIPLE})
            found.append(places[~alike.to_struct().is_first_distinct().to_numpy()])
    return np.concatenate(found)
