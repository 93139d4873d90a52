"""Sets of nodes that remember which facts put each node there."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np

from hoptrail.arrays import Array
from hoptrail.graph.graph import Graph
from hoptrail.graph.kernels import CITATION, MAX_STEPS, NODE, PARENT, TARGET, walk
from hoptrail.graph.spread import DEPTH, ORIGIN, STEP_TAKEN, nodes_offering, spread
from hoptrail.retrieval.reading import Branch

MAX_NODES_SCANNED = 30_000_000

CitedFact = tuple[int, int, int, int]
"""Head, relation, tail and citation."""
Proof = tuple[Callable[[int], list[CitedFact]], Array]
"""A way to find facts by a key, and each member's key, or -1 where it has none."""


def cited(source: int, step: int, target: int, citation: int) -> CitedFact:
    """The fact behind an edge, in the direction in which it was stated."""
    return (target, step >> 1, source, citation) if citation & 1 else (source, step >> 1, target, citation)


@dataclass(slots=True)
class Members:
    nodes: Array
    """Distinct, in no order."""
    support: Array
    proofs: list[Proof]
    truncated: bool

    @classmethod
    def of(cls, nodes: list[int]) -> "Members":
        return cls(np.array(nodes, np.int32), np.ones(len(nodes)), [], False)

    def ranking(self, top: int) -> list[int]:
        """Places in `nodes`, best supported first; all of them if `top` is 0."""
        if len(self.nodes) == 1:
            return [0]
        return (-self.support).argsort(kind="stable")[: top or None].tolist()  # type: ignore[no-any-return]

    def evidence(self, place: int) -> list[CitedFact]:
        return [fact for prove, keys in self.proofs if (key := keys.item(place)) >= 0 for fact in prove(key)]

    def take(self, places: Array, *proofs: Proof) -> "Members":
        kept = [(prove, keys[places]) for prove, keys in self.proofs]
        return Members(self.nodes[places], self.support[places], [*kept, *proofs], self.truncated)

    def __and__(self, other: "Members") -> "Members":
        _, ours, theirs = np.intersect1d(self.nodes, other.nodes, assume_unique=True, return_indices=True)
        both = self.take(ours, *other.take(theirs).proofs)
        both.support *= other.support[theirs]
        both.truncated |= other.truncated
        return both

    def __sub__(self, other: "Members") -> "Members":
        rest = self.take(np.flatnonzero(~np.isin(self.nodes, other.nodes)))
        rest.truncated |= other.truncated
        return rest

    def __or__(self, other: "Members") -> "Members":
        new = other - self
        proofs = [(prove, np.append(keys, np.full(len(new.nodes), -1))) for prove, keys in self.proofs]
        proofs += [(prove, np.append(np.full(len(self.nodes), -1), keys)) for prove, keys in new.proofs]
        return Members(
            np.append(self.nodes, new.nodes), np.append(self.support, new.support), proofs, new.truncated
        )

    def advance(self, graph: Graph, step: int, times: int, limit: int) -> "Members":
        """The nodes that `step` reaches from these when it is taken up to `times` times, nearest first."""
        trail, truncated = spread(graph.adjacency, self.nodes, step, times, limit)
        reached = trail[len(self.nodes) :]
        proof = partial(chain_to, trail), np.arange(len(self.nodes), len(trail))
        proofs = self.take(reached[:, ORIGIN], proof).proofs
        return Members(reached[:, NODE].copy(), 1 / reached[:, DEPTH], proofs, self.truncated or truncated)


def follow(graph: Graph, branch: Branch, steps: tuple[int, ...], limit: int) -> Members:
    one, two, three = (*steps, -1, -1, -1)[:MAX_STEPS]
    trail, support, first, truncated = walk(
        graph.adjacency, branch.start, (one, two, three), branch.may_return, limit
    )
    proof = partial(_walked, trail, steps), np.arange(first, len(trail))
    return Members(trail[first:, NODE].copy(), support[first:], [proof], truncated)


def of_type(graph: Graph, arrivals: tuple[int, ...]) -> Members:
    is_wanted = np.zeros(len(graph.schema.step_counts), bool)
    is_wanted[np.array(arrivals) ^ 1] = True
    is_too_many = graph.node_count > MAX_NODES_SCANNED
    rows = nodes_offering(graph.adjacency, 0 if is_too_many else graph.node_count, is_wanted)

    def prove(row: int) -> list[CitedFact]:
        return [cited(*rows[row, [NODE, STEP_TAKEN, TARGET, CITATION]].tolist())]

    return Members(rows[:, NODE].copy(), np.ones(len(rows)), [(prove, np.arange(len(rows)))], is_too_many)


def chain_to(trail: Array, row: int) -> list[CitedFact]:
    """The facts from a start to a row of a trail of `spread`."""
    cells, chain = trail.data, []
    while (parent := cells[row, PARENT]) >= 0:
        chain.append(
            cited(cells[parent, NODE], cells[row, STEP_TAKEN], cells[row, NODE], cells[row, CITATION])
        )
        row = parent
    return chain[::-1]


def _walked(trail: Array, steps: tuple[int, ...], row: int) -> list[CitedFact]:
    cells, chain = trail.data, []
    for step in reversed(steps):
        node, row, citation = cells[row, NODE], cells[row, PARENT], cells[row, CITATION]
        chain.append(cited(cells[row, NODE], step, node, citation))
    return chain[::-1]
