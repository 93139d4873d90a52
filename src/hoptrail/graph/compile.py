"""From tables of nodes and facts to the arrays of a segment and its schema.

Nodes have an `id`, a `kind`, a `value` and a `label`. Facts have a `head`, a `relation` and a `tail` by
number, a `weight`, a `file` and a `row`.
"""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np
import orjson
import polars as pl

from hoptrail.arrays import Array, ArrayFile, runs, save_arrays, save_strings, slices
from hoptrail.errors import HoptrailError
from hoptrail.graph.kernels import CITATION, STEP, TARGET
from hoptrail.graph.overlap import Overlap
from hoptrail.graph.schema import Relation
from hoptrail.graph.segment import NodeKind

MAX_FACTS = 2**30 - 1
TRIPLE = ["head", "relation", "tail"]
_MIRRORED = 31  # the bit, above a citation, that marks the second pair of edges of a mutual fact


def check_size(facts: int) -> None:
    if facts > MAX_FACTS:
        raise HoptrailError(f"A KB holds at most {MAX_FACTS:,} facts, and this one would have more.")


def kind_counts(nodes: pl.DataFrame, relations: Array, tails: Array, relation_count: int) -> Array:
    """For each relation, how many of its tails are of each `NodeKind`."""
    kinds, counts = nodes["kind"].to_numpy(), np.zeros(relation_count * len(NodeKind), np.int64)
    for part in slices(len(tails)):
        counts += np.bincount(
            relations[part] * len(NodeKind) + kinds.take(tails[part]), minlength=len(counts)
        )
    return counts.reshape(-1, len(NodeKind))


def write_base(folder: Path, nodes: pl.DataFrame, facts: pl.DataFrame, relations: list[Relation]) -> None:
    """A segment that stands alone. Each relation's count of facts and usual kind are worked out here."""
    check_size(len(facts))
    counts = kind_counts(nodes, facts["relation"].to_numpy(), facts["tail"].to_numpy(), len(relations))
    relations = [
        replace(relation, facts=int(own.sum()), kind=int(own.argmax()) if own.any() else relation.kind)
        for relation, own in zip(relations, counts, strict=True)
    ]
    overlap, offsets = Overlap(2 * len(relations), 2 * len(facts)), np.zeros(len(nodes) + 1, np.int64)
    with ArrayFile(folder, "edges", np.int32, (3,)) as file:
        for owners, starts, edges in sorted_edges(facts, relations, first_fact=0):
            file.add(edges)
            offsets[owners + 1] = np.diff(starts)
            overlap.add(starts, edges[:, STEP])
    save_arrays(folder, {"owners": np.empty(0, np.int32), "offsets": np.cumsum(offsets, out=offsets)})
    write_schema(folder, relations, overlap.counts())
    _write_rows(folder, nodes, facts, np.empty(0, np.int32))


def write_delta(
    folder: Path,
    nodes: pl.DataFrame,
    facts: pl.DataFrame,
    relations: list[Relation],
    first_fact: int,
    removed: Array,
) -> None:
    """A segment on top of a base, without its schema."""
    with (
        ArrayFile(folder, "owners", np.int32) as owners_file,
        ArrayFile(folder, "offsets", np.int64) as offsets_file,
        ArrayFile(folder, "edges", np.int32, (3,)) as edges_file,
    ):
        offsets_file.add(np.zeros(1))
        for owners, starts, edges in sorted_edges(facts, relations, first_fact):
            owners_file.add(owners)
            offsets_file.add(edges_file.count + starts[1:])
            edges_file.add(edges)
    _write_rows(folder, nodes, facts, removed)


def sorted_edges(
    facts: pl.DataFrame, relations: list[Relation], first_fact: int
) -> Iterator[tuple[Array, Array, Array]]:
    """Some nodes at a time: those nodes, the bounds of their edges, and the edges.

    Edges are sorted by owner, then step, then fact, with the mirrored edges of mutual facts after the others.
    A citation is twice the fact's number, plus one where the edge runs from its tail to its head.
    Both sorts are of plain integers, for which numpy is several times quicker than for a permutation.
    """
    keys, rests = _edge_keys(facts, relations)
    keys.sort()
    for part in runs(keys, 32):
        owners, citations = (keys[part] >> 32).astype(np.int32), keys[part] & (2**_MIRRORED - 1)
        found, edges = rests.take(citations >> 1), np.empty((len(owners), 3), np.int32)
        edges[:, STEP] = found >> 32 << 1 | (citations ^ keys[part] >> _MIRRORED) & 1
        edges[:, TARGET] = found.astype(np.int32) ^ owners
        edges[:, CITATION] = citations + 2 * first_fact
        starts = np.flatnonzero(np.concatenate([[True], owners[1:] != owners[:-1], [True]]))
        place_bits = len(edges).bit_length()
        order = np.repeat(np.arange(len(starts) - 1) * 2 * len(relations), np.diff(starts)) + edges[:, STEP]
        order <<= place_bits
        order |= np.arange(len(edges))
        order.sort()
        yield owners[starts[:-1]], starts, edges.take(order & (2**place_bits - 1), axis=0)


def _edge_keys(facts: pl.DataFrame, relations: list[Relation]) -> tuple[Array, Array]:
    """For each edge, its owner above its citation; for each fact, its relation above `head ^ tail`."""
    heads, kinds, tails = (facts[name].to_numpy() for name in TRIPLE)
    mutual = np.flatnonzero(np.array([each.mutual for each in relations], bool)[kinds])
    keys, rests = np.empty((len(heads) + len(mutual), 2), np.int64), np.empty(len(heads), np.int64)
    for part in slices(len(heads)):
        citations = np.arange(2 * part.start, 2 * part.stop, 2)
        keys[part, 0] = heads[part].astype(np.int64) << 32 | citations
        keys[part, 1] = tails[part].astype(np.int64) << 32 | citations + 1
        rests[part] = kinds[part].astype(np.int64) << 32 | heads[part] ^ tails[part]
    keys[len(heads) :] = keys[mutual] | 2**_MIRRORED
    return keys.reshape(-1), rests


def _write_rows(folder: Path, nodes: pl.DataFrame, facts: pl.DataFrame, removed: Array) -> None:
    save_strings(folder, "ids", nodes["id"])
    save_strings(folder, "labels", nodes["label"])
    weights = facts["weight"] if (facts["weight"] != 1).any() else facts["weight"].clear()
    arrays = {"kinds": nodes["kind"], "values": nodes["value"], "weights": weights.fill_null(1)}
    save_arrays(folder, {name: each.to_numpy() for name, each in arrays.items()} | {"removed": removed})
    with ArrayFile(folder, "sources", np.int32, (2,)) as file:
        for part in slices(len(facts)):
            file.add(np.column_stack([facts[name][part].to_numpy() for name in ("file", "row")]))


def write_schema(folder: Path, relations: list[Relation], overlap: pl.DataFrame) -> None:
    """`overlap` has, for each `step` and `other` in order, the `count` of nodes that offer both."""
    (folder / "relations.json").write_bytes(orjson.dumps(relations))
    steps, others, counts = (overlap[name].to_numpy() for name in ("step", "other", "count"))
    step_counts = np.zeros(2 * len(relations), np.int64)
    step_counts[steps[steps == others]] = counts[steps == others]
    arrays = {
        "step_counts": step_counts,
        "overlap.offsets": np.searchsorted(steps, np.arange(len(step_counts) + 1)).astype(np.int64),
        "overlap.steps": others.astype(np.int32),
        "overlap.shares": (counts / step_counts[steps]).astype(np.float32),
        "overlap.counts": counts.astype(np.int32),
    }
    save_arrays(folder, arrays)
