"""From questions with answers to lessons: which words are names, and which routes give the answers."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field

from hoptrail.formats.questions import Example
from hoptrail.graph.graph import Graph
from hoptrail.linking.linker import Linker
from hoptrail.linking.names import Names
from hoptrail.linking.question import Hypothesis, Question
from hoptrail.progress import track
from hoptrail.retrieval.explain import Explanation, explain
from hoptrail.runtime.verdict import Verdict
from hoptrail.synthesis.lesson import Lesson, Route
from hoptrail.words import Wording

_HYPOTHESES = 6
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


def study(examples: Sequence[Example], names: Names, linker: Linker) -> Studied:
    studied = Studied()
    met: Counter[Wording] = Counter()
    for example in track(examples, "Finding the paths behind the examples"):
        hypotheses = linker.propose(Question(example.question), _HYPOTHESES).hypotheses
        if hypotheses and met[hypotheses[0].wording] >= _EXAMPLES_OF_A_WORDING:
            continue
        if not example.answers:
            # The graph may only lack the fact, so this says nothing about the wording.
            continue
        answers = [nodes for answer in example.answers if (nodes := names.nodes(answer))]
        chosen, explanations = _best_hypothesis(names.graph, hypotheses, answers) if answers else (None, [])
        if chosen is None:
            studied.unexplained.append(example)
            continue
        met[chosen.wording] += 1
        studied.lessons.append(Lesson(chosen.wording, Verdict.PATH, _routes(explanations)))
        rivals = [
            each
            for each in hypotheses
            if each.gain > chosen.gain - _RIVAL_MARGIN and not _alike(each, chosen)
        ]
        studied.lessons += [Lesson(rival.wording, Verdict.MISLINKED) for rival in rivals[:1]]
    studied.lessons = [
        each for each in studied.lessons if each.verdict == Verdict.PATH or each.wording not in met
    ]
    return studied


def _best_hypothesis(
    graph: Graph, hypotheses: list[Hypothesis], answers: list[list[int]]
) -> tuple[Hypothesis | None, list[Explanation]]:
    best: tuple[Hypothesis | None, list[Explanation]] = (None, [])
    best_score = -math.inf
    for hypothesis in hypotheses:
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


def _routes(explanations: list[Explanation]) -> tuple[dict[Route, float], ...]:
    best = max(map(_score, explanations))
    routes: list[dict[Route, float]] = [{} for _ in explanations[0].branches]
    for explanation in sorted(explanations, key=_score):
        for own, branch in zip(routes, explanation.branches, strict=True):
            own[branch.steps, branch.may_return] = math.exp(_score(explanation) - best)
    return tuple(routes)


def _alike(one: Hypothesis, other: Hypothesis) -> bool:
    return len(one.mentions) == len(other.mentions) and all(
        not ours.nodes.keys().isdisjoint(theirs.nodes)
        for ours, theirs in zip(one.mentions, other.mentions, strict=True)
    )
