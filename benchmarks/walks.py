"""Seeded random readings of any graph, and questions for them about the generated graphs."""

import random
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import count

import data
import numpy as np
import synthetic

from hoptrail.formats.questions import Example
from hoptrail.graph.graph import Graph
from hoptrail.graph.kernels import STEP, TARGET
from hoptrail.retrieval.execute import execute
from hoptrail.retrieval.reading import Branch, Reading

HUB_SHARE = 0.05
TYPO_SHARE = 0.2
_HUBS = 100
_NOUNS = {"person": "people", "work": "works", "organisation": "organisations", "place": "places"}


@dataclass(frozen=True)
class Asked:
    question: str
    branch: Branch
    is_hub: bool
    is_mistyped: bool


def random_walk(graph: Graph, start: int, hops: int, chance: random.Random) -> Branch:
    """Each edge of a node is as likely as the next, so a walk is drawn to hubs, and always has an answer."""
    base, node, steps = graph.segments[0], start, []
    for _ in range(hops):
        edge = base.edges[chance.randrange(base.offsets[node], base.offsets[node + 1])]
        steps.append(int(edge[STEP]))
        node = edge[TARGET]
    return Branch(start, tuple(steps))


def random_entity(graph: Graph, chance: random.Random) -> int:
    while graph.kind(node := chance.randrange(graph.node_count)):
        pass
    return node


def questions(graph: Graph, seed: int) -> Iterator[Asked]:
    """Of 1, 2 and 3 hops in turn. A few start from one of the largest hubs, and the rest from any entity."""
    chance, degrees = random.Random(seed), np.diff(graph.segments[0].offsets)
    hubs = [node for node in np.argpartition(degrees, -_HUBS)[-_HUBS:].tolist() if not graph.kind(node)]
    hubs.sort()
    del degrees
    for number in count():
        is_hub = chance.random() < HUB_SHARE
        start = chance.choice(hubs) if is_hub else random_entity(graph, chance)
        branch = random_walk(graph, start, 1 + number % 3, chance)
        typed = name = graph.identify(start)[1]
        if chance.random() < TYPO_SHARE:
            typed = data.mistype(name, chance)
        yield Asked(_worded(graph, branch.steps, typed), branch, is_hub, typed != name)


def _worded(graph: Graph, steps: tuple[int, ...], phrase: str) -> str:
    """As in "what is the birthplace of the founder of the organisations whose bank is X?"."""
    heads = {relation.name: relation.head for relation in synthetic.RELATIONS}
    for step in steps:
        relation = graph.schema.relations[step >> 1].id
        noun = relation.replace("_", " ")
        phrase = (
            f"the {_NOUNS[heads[relation]]} whose {noun} is {phrase}"
            if step & 1
            else f"the {noun} of {phrase}"
        )
    return f"what {'are' if steps[-1] & 1 else 'is'} {phrase}?"


def examples(graph: Graph, most_answers: int) -> Iterator[Example]:
    """To train on, from another seed than the questions that are timed."""
    for each in questions(graph, seed=1):
        nodes = execute(graph, Reading((each.branch,))).nodes
        if len(nodes) <= most_answers:
            yield Example(each.question, tuple(graph.identify_all(nodes)[0]))
