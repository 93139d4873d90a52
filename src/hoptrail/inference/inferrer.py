"""Likely answers to a reading that the graph does not state, each with the stated facts that suggest it."""

import math
from collections.abc import Callable, Sequence
from functools import lru_cache, partial
from itertools import islice
from pathlib import Path
from typing import NamedTuple

import numpy as np

from hoptrail.folder import Manifest
from hoptrail.graph.kernels import connecting_steps, offered_steps
from hoptrail.inference import logistic
from hoptrail.inference.agreement import Agreement, Candidates, follow, learn
from hoptrail.inference.proposer import open_proposer
from hoptrail.jit import interpreting
from hoptrail.linking.names import Names
from hoptrail.retrieval.execute import CitedFact, Outcome, execute
from hoptrail.retrieval.reading import Branch, Reading
from hoptrail.runtime.citing import Finding

MOST_GUESSES = 10

_LEAST_CHANCE = 0.02
_LEAST_CHANCE_BESIDE_STATED = 0.1
_MOST_CHANCE = 0.99
_LEAST_COMPANY = 0.02
_PATHS_REMEMBERED = 256
_MOST_REACHED = 32
_GAPS_FILLED = 8
_CHECKED_BACKWARDS = 30
_PRECEDENTS = 2
_NEARLY_AS_STRONG = 0.4
_HUB_SAMPLE = 50


class _Guess(NamedTuple):
    chance: float
    facts: Callable[[], list[CitedFact]]


class Inferrer:
    """Threads may share one. What it learns about a path, on first being asked, it remembers."""

    def __init__(self, root: Path, manifest: Manifest, names: Names) -> None:
        self._graph = names.graph
        self._proposer = open_proposer(root, manifest)
        self._agreement = lru_cache(_PATHS_REMEMBERED)(partial(learn, names.graph))

    def guesses(self, branches: Sequence[Branch]) -> list[Finding]:
        """Best first, and none a stated answer. Several branches are a conjunction."""
        with interpreting(False):  # learning a path takes thousands of walks
            stated = [execute(self._graph, Reading((branch,))) for branch in branches]
            if any(each.truncated for each in stated):  # what was not reached may well be stated
                return []
            guessed = [self._guess(branch, own) for branch, own in zip(branches, stated, strict=True)]
            places = [dict(zip(own.nodes.tolist(), range(len(own.nodes)), strict=True)) for own in stated]
            answers = set(places[0]).intersection(*places[1:])
            if len(branches) > 1:
                self._guess_backwards(branches, places, guessed)
            chances = {
                node: math.prod(
                    1.0 if node in known else likely[node].chance if node in likely else 0.0
                    for known, likely in zip(places, guessed, strict=True)
                )
                for node in set().union(*guessed)
            }
            least = _LEAST_CHANCE_BESIDE_STATED if answers else _LEAST_CHANCE
            best = sorted(
                (node for node in chances if chances[node] >= least), key=lambda node: (-chances[node], node)
            )
            findings = []
            for node in best[:MOST_GUESSES]:
                facts: list[CitedFact] = []
                for outcome, known, likely in zip(stated, places, guessed, strict=True):
                    facts += outcome.evidence(known[node]) if node in known else likely[node].facts()
                distinct = list({fact[:3]: fact for fact in facts}.values())
                findings.append(Finding(node, min(chances[node], _MOST_CHANCE), True, distinct))
            return findings

    def _guess(self, branch: Branch, stated: Outcome) -> dict[int, _Guess]:
        if not self._may_have(branch.start, branch.steps[0]):
            return {}
        if not (agreement := self._agreement(branch.steps)):
            return {}
        found = agreement.candidates(self._graph, branch.start)
        chances = logistic.chances(agreement.weights, found.features).tolist()
        guesses = {
            node: _Guess(chance, partial(_suggesting, agreement, found, row))
            for row, (node, chance) in enumerate(zip(found.nodes.tolist(), chances, strict=True))
        }
        for node, proposed in self._proposed(branch).items():
            other = guesses.get(node)
            if other is None or proposed.chance > other.chance:
                guesses[node] = proposed
        more, known = agreement.chance_of_more(len(stated.nodes)), {branch.start, *stated.nodes.tolist()}
        return {
            node: each._replace(chance=each.chance * more)
            for node, each in guesses.items()
            if node not in known
        }

    def _may_have(self, node: int, step: int) -> bool:
        """Whether nodes like this one offer `step`: a person has no release year to guess."""
        offered = offered_steps(self._graph.adjacency, node).tolist()
        return not offered or any(self._graph.schema.share(own, step) >= _LEAST_COMPANY for own in offered)

    def _proposed(self, branch: Branch) -> dict[int, _Guess]:
        """The embeddings' tails for those nodes before the last step from which it cannot be taken."""
        if self._proposer is None:
            return {}
        *steps, last = branch.steps
        reached: dict[int, Callable[[], list[CitedFact]]] = {branch.start: list}
        if steps:
            before = follow(self._graph, Branch(branch.start, tuple(steps), False))
            reached = {
                before.nodes.item(at): partial(before.evidence, at) for at in before.ranking(_MOST_REACHED)
            }
        if not (gaps := [node for node in reached if self._is_gap(node, last)][:_GAPS_FILLED]):
            return {}
        proposed: dict[int, _Guess] = {}
        for head, tails, chances in zip(gaps, *self._proposer.tails(np.array(gaps), last), strict=True):
            for tail, chance in zip(tails.tolist(), chances.tolist(), strict=True):
                is_better = tail not in proposed or chance > proposed[tail].chance
                if is_better and last ^ 1 in offered_steps(self._graph.adjacency, tail):
                    proposed[tail] = _Guess(chance, partial(self._joining, reached[head], head, last, tail))
        return proposed

    def _is_gap(self, node: int, step: int) -> bool:
        """A node with no facts at all is none, since its embedding has learned nothing."""
        offered = offered_steps(self._graph.adjacency, node)
        return len(offered) > 0 and step not in offered and self._may_have(node, step)

    def _joining(
        self, chain: Callable[[], list[CitedFact]], head: int, step: int, tail: int
    ) -> list[CitedFact]:
        """The chain to a gap, a shortest one from there to `tail`, and a fact with `tail` in that role."""
        facts = chain()
        found = connecting_steps(self._graph.adjacency, head, tail, _HUB_SAMPLE).tolist()
        for steps in sorted(
            (tuple(step for step in each if step >= 0) for each in found), key=lambda own: (len(own), own)
        ):
            if joining := _chain(follow(self._graph, Branch(head, steps, False)), tail):
                facts += joining
                break
        return facts + follow(self._graph, Branch(tail, (step ^ 1,))).evidence(0)

    def _guess_backwards(
        self, branches: Sequence[Branch], places: list[dict[int, int]], guessed: list[dict[int, _Guess]]
    ) -> None:
        """A hub has too many likely answers to list, so the narrowest branch's are checked against it."""
        narrowest = min(filter(None, places), key=len, default={})
        for branch, known, likely in zip(branches, places, guessed, strict=True):
            back = tuple(step ^ 1 for step in reversed(branch.steps))
            for node in [node for node in narrowest if node not in known][:_CHECKED_BACKWARDS]:
                reverse = Branch(node, back, False)
                if guess := self._guess(reverse, follow(self._graph, reverse)).get(branch.start):
                    likely[node] = guess


def _suggesting(agreement: Agreement, found: Candidates, row: int) -> list[CitedFact]:
    """The shortest chain that speaks strongly for a candidate, or else facts that show it is common."""
    node, features = found.nodes.item(row), found.features[row, :-2].reshape(-1, 2)
    gains = (features * agreement.weights[:-3].reshape(-1, 2)).sum(axis=1)
    reaching = np.flatnonzero(features[:, 0])
    if len(reaching) and (gains[reaching].max() > 0 or not agreement.counts[node]):
        best = gains[reaching].max()
        strong = reaching[gains[reaching] >= min(best, _NEARLY_AS_STRONG * best)]
        return _chain(
            found.outcomes[min(strong, key=lambda at: (len(agreement.others[at]), -gains[at]))], node
        )
    precedents = islice((case for case in agreement.cases if node in case.nodes), _PRECEDENTS)
    return [_chain(case, node)[-1] for case in precedents]


def _chain(outcome: Outcome, node: int) -> list[CitedFact]:
    """Empty if `node` is not among the outcome's."""
    return [
        fact for place in np.flatnonzero(outcome.nodes == node).tolist() for fact in outcome.evidence(place)
    ]
