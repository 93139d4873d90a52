"""Weighing the readings of one hypothesis: the model's scores, the schema, and what the graph holds."""

import math
from dataclasses import dataclass
from itertools import product

import numpy as np

from hoptrail.graph.graph import Graph
from hoptrail.graph.kernels import offered_steps
from hoptrail.linking.linker import PART_OF_A_NAME
from hoptrail.linking.question import Hypothesis, Mention
from hoptrail.retrieval.candidates import best_sequences
from hoptrail.retrieval.execute import Outcome, execute
from hoptrail.retrieval.reading import Branch, Reading
from hoptrail.runtime.reader import Interpretation
from hoptrail.runtime.verdict import Verdict

_SEQUENCES = 6
_READINGS_RUN = 6
_NAMESAKES_RUN = 20
_NEGLIGIBLE = 0.01
_USUAL_SHARE = 0.2
_PLAIN_NAME_GAIN = 3.0
# People mostly ask what has an answer, so an empty reading is less likely, but far from ruled out.
_EMPTY_PRIOR = 0.5
# However odd a reading is for its entity, a clear wording must outweigh that.
_LEAST_USUAL = 0.1
# Beyond this many relations, some mean the same, so a wording cannot single one out. And that the
# entity has one which suits the wording is then no accident.
_DISTINCT_RELATIONS = 30
_SPELLING_TRUST = 0.27


@dataclass(slots=True)
class Candidate:
    weight: float
    outcome: Outcome
    namesakes: list[int]
    """Where a name fits several nodes equally well and their answers differ: those nodes."""


@dataclass(slots=True)
class Ranking:
    hypothesis: Hypothesis
    verdicts: list[float]
    candidates: list[Candidate]
    """Best first; the weights sum to 1 at most."""
    fit: float
    """How well the wording suits these entities: the candidates' weight before it was scaled."""


@dataclass(slots=True)
class _Option:
    """One mention's part of a reading."""

    steps: tuple[int, ...]
    chance: float
    prior: float


def rank(graph: Graph, hypothesis: Hypothesis, interpretations: list[Interpretation]) -> Ranking:
    crowding = max(1, len(graph.schema.relations) / _DISTINCT_RELATIONS) ** 1.5
    offers = [
        {node: offered_steps(graph.adjacency, node) for node in each.nodes} for each in hypothesis.mentions
    ]
    options = [
        _options(graph, offered, read, crowding)
        for offered, read in zip(offers, interpretations, strict=True)
    ]
    candidates: list[Candidate] = []
    best, unweighed = 0.0, 1.0
    for agreement, parts in _combinations(graph, options):
        chance = math.prod(part.chance for part in parts)
        if chance < _NEGLIGIBLE * best:
            continue
        unweighed -= chance
        branches = [
            [
                Branch(node, part.steps, read.comes_back > 0.5)
                for node in _starts(graph, mention, offered, part.steps[0])
            ]
            for mention, offered, part, read in zip(
                hypothesis.mentions, offers, parts, interpretations, strict=True
            )
        ]
        candidate = _run(graph, hypothesis, branches)
        if not len(candidate.outcome.nodes):
            usual = agreement * math.prod(part.prior for part in parts)
            chance *= _EMPTY_PRIOR * max(usual, _LEAST_USUAL) / crowding
        candidate.weight *= chance
        best = max(best, candidate.weight)
        candidates.append(candidate)
    fit = sum(candidate.weight for candidate in candidates) + 1e-300
    if len(options) == 1:
        # What the wording suits may have been too odd for this entity to be tried at all.
        fit += max(0, unweighed) * _EMPTY_PRIOR * _LEAST_USUAL / crowding
    merged = _merge_equals(candidates)
    for candidate in merged:
        candidate.weight /= fit
    return Ranking(hypothesis, _verdicts(hypothesis, interpretations, max(1, fit * crowding)), merged, fit)


def _combinations(graph: Graph, options: list[list[_Option]]) -> list[tuple[float, tuple[_Option, ...]]]:
    """The likeliest choices of one option for each mention, with how far they end on one type of node."""
    found = []
    for parts in product(*options):
        shares = (graph.schema.share(parts[0].steps[-1] ^ 1, part.steps[-1] ^ 1) for part in parts[1:])
        agreement = math.prod(max(share, 1e-4) ** 0.5 for share in shares)
        found.append(
            (agreement * math.prod(part.chance * part.prior**0.5 for part in parts), agreement, parts)
        )
    found.sort(key=lambda each: -each[0])
    return [(agreement, parts) for _, agreement, parts in found[:_READINGS_RUN]]


def _verdicts(hypothesis: Hypothesis, interpretations: list[Interpretation], path_odds: float) -> list[float]:
    """The model's verdicts, weighed by what it cannot see: the graph and the spelling."""
    verdicts = [sum(read.verdicts[kind] for read in interpretations) for kind in Verdict]
    verdicts[Verdict.PATH] *= path_odds
    if len(hypothesis.mentions) > 1:
        # Where every mention is plainly a name, none is an ordinary word.
        least_gain = min(mention.gain for mention in hypothesis.mentions)
        verdicts[Verdict.MISLINKED] *= math.exp(min(0, 1 - least_gain / _PLAIN_NAME_GAIN))
    total = sum(verdicts) + 1e-300
    return [chance / total for chance in verdicts]


def _options(
    graph: Graph, offers: dict[int, np.ndarray], read: Interpretation, crowding: float
) -> list[_Option]:
    offered, chances = np.concatenate(list(offers.values())), read.steps
    if crowding > 1:  # most relations had few lessons, so trust more what the question spells out
        chances = chances * (crowding ** (_SPELLING_TRUST * read.overlap)).repeat(2)
        chances /= chances.sum(axis=1, keepdims=True)
    found = best_sequences(graph.schema.overlap, graph.schema.step_counts, offered, chances, read.lengths)
    return [
        _Option(tuple(step for step in steps if step >= 0), float(chance), float(prior))
        for _, chance, prior, *steps in sorted(found, reverse=True)[:_SEQUENCES]
    ]


def _starts(graph: Graph, mention: Mention, offers: dict[int, np.ndarray], step: int) -> list[int]:
    """The question decides between namesakes: keep those that the first step leads from."""
    best, *others = sorted(mention.nodes, key=mention.nodes.__getitem__)
    if not others:
        return [best]
    if any(graph.schema.share(offered, step) > _USUAL_SHARE for offered in offers[best].tolist()):
        # The one whose whole name was typed is of the right type, so a mere surname must not stand in for it.
        others = [node for node in others if mention.nodes[node] < PART_OF_A_NAME]
    return [node for node in (best, *others) if step in offers[node]] or [best]


def _run(graph: Graph, hypothesis: Hypothesis, branches: list[list[Branch]]) -> Candidate:
    found: list[tuple[float, Outcome]] = []
    for _, chosen in zip(range(_NAMESAKES_RUN), product(*branches), strict=False):
        cost = sum(
            mention.nodes[branch.start] for mention, branch in zip(hypothesis.mentions, chosen, strict=True)
        )
        found.append((cost, execute(graph, Reading(chosen))))
    cost, outcome = min(found, key=lambda each: (not len(each[1].nodes), each[0]))
    rivals = [
        other
        for same, other in found
        if same == cost and len(other.nodes) and not _same_answers(other, outcome)
    ]
    starts = {branch.start for branch in outcome.reading.branches}
    namesakes = [
        branch.start for other in rivals for branch in other.reading.branches if branch.start not in starts
    ]
    if namesakes:
        shared = {branch.start for other in rivals for branch in other.reading.branches}
        namesakes = [*(starts - shared), *dict.fromkeys(namesakes)]
    return Candidate(math.exp(-cost), outcome, namesakes)


def _same_answers(one: Outcome, other: Outcome) -> bool:
    return one is other or (
        len(one.nodes) == len(other.nodes) and set(one.nodes.tolist()) == set(other.nodes.tolist())
    )


def _merge_equals(candidates: list[Candidate]) -> list[Candidate]:
    """Readings that give the same answers are no rivals: the best of them takes their weight."""
    merged: list[Candidate] = []
    for candidate in sorted(candidates, key=lambda candidate: -candidate.weight):
        equal = next((kept for kept in merged if _same_answers(kept.outcome, candidate.outcome)), None)
        if equal:
            equal.weight += candidate.weight
        else:
            merged.append(candidate)
    return sorted(merged, key=lambda candidate: -candidate.weight)
