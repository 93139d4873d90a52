"""What predicts a path's answers in one graph: other paths that tend to agree with it, and common answers.

It is learned from nodes for which the graph does state answers, with no help from the path itself.
"""

from collections import Counter
from dataclasses import dataclass
from itertools import islice
from typing import NamedTuple

import numpy as np

from hoptrail.arrays import Array
from hoptrail.graph.graph import Graph
from hoptrail.graph.kernels import STEP, connecting_steps
from hoptrail.inference import logistic
from hoptrail.retrieval.execute import Outcome, execute
from hoptrail.retrieval.reading import Branch, Reading

Steps = tuple[int, ...]

_CASES = 400
_LEAST_CASES = 3
_STARTS_TRIED = 4000
_BLOCK, _LEAST_BLOCKS = 16_384, 64
_CASES_SEARCHED = 120
_HUB_SAMPLE = 15
_PATHS_TRIED = 24
_PATHS_KEPT = 8
_LEAST_AGREEMENT = 0.01
_EDGES_OF_A_STEP = 1500
_NODES_OF_A_PATH = 20
_COMMON_ANSWERS = 10


class Candidates(NamedTuple):
    nodes: Array
    features: Array
    """For each other path, whether it reaches the node and with what share of support; then commonness."""
    outcomes: list[Outcome]


@dataclass(slots=True)
class Agreement:
    others: list[Steps]
    cases: list[Outcome]
    """Sampled starts, with their stated answers."""
    counts: Counter[int]
    """How many of the cases have each answer."""
    common: Array
    weights: Array

    def candidates(self, graph: Graph, start: int, stated: Array | None = None) -> Candidates:
        """For one of the cases, `stated` are its own answers, which must not count towards commonness."""
        outcomes = [follow(graph, Branch(start, steps, False)) for steps in self.others]
        best = [(-each.support).argsort(kind="stable")[:_NODES_OF_A_PATH] for each in outcomes]
        nodes = np.concatenate(
            [self.common, *(each.nodes[own] for each, own in zip(outcomes, best, strict=True))]
        )
        nodes = np.unique(nodes[nodes != start])
        features = np.zeros((len(nodes), 2 * len(outcomes) + 2))
        for column, outcome in enumerate(outcomes):
            rows, places = _meeting(nodes, outcome.nodes)
            features[rows, 2 * column] = 1
            features[rows, 2 * column + 1] = 3 * np.sqrt(_shares(outcome)[places])
        counts = np.array([self.counts[node] for node in nodes.tolist()], float)
        if stated is not None:
            counts[_meeting(nodes, stated)[0]] -= 1
        features[:, -2] = np.log1p(counts)
        features[:, -1] = 3 * counts / (len(self.cases) - (stated is not None))
        return Candidates(nodes, features, outcomes)

    def chance_of_more(self, stated: int) -> float:
        """Of the cases with at least `stated` answers, the share that have more."""
        sizes = np.array([len(case.nodes) for case in self.cases])
        return float((sizes > stated).sum() / ((sizes >= stated).sum() + 1)) if stated else 1.0


def follow(graph: Graph, branch: Branch) -> Outcome:
    return execute(graph, Reading((branch,)), _EDGES_OF_A_STEP)


def learn(graph: Graph, steps: Steps) -> Agreement | None:
    """None where the graph states too few answers to learn from."""
    chance = np.random.default_rng(0)
    followed = (follow(graph, Branch(start, steps, False)) for start in _starts(graph, steps[0], chance))
    cases = list(islice((each for each in followed if len(each.nodes)), _CASES))
    if len(cases) < _LEAST_CASES:
        return None
    counts = Counter(node for case in cases for node in case.nodes.tolist())
    common = np.array([node for node, count in counts.most_common(_COMMON_ANSWERS) if count > 1], np.int32)
    agreement = Agreement(
        _agreeing(graph, steps, cases[:_CASES_SEARCHED], chance), cases, counts, common, common
    )
    features, is_right = [], []
    for case in cases:
        found = agreement.candidates(graph, _start(case), case.nodes)
        features.append(found.features)
        is_right.append(_among(found.nodes, case.nodes))
    agreement.weights = logistic.fit(np.concatenate(features), np.concatenate(is_right))
    return agreement


def _start(case: Outcome) -> int:
    return case.reading.branches[0].start


def _shares(outcome: Outcome) -> Array:
    support = np.abs(outcome.support)
    shares: Array = support / (support.sum() or 1)
    return shares


def _meeting(ordered: Array, nodes: Array) -> tuple[Array, Array]:
    """The places in each of what both hold. numpy's set routines take five times as long on so few nodes."""
    rows = ordered.searchsorted(nodes)
    places = (ordered.take(rows, mode="clip") == nodes).nonzero()[0] if len(ordered) else rows[:0]
    return rows[places], places


def _among(nodes: Array, others: Array) -> Array:
    is_among = np.zeros(len(nodes), bool)
    is_among[_meeting(np.sort(others), nodes)[1]] = True
    return is_among


def _starts(graph: Graph, step: int, chance: np.random.Generator) -> list[int]:
    """A sample of the nodes that offer `step`. Of a large graph, only enough blocks of edges are read."""
    blocks = [(each, first) for each in graph.segments for first in range(0, len(each.edges), _BLOCK)]
    found, count = [np.empty(0, np.int64)], 0
    for read, place in enumerate(np.random.default_rng(step).permutation(len(blocks))):
        if read >= _LEAST_BLOCKS and count >= _STARTS_TRIED:
            break
        segment, first = blocks[place]
        edges = first + np.flatnonzero(segment.edges[first : first + _BLOCK, STEP] == step)
        places = np.unique(segment.offsets.searchsorted(edges.astype(segment.offsets.dtype), "right") - 1)
        found.append(segment.owners[places] if len(segment.owners) else places)
        count += len(places)
    return chance.permutation(np.unique(np.concatenate(found)))[:_STARTS_TRIED].tolist()  # type: ignore[no-any-return]


def _agreeing(graph: Graph, steps: Steps, cases: list[Outcome], chance: np.random.Generator) -> list[Steps]:
    """The other paths that put the largest share of their support on the cases' answers."""
    met: Counter[Steps] = Counter()
    for case in cases:
        goal = int(chance.choice(case.nodes))
        for padded in connecting_steps(graph.adjacency, _start(case), goal, _HUB_SAMPLE).tolist():
            # One that begins with the path itself finds nothing where the path finds nothing.
            if (other := tuple(step for step in padded if step >= 0))[: len(steps)] != steps:
                met[other] += 1

    def agreement(other: Steps) -> float:
        outcomes = (follow(graph, Branch(_start(case), other, False)) for case in cases)
        pairs = zip(outcomes, cases, strict=True)
        return float(np.mean([_shares(found) @ _among(found.nodes, case.nodes) for found, case in pairs]))

    # Hubs join nearly everything by long paths, so short ones are tried first.
    tried = sorted(
        (other for other in met if met[other] > 1), key=lambda other: (-met[other] / 3 ** len(other), other)
    )
    scores = {other: agreement(other) for other in tried[:_PATHS_TRIED]}
    best = sorted(scores, key=lambda other: -scores[other])[:_PATHS_KEPT]
    return [
        other for other in best if scores[other] > 0 and scores[other] >= _LEAST_AGREEMENT * scores[best[0]]
    ]
