"""The readings that would give a question's known answers: supervision with no paths given."""

from dataclasses import dataclass
from itertools import product

from hoptrail.graph.graph import Graph
from hoptrail.graph.kernels import connecting_steps
from hoptrail.linking.question import Hypothesis, Mention
from hoptrail.retrieval.execute import execute
from hoptrail.retrieval.reading import Branch, Reading

_NAMESAKES = 4
_HUB_SAMPLE = 200
_MAX_SEQUENCES = 60
_BRANCHES_TO_COMBINE = 6
_NEARLY_AS_GOOD = 0.6


@dataclass(frozen=True, slots=True)
class Explanation:
    branches: tuple[Branch, ...]
    f1: float


def explain(graph: Graph, hypothesis: Hypothesis, answers: list[list[int]]) -> list[Explanation]:
    """The readings of `hypothesis` that best match `answers`, each of which is any one of some nodes."""
    gold = {node for nodes in answers for node in nodes}
    goals = [node for nodes in {0: answers[0], len(answers) - 1: answers[-1]}.values() for node in nodes[:20]]
    alone = len(hypothesis.mentions) == 1
    # Alone, a branch that reaches far more than the answers cannot be the one.
    limit = 100 * len(gold) + 2000 if alone else 100_000
    options = [_branches(graph, mention, goals, limit, alone) for mention in hypothesis.mentions]
    found = []
    for combination in product(*options):
        branches, reaches = zip(*combination, strict=True)
        reached = set.intersection(*reaches)
        if hits := len(reached & gold):
            found.append(Explanation(branches, 2 * min(hits, len(answers)) / (len(reached) + len(answers))))
    best = max((explanation.f1 for explanation in found), default=0)
    return [explanation for explanation in found if explanation.f1 >= _NEARLY_AS_GOOD * best]


def _branches(
    graph: Graph, mention: Mention, goals: list[int], limit: int, alone: bool
) -> list[tuple[Branch, set[int]]]:
    sequences = {
        (start, tuple(step for step in steps if step >= 0))
        for start in sorted(mention.nodes, key=mention.nodes.__getitem__)[:_NAMESAKES]
        for goal in goals
        for steps in connecting_steps(graph.adjacency, start, goal, _HUB_SAMPLE).tolist()
    }
    shortest = sorted(sequences, key=lambda sequence: (len(sequence[1]), sequence))
    branches = []
    for start, steps in shortest[: _MAX_SEQUENCES if alone else _BRANCHES_TO_COMBINE]:
        for may_return in (True, False) if alone else (True,):
            branch = Branch(start, steps, may_return)
            outcome = execute(graph, Reading((branch,)), limit)
            if outcome.truncated:
                break
            branches.append((branch, set(outcome.nodes.tolist())))
    return branches
