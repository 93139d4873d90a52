"""The relations of a graph, each with a fact that shows its use."""

from dataclasses import dataclass

import numpy as np

from hoptrail.graph.graph import Graph
from hoptrail.graph.kernels import STEP, TARGET
from hoptrail.graph.segment import NodeKind
from hoptrail.results import Fact
from hoptrail.retrieval.execute import execute
from hoptrail.retrieval.reading import Branch, Reading
from hoptrail.words import relation_words

_EDGES_SAMPLED = 5000
_STARTS_KEPT = 4
_EDGES_FOLLOWED = 100

Starts = dict[int, list[int]]
"""For each step, a few nodes that offer it. A rare step in a large graph has none."""


@dataclass(slots=True)
class Described:
    id: str
    label: str
    facts: int
    tails: str
    """What it leads to: `entity`, `number` or `date`."""
    mutual: bool
    example: Fact | None
    """A stated fact, by name."""


@dataclass(slots=True)
class Relations:
    relations: list[Described]
    total: int


def sample_starts(graph: Graph) -> Starts:
    """Edges are drawn evenly, so well-connected nodes come up most."""
    random = np.random.default_rng(0)
    starts: Starts = {}
    for segment in graph.segments:
        count = len(segment.edges)
        edges = segment.edges[random.choice(count, min(count, _EDGES_SAMPLED), replace=False)]
        for step, target in edges[:, [STEP, TARGET]].tolist():
            nodes = starts.setdefault(step ^ 1, [])
            if len(nodes) < _STARTS_KEPT and target not in nodes:
                nodes.append(target)
    return starts


def describe(graph: Graph, starts: Starts, containing: str, limit: int, offset: int) -> Relations:
    """The relations whose id or names hold the words of `containing`, commonest first."""
    relations, wanted = graph.schema.relations, " ".join(relation_words(containing))
    numbers = [
        number
        for number, each in enumerate(relations)
        if each.facts and (not wanted or wanted in " ".join(relation_words(" ".join([each.id, *each.names]))))
    ]
    numbers.sort(key=lambda number: -relations[number].facts)
    described = []
    for number in numbers[offset : offset + limit]:
        each, example = relations[number], _example(graph, starts, number)
        tails = NodeKind(each.kind).name.lower()
        described.append(Described(each.id, each.names[0], each.facts, tails, each.mutual, example))
    return Relations(described, len(numbers))


def _example(graph: Graph, starts: Starts, relation: int) -> Fact | None:
    for step in (2 * relation, 2 * relation + 1):
        for node in starts.get(step, ()):
            outcome = execute(graph, Reading((Branch(node, (step,)),)), _EDGES_FOLLOWED)
            if len(outcome.nodes):
                head, _, tail, _ = outcome.evidence(0)[0]
                return (
                    graph.identify(head)[1],
                    graph.schema.relations[relation].names[0],
                    graph.identify(tail)[1],
                )
    return None
