"""Running a reading on the graph."""

from dataclasses import dataclass

import numpy as np

from hoptrail.arrays import Array
from hoptrail.graph.graph import Graph
from hoptrail.graph.kernels import MAX_STEPS, NODE, walk
from hoptrail.jit import interpreting, is_interpreting
from hoptrail.retrieval.reading import Branch, Reading

MAX_EDGES_PER_STEP = 2_000_000
_EDGES_WORTH_COMPILING = 10_000

CitedFact = tuple[int, int, int, int]
"""Head, relation, tail and citation."""


@dataclass(slots=True)
class Outcome:
    """The answers to a reading, in no order, and the trails that lead to them."""

    reading: Reading
    nodes: Array
    support: Array
    trails: list[tuple[Array, Array]]
    """For each branch: its trail, and each answer's row in it."""
    truncated: bool

    def ranking(self, top: int) -> list[int]:
        """Places in `nodes`, best supported first; all of them if `top` is 0."""
        if len(self.nodes) == 1:
            return [0]
        return (-self.support).argsort(kind="stable")[: top or None].tolist()  # type: ignore[no-any-return]

    def evidence(self, place: int) -> list[CitedFact]:
        """For each branch, a chain of facts from its start to an answer, each as it was stated."""
        facts: list[CitedFact] = []
        for branch, (trail, rows) in zip(self.reading.branches, self.trails, strict=True):
            cells, row, chain = trail.data, rows.item(place), []
            for step in reversed(branch.steps):
                node, row, citation = cells[row, 0], cells[row, 1], cells[row, 2]
                head, tail = (node, cells[row, 0]) if citation & 1 else (cells[row, 0], node)
                chain.append((head, step >> 1, tail, citation))
            facts += reversed(chain)
        return facts


def execute(graph: Graph, reading: Reading, limit: int = MAX_EDGES_PER_STEP) -> Outcome:
    outcome = _follow(graph, reading, reading.branches[0], limit)
    for branch in reading.branches[1:]:
        other = _follow(graph, reading, branch, limit)
        nodes, ours, theirs = np.intersect1d(
            outcome.nodes, other.nodes, assume_unique=True, return_indices=True
        )
        trails = [(trail, rows[ours]) for trail, rows in outcome.trails]
        trails += [(trail, rows[theirs]) for trail, rows in other.trails]
        support = outcome.support[ours] * other.support[theirs]
        outcome = Outcome(reading, nodes, support, trails, outcome.truncated or other.truncated)
    return outcome


def _follow(graph: Graph, reading: Reading, branch: Branch, limit: int) -> Outcome:
    if is_interpreting() and limit > _EDGES_WORTH_COMPILING:
        outcome = _follow(graph, reading, branch, _EDGES_WORTH_COMPILING)
        if not outcome.truncated:
            return outcome
        with interpreting(False):
            return _follow(graph, reading, branch, limit)
    one, two, three = (*branch.steps, -1, -1)[:MAX_STEPS]
    trail, support, first, truncated = walk(
        graph.adjacency, branch.start, (one, two, three), branch.may_return, limit
    )
    return Outcome(
        reading, trail[first:, NODE], support[first:], [(trail, np.arange(first, len(trail)))], truncated
    )
