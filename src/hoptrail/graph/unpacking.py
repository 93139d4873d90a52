"""From a segment's arrays back to tables of nodes and facts."""

import numpy as np
import polars as pl

from hoptrail.arrays import Array, slices
from hoptrail.graph.graph import Graph
from hoptrail.graph.kernels import CITATION, STEP, TARGET
from hoptrail.graph.segment import Segment

_STATED = ("head", "relation", "tail", "fact")


def stored_nodes(segment: Segment) -> pl.DataFrame:
    columns = {"kind": segment.kinds, "value": segment.values, "label": segment.labels.series()}
    return pl.DataFrame({"id": segment.ids.series(), **columns})


def stored_facts(segment: Segment, heads: Array | None = None) -> pl.DataFrame:
    """All the segment's facts, or those of these heads, in order of their number, `fact`."""
    if heads is None:
        places: Array | slice = slice(None)
        columns = {name: np.empty(len(segment.sources), np.int32) for name in _STATED}
        for part in slices(len(segment.edges)):
            first, last = segment.offsets.searchsorted([part.start, part.stop - 1], "right") - 1
            sizes = np.diff(segment.offsets[first : last + 2].clip(part.start, part.stop))
            owners = segment.owners[first : last + 1] if len(segment.owners) else np.arange(first, last + 1)
            found = _as_stated(np.repeat(owners, sizes), segment.edges[part])
            for name, column in columns.items():
                column[found["fact"] - segment.first_fact] = found[name]
    else:
        columns = _as_stated(*_edges_of(segment, heads))
        order = columns["fact"].argsort()
        columns = {name: column[order] for name, column in columns.items()}
        places = columns["fact"] - segment.first_fact
    weights = segment.weights[places] if len(segment.weights) else np.ones(len(columns["fact"]), np.float32)
    files, lines = segment.sources[places].T
    return pl.DataFrame({**columns, "weight": weights, "file": files, "row": lines})


def _as_stated(owners: Array, edges: Array) -> dict[str, Array]:
    """The facts of those edges that run from head to tail."""
    is_as_stated = (edges[:, STEP] | edges[:, CITATION]) & 1 == 0
    owners, edges = owners[is_as_stated].astype(np.int32), edges[is_as_stated]
    columns = (owners, edges[:, STEP] >> 1, edges[:, TARGET], edges[:, CITATION] >> 1)
    return dict(zip(_STATED, columns, strict=True))


def stated_facts(graph: Graph, heads: Array | None = None) -> pl.DataFrame:
    """As `stored_facts`, over the whole graph and without the removed ones."""
    facts = pl.concat(stored_facts(segment, heads) for segment in graph.segments)
    return without(facts, graph.segments[-1].removed)


def facts_about(graph: Graph, nodes: Array) -> pl.DataFrame:
    """As `stated_facts`, for those that have one of `nodes` at either end."""
    edges = np.concatenate([_edges_of(segment, nodes)[1] for segment in graph.segments])
    facts = stated_facts(graph, np.union1d(nodes, edges[edges[:, CITATION] & 1 == 1, TARGET]))
    return facts.filter(np.isin(facts["head"].to_numpy(), nodes) | np.isin(facts["tail"].to_numpy(), nodes))


def without(facts: pl.DataFrame, numbers: Array) -> pl.DataFrame:
    return facts.filter(~pl.col("fact").is_in(pl.Series(numbers).implode())) if len(numbers) else facts


def scopes(graph: Graph, nodes: Array) -> Array:
    """For each node that is a value, its relation; -1 for an entity, and -2 for a value with no edge left."""
    found = np.full(len(nodes), -2, np.int32)
    for segment in graph.segments:
        low, high = _edge_ranges(segment, nodes)
        found[low < high] = segment.edges[low[low < high], STEP] >> 1
    for segment in graph.segments:
        own = np.flatnonzero((nodes >= segment.first_node) & (nodes < segment.first_node + len(segment.ids)))
        found[own[segment.kinds[nodes[own] - segment.first_node] == 0]] = -1
    return found


def _edges_of(segment: Segment, nodes: Array) -> tuple[Array, Array]:
    low, high = _edge_ranges(segment, nodes)
    sizes = high - low
    rows = np.repeat(low - (np.cumsum(sizes) - sizes), sizes) + np.arange(sizes.sum())
    return np.repeat(nodes, sizes), segment.edges[rows]


def _edge_ranges(segment: Segment, nodes: Array) -> tuple[Array, Array]:
    last = len(segment.offsets) - 1
    if len(segment.owners):
        low, high = np.searchsorted(segment.owners, nodes), np.searchsorted(segment.owners, nodes, "right")
    else:
        low, high = np.minimum(nodes, last), np.minimum(nodes + 1, last)
    return segment.offsets[low], segment.offsets[high]
