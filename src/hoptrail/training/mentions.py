"""Which words of the example questions are names, learned from the examples alone.

At first, names are taken to be the runs of rare words, and those that name a neighbour of an answer. Each
example then takes the hypothesis whose entities best reach its answers, and the phrasing is fitted to those.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from functools import cache, lru_cache
from itertools import groupby
from typing import NamedTuple

from hoptrail.formats.questions import Example
from hoptrail.graph.graph import Graph
from hoptrail.graph.kernels import MAX_STEPS, TARGET, connecting_steps, edges_of
from hoptrail.linking.kernels import EXACT
from hoptrail.linking.linker import Linker
from hoptrail.linking.names import Names
from hoptrail.linking.phrasing import Phrasing
from hoptrail.linking.question import Hypothesis, Question
from hoptrail.models.question_encoder import HYPOTHESES, starts_of
from hoptrail.progress import track
from hoptrail.words import MENTION, Wording

OUT_OF_REACH = MAX_STEPS + 1

_FREQUENT = 0.005
_ROUNDS = 2
_ANSWERS_TRIED = 3
_NAMESAKES_TRIED = 8
_NEIGHBOURS = 1000
_HUB_SAMPLE = 30
_GAIN_AT = {1: 6.0, 2: 2.0, 3: -4.0, OUT_OF_REACH: -20.0}
"""In nats, for a mention that many steps from the answers."""


class Linked(NamedTuple):
    hypothesis: Hypothesis
    answers: list[int]
    distance: int
    """The steps from its farthest mention to the answers."""


def answer_nodes(names: Names, example: Example) -> list[int]:
    return list(dict.fromkeys(node for answer in example.answers for node in names.nodes(answer)))


def link_examples(names: Names, examples: Sequence[Example]) -> tuple[Phrasing, list[Linked]]:
    """Examples that name nothing in the graph, or have no answer in it, are left out."""
    cases = [(Question(each.question), nodes) for each in examples if (nodes := answer_nodes(names, each))]
    distances, linked = _Distances(names.graph), []
    phrasing = Phrasing.fit(_first_wordings(names, cases, distances), {})
    for _ in range(_ROUNDS):
        linker = Linker(names, phrasing, ())
        linked = [
            best
            for question, answers in track(cases, "Finding the names in the examples")
            if (best := _best(linker.propose(question, HYPOTHESES).hypotheses, answers, distances))
        ]
        phrasing = Phrasing.fit((each.hypothesis.wording for each in linked), {})
    return replace(phrasing, familiar=list(filter(phrasing.has_met, phrasing.backoff))), linked


def _first_wordings(
    names: Names, cases: list[tuple[Question, list[int]]], distances: "_Distances"
) -> list[Wording]:
    counts = Counter(word for question, _ in cases for word in set(question.words))
    least = max(3, _FREQUENT * len(cases))
    wordings = []
    for question, answers in cases:
        words = [MENTION if counts[word] < least else word for word in question.words]
        for (first, end), matches in names.matches(question.words).items():
            nodes = [index.target(name)[0] for index, name, match in matches if match == EXACT]
            if any(distances.are_neighbours(node, answers[0]) for node in nodes[:_NAMESAKES_TRIED]):
                words[first:end] = [MENTION] * (end - first)
        wordings.append(tuple(word for word, _ in groupby(words)))
    return wordings


class _Distances:
    def __init__(self, graph: Graph) -> None:
        self._adjacency = graph.adjacency
        self._neighbours = lru_cache(4096)(self._find_neighbours)
        self.between = cache(self._between)

    def _find_neighbours(self, node: int) -> set[int]:
        return set(edges_of(self._adjacency, node, _NEIGHBOURS)[:, TARGET].tolist())

    def are_neighbours(self, one: int, other: int) -> bool:
        return one in self._neighbours(other) or other in self._neighbours(one)

    def _between(self, start: int, goal: int) -> int:
        if start == goal:
            return OUT_OF_REACH
        if self.are_neighbours(start, goal):
            return 1
        if not self._neighbours(start).isdisjoint(self._neighbours(goal)):
            return 2
        return 3 if len(connecting_steps(self._adjacency, start, goal, _HUB_SAMPLE)) else OUT_OF_REACH


def _best(hypotheses: list[Hypothesis], answers: list[int], distances: _Distances) -> Linked | None:
    scored = []
    for hypothesis in hypotheses:
        if starts := starts_of(hypothesis):
            steps = [
                min(distances.between(start, goal) for start in nodes for goal in answers[:_ANSWERS_TRIED])
                for nodes in starts
            ]
            others = [node for node in answers if not any(node in nodes for nodes in starts)]
            gain = hypothesis.gain + sum(_GAIN_AT[each] for each in steps)
            scored += [(gain, Linked(hypothesis, others, max(steps)))] if others else []
    return max(scored, key=lambda each: each[0])[1] if scored else None
