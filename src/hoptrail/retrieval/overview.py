"""An entity's facts, and the shortest chain of facts between two entities."""

import numpy as np

from hoptrail.graph.graph import Graph
from hoptrail.graph.kernels import NODE, STEP, TARGET, degree, edges_of
from hoptrail.graph.spread import ANY_STEP, DEPTH, spread
from hoptrail.retrieval.members import CitedFact, Members, chain_to, cited, shared_places

_LONGEST_HALF = 2
_MIDDLES_WEIGHED = 200


def neighbours(graph: Graph, node: int, limit: int, only: int | None = None) -> Members:
    """With every fact that joins each to `node`. Relations take turns, so that none crowds out the rest."""
    edges = edges_of(graph.adjacency, node, limit)
    edges = edges[np.argsort(edges[:, STEP], kind="stable")]
    turns = np.arange(len(edges)) - np.searchsorted(edges[:, STEP], edges[:, STEP])
    truncated = bool(turns.max(initial=0) + 1 >= limit)
    if only is not None:
        edges, turns = edges[kept := edges[:, TARGET] == only], turns[kept]
    edges = edges[np.lexsort((edges[:, STEP] & 1, turns))]
    by_target = np.argsort(edges[:, TARGET], kind="stable")
    targets, firsts, counts = np.unique(edges[by_target, TARGET], return_index=True, return_counts=True)

    def prove(place: int) -> list[CitedFact]:
        own = edges[by_target[firsts[place] : firsts[place] + counts[place]]].tolist()
        return list({citation >> 1: cited(node, step, to, citation) for step, to, citation in own}.values())

    return Members(targets, 1 / (1 + by_target[firsts]), [(prove, np.arange(len(targets)))], truncated)


def connect(graph: Graph, start: int, end: int, limit: int) -> Members:
    """`end`, with every fact that joins it to `start` or else a shortest chain of up to four facts."""
    found = neighbours(graph, start, limit, only=end)
    for half in range(1, _LONGEST_HALF + 1):
        if len(found.nodes) or start == end:
            break
        (ours, cut), (theirs, also_cut) = (
            spread(graph.adjacency, np.array([node], np.int32), ANY_STEP, half, limit)
            for node in (start, end)
        )
        here, there = shared_places(ours[:, NODE], theirs[:, NODE])
        found.truncated = cut or also_cut
        if len(here):
            lengths = ours[here, DEPTH] + theirs[there, DEPTH]
            shortest = np.flatnonzero(lengths == lengths.min())[:_MIDDLES_WEIGHED]
            chains = [chain_to(ours, here[each]) + chain_to(theirs, there[each])[::-1] for each in shortest]
            best = np.argmin([_degrees(graph, chain) for chain in chains], keepdims=True)
            return Members(np.array([end]), np.ones(1), [(chains.__getitem__, best)], False)
    return found


def _degrees(graph: Graph, chain: list[CitedFact]) -> int:
    """A chain through a hub says the least."""
    return sum(degree(graph.adjacency, node) for head, _, tail, _ in chain for node in (head, tail))
