"""Measuring nodes by a step: the number or date that it leads to, or how many entities."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import date

import numpy as np

from hoptrail.arrays import Array
from hoptrail.graph.graph import Graph
from hoptrail.graph.kernels import CITATION, TARGET
from hoptrail.graph.segment import NodeKind
from hoptrail.graph.walking import edges_from
from hoptrail.literals import EPOCH, Literal
from hoptrail.retrieval.members import CitedFact, Members, cited
from hoptrail.retrieval.reading import Branch, Link, leads_to_values
from hoptrail.units import into_unit_of

_FACTS_CITED_FOR_A_COUNT = 5
_DAYS_A_YEAR = 365.2425
_YEARS = range(100, 3000)


@dataclass(slots=True)
class Measures:
    """One row for each value that a member has, or for each member where entities are counted."""

    members: Members
    places: Array
    values: Array
    prove: Callable[[int], list[CitedFact]]

    def where(self, holds: Array) -> Members:
        """The members that have a row for which this holds."""
        rows = np.flatnonzero(holds)
        places, firsts = np.unique(self.places[rows], return_index=True)
        return self.members.take(places, (self.prove, rows[firsts]))


def measure(graph: Graph, members: Members, step: int, limit: int) -> Measures:
    edges, truncated = edges_from(graph.adjacency, members.nodes, step, limit)
    members = Members(members.nodes, members.support, members.proofs, members.truncated or truncated)

    def facts(rows: Array) -> list[CitedFact]:
        return [cited(members.nodes.item(row[0]), step, row[TARGET], row[CITATION]) for row in rows.tolist()]

    if leads_to_values(graph, step):
        values = values_of(graph, edges[:, TARGET], step)
        edges, values = edges[~np.isnan(values)], values[~np.isnan(values)]
        return Measures(members, edges[:, 0], values, lambda row: facts(edges[row : row + 1]))
    if graph.schema.relations[step >> 1].mutual:  # a fact may be stated both ways
        edges = edges[distinct_pairs(edges)]
    counts = np.bincount(edges[:, 0], minlength=len(members.nodes))
    ends = np.cumsum(counts)
    return Measures(
        members,
        np.arange(len(counts)),
        counts,
        lambda row: facts(edges[ends[row] - counts[row] : ends[row]][:_FACTS_CITED_FOR_A_COUNT]),
    )


def distinct_pairs(edges: Array) -> Array:
    """The first row of each place and target, sorted by those. Sorting whole rows would be far slower."""
    return np.unique(edges[:, 0].astype(np.int64) << 32 | edges[:, TARGET], return_index=True)[1]


def values_of(graph: Graph, nodes: Array, step: int) -> Array:
    """In the unit of the step's relation, which may hold a few years among dates, or dates among years."""
    values, kinds = np.empty(len(nodes)), np.empty(len(nodes), np.uint8)
    for segment in graph.segments:
        own = (nodes >= segment.first_node) & (nodes < segment.first_node + len(segment.kinds))
        places = nodes[own] - segment.first_node
        values[own], kinds[own] = segment.values[places], segment.kinds[places]
    values[kinds == NodeKind.ENTITY] = np.nan
    if graph.schema.relations[step >> 1].kind == NodeKind.DATE:
        return np.where(kinds == NodeKind.NUMBER, (values - EPOCH.year + 0.5) * _DAYS_A_YEAR, values)
    return np.where(kinds == NodeKind.DATE, EPOCH.year + values // _DAYS_A_YEAR, values)


def span_of(graph: Graph, bound: Literal, step: int) -> tuple[float, float] | None:
    """The least and the greatest measure that `bound` means, as a year does dates. None if it cannot."""
    relation = graph.schema.relations[step >> 1]
    kind = relation.kind if leads_to_values(graph, step) else NodeKind.NUMBER
    first, last = bound.value, bound.last or bound.value
    if kind == bound.kind == NodeKind.NUMBER and leads_to_values(graph, step):
        low, high = (into_unit_of(relation, each, bound.unit) for each in (first, last))
        return None if low is None or high is None else (low, high)
    if kind == bound.kind:
        return None if bound.last else (first, last)
    if kind == NodeKind.DATE and first in _YEARS:
        return (date(int(first), 1, 1) - EPOCH).days, (date(int(last), 12, 31) - EPOCH).days
    return None


def compare(graph: Graph, members: Members, branch: Branch, limit: int) -> tuple[Members, bool]:
    """The members that pass a comparison, and whether there was anything to compare."""
    step = branch.steps[0] ^ 1
    own = None if branch.bound else measure(graph, Members.of([branch.start]), step, limit)
    span = span_of(graph, branch.bound, step) if branch.bound else None
    if own and len(own.values):
        span = own.values.min(), own.values.max()
    measures = measure(graph, members, step, limit)
    (low, high), values = span or (np.nan, np.nan), measures.values
    tests = {
        Link.MORE: values > high,
        Link.AT_LEAST: values >= low,
        Link.LESS: values < low,
        Link.AT_MOST: values <= high,
        Link.EQUAL: (values >= low) & (values <= high),
    }
    passed = measures.where(tests[branch.link])
    if own and span:
        passed.proofs.append((own.prove, np.zeros(len(passed.nodes), int)))
        passed.truncated |= own.members.truncated
    return passed, bool(span and len(values))
