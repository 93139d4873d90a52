"""Sets of nodes that remember which facts put each node there."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from hoptrail.arrays import Array
from hoptrail.graph.graph import Graph
from hoptrail.graph.kernels import CITATION, MAX_STEPS, NODE, PARENT, TARGET
from hoptrail.graph.spread import DEPTH, ORIGIN, STEP_TAKEN, nodes_offering, spread
from hoptrail.graph.walking import walk
from hoptrail.retrieval.reading import Branch

_NODES_SCANNED_FOR_AN_EDGE = 25  # of the limit on a step
_MANY = 20_000
_FIRST_KEYS = np.arange(_MANY, dtype=np.int32)
_NO_STEPS = (-1,) * MAX_STEPS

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
        if len(self.nodes) <= _MANY or not 0 < top < _MANY:
            return (-self.support).argsort(kind="stable")[: top or None].tolist()  # type: ignore[no-any-return]
        # A later member has to beat the last of the best among the first ones.
        first, later = self.support[:_MANY], self.support[_MANY:]
        least = np.partition(first, -top)[-top]
        places = np.append(np.flatnonzero(first >= least), _MANY + np.flatnonzero(later > least))
        return places[(-self.support[places]).argsort(kind="stable")[:top]].tolist()  # type: ignore[no-any-return]

    def evidence(self, place: int) -> list[CitedFact]:
        return [fact for prove, keys in self.proofs if (key := keys.item(place)) >= 0 for fact in prove(key)]

    def take(self, places: Array, *proofs: Proof) -> "Members":
        kept = [(prove, keys[places]) for prove, keys in self.proofs]
        return Members(self.nodes[places], self.support[places], [*kept, *proofs], self.truncated)

    def __and__(self, other: "Members") -> "Members":
        ours, theirs = shared_places(self.nodes, other.nodes)
        both = self.take(ours, *other.take(theirs).proofs)
        both.support *= other.support[theirs]
        both.truncated |= other.truncated
        return both

    def __sub__(self, other: "Members") -> "Members":
        rest = self.take(np.flatnonzero(~_are_among(self.nodes, other.nodes)))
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


def shared_places(nodes: Array, others: Array) -> tuple[Array, Array]:
    """Where each of the nodes that both have first stands in each, in the order of their numbers."""
    if len(nodes) + len(others) <= _MANY:
        return np.intersect1d(nodes, others, return_indices=True)[1:]
    ours = np.flatnonzero(_are_among(nodes, others))
    theirs = np.flatnonzero(_are_among(others, nodes[ours]))
    _, here, there = np.intersect1d(nodes[ours], others[theirs], return_indices=True)
    return ours[here], theirs[there]


def _are_among(nodes: Array, others: Array) -> Array:
    """For large sets, a byte for each node of the graph is quicker than the sorting that numpy prefers."""
    return np.isin(nodes, others, kind="table" if len(nodes) + len(others) > _MANY else None)


def follow(graph: Graph, branch: Branch, steps: tuple[int, ...], limit: int) -> Members:
    return Members(*reach(graph, branch.start, steps, branch.may_return, limit))


def reach(
    graph: Graph, start: int, steps: tuple[int, ...], may_return: bool, limit: int
) -> tuple[Array, Array, list[Proof], bool]:
    """The fields of the `Members` that a path leads to."""
    padded: Any = steps + _NO_STEPS[len(steps) :]
    nodes, support, trails, truncated = walk(graph.adjacency, start, padded, may_return, limit)
    keys = _FIRST_KEYS[: len(nodes)] if len(nodes) <= _MANY else np.arange(len(nodes), dtype=np.int32)
    return nodes, support, [(partial(_walked, start, steps, trails), keys)], truncated


def of_type(graph: Graph, arrivals: tuple[int, ...], limit: int) -> Members:
    is_wanted = np.zeros(len(graph.schema.step_counts), bool)
    is_wanted[np.array(arrivals) ^ 1] = True
    is_too_many = graph.node_count > _NODES_SCANNED_FOR_AN_EDGE * limit
    layers, removed, _ = graph.adjacency
    rows, newer = (
        nodes_offering(layer, removed, is_wanted, 0 if is_too_many else max(0, len(layer[1]) - 1))
        for layer in layers
    )
    if len(newer):
        newer = newer[~_are_among(newer[:, NODE], rows[:, NODE])]
        rows = np.insert(rows, np.searchsorted(rows[:, NODE], newer[:, NODE]), newer, axis=0)

    def prove(row: int) -> list[CitedFact]:
        return [cited(*rows[row, [NODE, STEP_TAKEN, TARGET, CITATION]].tolist())]

    return Members(
        rows[:, NODE].copy(), np.ones(len(rows)), [(prove, np.arange(len(rows), dtype=np.int32))], is_too_many
    )


def chain_to(trail: Array, row: int) -> list[CitedFact]:
    """The facts from a start to a row of a trail of `spread`."""
    cells, chain = trail.data, []
    while (parent := cells[row, PARENT]) >= 0:
        chain.append(
            cited(cells[parent, NODE], cells[row, STEP_TAKEN], cells[row, NODE], cells[row, CITATION])
        )
        row = parent
    return chain[::-1]


def _walked(start: int, steps: tuple[int, ...], trails: list[Array], row: int) -> list[CitedFact]:
    chain = []
    for depth in reversed(range(len(steps))):
        node, row, citation = trails[depth][row].tolist()
        chain.append(
            cited(trails[depth - 1].item(row, NODE) if depth else start, steps[depth], node, citation)
        )
    return chain[::-1]
