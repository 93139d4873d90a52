"""Paths of one and two facts from a question's concepts to a choice's.

The two ends' edges are intersected, so a hub in the middle is never opened, and a hub at one end is
reached from the other. Only a link between two hubs can be missed, and it would weigh least.
"""

import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from functools import cache

import numpy as np

from hoptrail.arrays import Array
from hoptrail.choosing.concepts import Concept
from hoptrail.choosing.coverage import Coverage
from hoptrail.choosing.hints import Hints, Kind
from hoptrail.graph import kernels
from hoptrail.graph.graph import Graph
from hoptrail.graph.kernels import CITATION, STEP, TARGET, Adjacency, degree
from hoptrail.jit import kernel

FEATURES = (
    *("question_degree", "question_words", "question_inexact", "question_nested"),
    *("choice_degree", "choice_share", "choice_inexact", "choice_nested"),
    *("bias", "weight", "relation_named", "middle_degree"),
    *("choices_of_concept", "choices_of_step"),
)

_SHARE = FEATURES.index("choice_share")
_EDGES_OF_A_NODE = 8000
_MIDDLES_WEIGHED = 200
_LEAST_REACH = 0.1
_LINKS = {Kind.DIRECT: 32, Kind.INDIRECT: 8}


@kernel
def _degrees(adjacency: Adjacency, nodes: Array) -> Array:
    degrees = np.empty(len(nodes))
    for place in range(len(nodes)):
        degrees[place] = degree(adjacency, nodes[place])
    return degrees


class Neighbourhood:
    """The edges of a text's concepts, those of the rarest first."""

    def __init__(self, graph: Graph, concepts: Sequence[Concept]) -> None:
        edges = [_some_edges(graph, concept) for concept in concepts]
        self.nodes = np.array([concept.node for concept in concepts], np.int32)
        self.degrees = np.array([concept.degree for concept in concepts], float)
        self.edges = np.concatenate([np.empty((0, 3), np.int32), *edges])
        self.owners = np.arange(len(edges)).repeat([len(each) for each in edges])
        self.targets, self.first_edges = np.unique(self.edges[:, TARGET], return_index=True)
        self.concepts = concepts

    def edges_to(self, nodes: Array) -> tuple[Array, Array]:
        """The rows of the edges that end at one of `nodes`, and its place among them."""
        if not len(nodes):
            return nodes, nodes
        order = nodes.argsort()
        places = order[np.searchsorted(nodes[order], self.edges[:, TARGET]).clip(max=len(nodes) - 1)]
        rows = np.flatnonzero(nodes[places] == self.edges[:, TARGET])
        return rows, places[rows]


def _some_edges(graph: Graph, concept: Concept) -> Array:
    limit = concept.degree
    if limit > _EDGES_OF_A_NODE:
        limit = 1 + _EDGES_OF_A_NODE // max(1, len(kernels.offered_steps(graph.adjacency, concept.node)))
    return kernels.edges_of(graph.adjacency, concept.node, limit)


class LinkFinder:
    """For one question."""

    def __init__(self, graph: Graph, concepts: Sequence[Concept], coverage: Coverage) -> None:
        self._graph = graph
        self._start = Neighbourhood(graph, concepts)
        self._start_features = np.array(
            [
                (math.log(each.degree), math.log(each.end - each.first), each.is_inexact, each.is_nested)
                for each in concepts
            ]
        )
        self._naming = cache(coverage.naming)
        self._share = cache(coverage.share)

    def find(self, choices: Sequence[Sequence[Concept]]) -> list[list[Hints]]:
        """For the concepts of each choice."""
        return _compared([self._find(concepts) for concepts in choices])

    def _find(self, concepts: Sequence[Concept]) -> list[Hints]:
        """A concept that question and choice share is no end of a link: it would link them to themselves."""
        start = self._start
        goal = Neighbourhood(self._graph, concepts)
        shared = set(start.nodes.tolist()).intersection(goal.nodes.tolist())
        found = (self._direct(goal, shared), self._indirect(goal, shared))
        return [hints for hints in found if hints]

    def _direct(self, goal: Neighbourhood, shared: set[int]) -> Hints | None:
        start = self._start
        links: dict[int, tuple[int, int, int, int]] = {}  # by fact, since both ends may hold it
        for near, far in ((start, goal), (goal, start)):
            rows, places = near.edges_to(far.nodes)
            for (step, target, citation), owner, place in zip(
                near.edges[rows].tolist(), near.owners[rows].tolist(), places.tolist(), strict=True
            ):
                if shared.isdisjoint((target, near.concepts[owner].node)):
                    link = (
                        (owner, place, step, citation)
                        if near is start
                        else (place, owner, step ^ 1, citation ^ 1)
                    )
                    links.setdefault(citation >> 1, link)
        if not links:
            return None
        starts, goals, steps, citations = np.array(sorted(links.values())[: _LINKS[Kind.DIRECT]]).T
        return self._hints(Kind.DIRECT, goal, starts, goals, [], [steps], [citations], np.ones(len(steps)))

    def _indirect(self, goal: Neighbourhood, shared: set[int]) -> Hints | None:
        """One link through each of the rarest middles, between its rarest ends."""
        start = self._start
        if not len(start.targets):
            return None
        among_ours = start.targets.searchsorted(goal.targets).clip(max=len(start.targets) - 1)
        is_middle = start.targets[among_ours] == goal.targets
        ours, theirs = start.first_edges[among_ours[is_middle]], goal.first_edges[is_middle]
        weighed = ours.argsort()[:_MIDDLES_WEIGHED]
        ours, theirs = ours[weighed], theirs[weighed]
        middles, firsts, lasts = start.edges[ours, TARGET], start.owners[ours], goal.owners[theirs]
        is_link = (middles[:, None] != np.concatenate([start.nodes, goal.nodes])).all(axis=1)
        for node in shared:
            is_link &= (start.nodes[firsts] != node) & (goal.nodes[lasts] != node)
        if not is_link.any():
            return None
        degrees = _degrees(self._graph.adjacency, middles)
        order = np.lexsort((middles, degrees, degrees * start.degrees[firsts] * goal.degrees[lasts]))
        places = order[is_link[order]][: _LINKS[Kind.INDIRECT]]
        out, back = start.edges[ours[places]], goal.edges[theirs[places]]
        return self._hints(
            Kind.INDIRECT,
            goal,
            firsts[places],
            lasts[places],
            [middles[places]],
            [out[:, STEP], back[:, STEP] ^ 1],
            [out[:, CITATION], back[:, CITATION] ^ 1],
            degrees[places],
        )

    def _hints(
        self,
        kind: Kind,
        goal: Neighbourhood,
        starts: Array,
        goals: Array,
        middles: list[Array],
        steps: list[Array],
        citations: list[Array],
        middle_degrees: Array,
    ) -> Hints:
        nodes = np.array([self._start.nodes[starts], *middles, goal.nodes[goals]]).T
        taken, cited = np.array(steps).T, np.array(citations).T
        relations, schema = (taken >> 1).tolist(), self._graph.schema
        taken &= ~np.array([[schema.relations[each].mutual for each in link] for link in relations], int)
        is_against = cited & 1
        heads = np.where(is_against, nodes[:, 1:], nodes[:, :-1])
        tails = np.where(is_against, nodes[:, :-1], nodes[:, 1:])
        goal_features = np.array(
            [
                (math.log(each.degree), math.log(each.share), each.is_inexact, each.is_nested)
                for each in goal.concepts
            ]
        )
        features = np.column_stack(
            [
                self._start_features[starts],
                goal_features[goals],
                np.ones(len(taken)),
                [sum(map(self._log_weight, link)) for link in cited.tolist()],
                [sum(map(self._naming, link)) / len(link) for link in relations],
                np.log(middle_degrees),
            ]
        )
        reach = np.array([max(self._share(tuple(link)) ** 2, _LEAST_REACH) for link in relations])
        return Hints(kind, features, reach, taken, np.stack([heads, taken >> 1, tails, cited], axis=-1))

    def _log_weight(self, citation: int) -> float:
        """Bounded, since a file's weights may be on any scale."""
        fact, segments = citation >> 1, self._graph.segments
        segment = segments[-1] if fact >= segments[-1].first_fact else segments[0]
        weight = segment.weights.item(fact - segment.first_fact) if len(segment.weights) else 1.0
        return math.log(min(max(weight, 0.1), 10.0))


def _compared(found: list[list[Hints]]) -> list[list[Hints]]:
    """Adds to each link how many choices one fact joins to its start, and how many by its first step.

    Choices are often of a kind, and the concept that most of them hang on is then the question's subject.
    """
    by_concept: dict[int, set[int]] = defaultdict(set)
    by_step: dict[tuple[int, int], set[int]] = defaultdict(set)
    for choice, own in enumerate(found):
        for hints in (each for each in own if each.kind == Kind.DIRECT):
            for (node, step), is_whole in zip(_openings(hints), hints.features[:, _SHARE] == 0, strict=True):
                if is_whole:
                    by_concept[node].add(choice)
                    by_step[node, step].add(choice)

    def counted(hints: Hints, choice: int) -> Hints:
        counts = [
            (len(by_concept[node] | {choice}), len(by_step[node, step] | {choice}))
            for node, step in _openings(hints)
        ]
        return replace(hints, features=np.hstack([hints.features, np.log(counts)]))

    return [[counted(hints, choice) for hints in own] for choice, own in enumerate(found)]


def _openings(hints: Hints) -> list[tuple[int, int]]:
    """Of each link, the question's node and the step from it."""
    facts = zip(hints.items[:, 0].tolist(), hints.steps[:, 0].tolist(), strict=True)
    return [(tail if citation & 1 else head, step) for (head, _, tail, citation), step in facts]
