"""What the graph states about one entity."""

from dataclasses import dataclass
from typing import Literal

from hoptrail.errors import HoptrailError
from hoptrail.graph.graph import Graph
from hoptrail.graph.kernels import offered_steps
from hoptrail.linking.names import Names
from hoptrail.retrieval.execute import Outcome, execute
from hoptrail.retrieval.reading import Branch, Reading

MAX_GROUPS = 100
MAX_FACTS = 1000
_EDGES_FOLLOWED = 200_000
_NAMESAKES_LISTED = 10


class NotFound(HoptrailError):
    """No one entity or relation goes by a name."""


@dataclass(slots=True)
class Neighbour:
    id: str
    label: str


@dataclass(slots=True)
class Group:
    """The facts of one relation, in one direction."""

    relation: str
    label: str
    direction: Literal["out", "in", "both"]
    """`out` where the entity is the head of these facts, and `in` where it is the tail."""
    total: int
    truncated: bool
    """Counting stopped at the work limit, so there are more than `total`."""
    neighbours: list[Neighbour]


@dataclass(slots=True)
class Facts:
    id: str
    label: str
    groups: list[Group]
    total_groups: int


def facts_of(names: Names, entity: str, relation: str | None, limit: int, offset: int) -> Facts:
    """`limit` neighbours of each group, from `offset` on; fewer where there are many groups."""
    graph = names.graph
    nodes, relations = _nodes(names, entity), graph.schema.relations
    wanted = range(len(relations)) if relation is None else _relations_called(graph, relation)
    # A number has a node for each relation that it is a value of.
    starts = {
        step: node
        for node in nodes
        for step in offered_steps(graph.adjacency, node).tolist()
        if step >> 1 in wanted and not (step & 1 and relations[step >> 1].mutual)
    }
    steps = sorted(starts, key=lambda step: (step & 1, step))[:MAX_GROUPS]
    groups = []
    for step in steps:
        outcome = execute(graph, Reading((Branch(starts[step], (step,)),)), _EDGES_FOLLOWED // len(steps))
        groups.append(_group(graph, step, outcome, offset, min(limit, MAX_FACTS // len(steps))))
    return Facts(*graph.identify(nodes[0]), groups, len(starts))


def _nodes(names: Names, entity: str) -> list[int]:
    nodes = names.nodes(entity)
    if not nodes:
        raise NotFound(f'"{entity}" is not an id or a name in the graph.')
    ids = list(dict.fromkeys(names.graph.identify(node)[0] for node in nodes[:MAX_FACTS]))
    if len(ids) > 1:
        listed = ", ".join(ids[:_NAMESAKES_LISTED])
        raise NotFound(f'Several entities are named "{entity}"; give the id of one, such as {listed}.')
    return nodes


def _relations_called(graph: Graph, name: str) -> set[int]:
    relations = list(enumerate(graph.schema.relations))
    found = {number for number, each in relations if each.id == name}
    found = found or {number for number, each in relations if name in each.names}
    if not found:
        raise NotFound(f'"{name}" is not a relation in the graph.')
    return found


def _group(graph: Graph, step: int, outcome: Outcome, offset: int, limit: int) -> Group:
    relation = graph.schema.relations[step >> 1]
    shown = outcome.nodes[outcome.ranking(offset + limit)[offset:]]
    return Group(
        relation.id,
        relation.names[0],
        "both" if relation.mutual else "in" if step & 1 else "out",
        len(outcome.nodes),
        outcome.truncated,
        list(map(Neighbour, *graph.identify_all(shown))),
    )
