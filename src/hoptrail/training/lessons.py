"""From questions with answers to lessons: which words are names, and which routes give the answers."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cache

from hoptrail.formats.questions import Example
from hoptrail.graph.graph import Graph
from hoptrail.linking.linker import Linker
from hoptrail.linking.names import Names
from hoptrail.linking.question import Hypothesis, Question
from hoptrail.progress import track
from hoptrail.retrieval.explain import Explanation, explain
from hoptrail.runtime.heads import Verdict
from hoptrail.runtime.reader import Reader
from hoptrail.synthesis.lesson import Lesson, Role, Route
from hoptrail.training.operator_lessons import operator_lesson
from hoptrail.words import Wording

_HYPOTHESES = 6
_HYPOTHESES_WITH_OPERATORS = 3
_EXAMPLES_OF_A_WORDING = 24
_F1_SHARPNESS = 8.0
_STEP_PENALTY = 0.3  # of two routes that give the same answers, the shorter is the likelier meant
_LEAST_F1 = 0.05
_RIVAL_MARGIN = 14.0


@dataclass(slots=True)
class Studied:
    lessons: list[Lesson] = field(default_factory=list)
    unexplained: list[Example] = field(default_factory=list)
    """Examples whose answers no reading gives."""


def study(examples: Sequence[Example], names: Names, reader: Reader) -> Studied:
    """`reader` has had its practice, and says which operators a wording may have."""
    studied, linker = Studied(), Linker(names, reader.phrasing, reader.person_steps)
    met: Counter[Wording] = Counter()
    read = cache(lambda wording: reader.read([wording])[0])
    # With no answers, the graph may only lack the fact, which says nothing about the wording.
    answered = [example for example in examples if example.answers or example.value is not None]
    for example in track(answered, "Finding the readings behind the examples"):
        hypotheses = linker.propose(Question(example.question), _HYPOTHESES).hypotheses
        if hypotheses and met[hypotheses[0].wording] >= _EXAMPLES_OF_A_WORDING:
            continue
        answers = [nodes for answer in example.answers if (nodes := names.nodes(answer))]
        chosen, explanations = _best_hypothesis(
            names.graph, hypotheses, answers if example.value is None else []
        )
        lesson = Lesson(chosen.wording, Verdict.READABLE, _roles(explanations)) if chosen else None
        is_exact = any(each.f1 == 1 for each in explanations)
        for hypothesis in [chosen] if chosen and is_exact else hypotheses[:_HYPOTHESES_WITH_OPERATORS]:
            reads = read(hypothesis.wording)
            if found := operator_lesson(
                names.graph, reader.types, hypothesis, reads, example, answers, is_exact
            ):
                chosen, lesson = hypothesis, found
                break
        if chosen is None or lesson is None:
            studied.unexplained.append(example)
            continue
        met[chosen.wording] += 1
        studied.lessons.append(lesson)
        rivals = [
            each
            for each in hypotheses
            if each.gain > chosen.gain - _RIVAL_MARGIN and not _alike(each, chosen)
        ]
        studied.lessons += [Lesson(rival.wording, Verdict.MISLINKED) for rival in rivals[:1]]
    studied.lessons = [
        each for each in studied.lessons if each.verdict == Verdict.READABLE or each.wording not in met
    ]
    return studied


def _best_hypothesis(
    graph: Graph, hypotheses: list[Hypothesis], answers: list[list[int]]
) -> tuple[Hypothesis | None, list[Explanation]]:
    best: tuple[Hypothesis | None, list[Explanation]] = (None, [])
    best_score = -math.inf
    for hypothesis in (each for each in hypotheses if answers and each.mentions):
        plausibility = 0.3 * hypothesis.gain
        if _F1_SHARPNESS + plausibility - _STEP_PENALTY <= best_score:
            break
        explanations = [each for each in explain(graph, hypothesis, answers) if each.f1 >= _LEAST_F1]
        if explanations and (score := max(map(_score, explanations)) + plausibility) > best_score:
            best, best_score = (hypothesis, explanations), score
    return best


def _score(explanation: Explanation) -> float:
    return _F1_SHARPNESS * explanation.f1 - _STEP_PENALTY * sum(
        len(branch.steps) for branch in explanation.branches
    )


def _roles(explanations: list[Explanation]) -> tuple[Role, ...]:
    best = max(map(_score, explanations))
    routes: list[dict[Route, float]] = [{} for _ in explanations[0].branches]
    for explanation in sorted(explanations, key=_score):
        for own, branch in zip(routes, explanation.branches, strict=True):
            own[branch.steps, branch.may_return] = math.exp(_score(explanation) - best)
    return tuple(map(Role, routes))


def _alike(one: Hypothesis, other: Hypothesis) -> bool:
    return len(one.mentions) == len(other.mentions) and all(
        not ours.nodes.keys().isdisjoint(theirs.nodes)
        for ours, theirs in zip(one.mentions, other.mentions, strict=True)
    )
