"""Giving a draft its starts. Where a name fits several nodes, the question decides between them."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice, product
from typing import NamedTuple

import numpy as np

from hoptrail.arrays import Array
from hoptrail.graph.graph import Graph
from hoptrail.linking.linker import PART_OF_A_NAME
from hoptrail.linking.question import Mention
from hoptrail.retrieval.execute import Outcome, execute
from hoptrail.retrieval.reading import NO_NODE, NO_STEP, Branch, Link, Reading, leads_to_values
from hoptrail.runtime.drafting import Draft

_NAMESAKES_RUN = 20
_USUAL_SHARE = 0.2

Offers = Mapping[int, Array]


@dataclass(slots=True)
class Candidate:
    weight: float
    outcome: Outcome
    draft: Draft
    namesakes: list[int]
    """Where a name fits several nodes equally well and their answers differ: those nodes."""


class Starts(NamedTuple):
    """The mentions of a hypothesis, and for each the steps that its nodes offer."""

    mentions: Sequence[Mention]
    offers: Sequence[Offers]

    def choices(self, graph: Graph, draft: Draft) -> list[list[Branch]]:
        """For each branch, the ways to start it, the likeliest first."""
        return [
            _started(graph, branch, self.mentions[owner], self.offers[owner], draft.reading.arrival)
            for branch, owner in zip(draft.reading.branches, draft.owners, strict=True)
        ]

    def readings(self, graph: Graph, draft: Draft) -> Iterator[Reading]:
        """None where a number that the graph lacks would have to start a path."""
        return _readings(draft.reading, self.choices(graph, draft))


def _readings(reading: Reading, choices: list[list[Branch]]) -> Iterator[Reading]:
    for branches in islice(product(*choices), _NAMESAKES_RUN):
        started = Reading(branches, *reading[1:])
        yield started if started.has_nodes else started._replace(among=branches[0].steps)


def run(graph: Graph, draft: Draft, starts: Starts) -> Candidate | None:
    choices, mentions = starts.choices(graph, draft), [starts.mentions[owner] for owner in draft.owners]
    found: list[tuple[float, Outcome]] = []
    for reading in _readings(draft.reading, choices):
        pairs = zip(reading.branches, mentions, strict=True)
        found.append(
            (sum(mention.nodes.get(each.start, 0) for each, mention in pairs), execute(graph, reading))
        )
        if found[-1][1].truncated:
            break
    if not found:
        return None
    cost, outcome = min(found, key=lambda each: (not len(each[1].nodes), each[0]))
    rivals = [
        other
        for same, other in found
        if same == cost and len(other.nodes) and not same_answers(other, outcome)
    ]
    namesakes = []
    if rivals:
        ours = {branch.start for branch in outcome.reading.branches}
        theirs = dict.fromkeys(branch.start for other in rivals for branch in other.reading.branches)
        if namesakes := [node for node in theirs if node not in ours]:
            namesakes = [*(ours - set(theirs)), *namesakes]
    is_whole = len(found) == math.prod(map(len, choices)) and all(
        each.left_out == math.inf for each in mentions
    )
    if not (namesakes or is_whole):
        namesakes = _untried(mentions, choices, outcome.reading, [other.reading for _, other in found])
    return Candidate(math.exp(-cost), outcome, draft, namesakes)


def _untried(
    mentions: list[Mention], choices: list[list[Branch]], best: Reading, tried: list[Reading]
) -> list[int]:
    """Some of the namesakes, if a limit passed over any that the name fits as well as it does the best."""
    equals = []
    for mention, own, branch in zip(mentions, choices, best.branches, strict=True):
        cost = mention.nodes.get(branch.start, 0)
        if branch.start in mention.nodes and cost >= mention.left_out:
            return list(dict.fromkeys([branch.start, *mention.nodes]))[:_NAMESAKES_RUN]
        equals.append([each.start for each in own if mention.nodes.get(each.start, 0) <= cost])
    starts = {tuple(branch.start for branch in reading.branches) for reading in tried}
    if all(each in starts for each in product(*equals)):
        return []
    return list(dict.fromkeys(node for own in equals if len(own) > 1 for node in own[:_NAMESAKES_RUN]))


def same_answers(one: Outcome, other: Outcome) -> bool:
    if one.value is not None or other.value is not None:
        return one.value == other.value and one.reading.ask == other.reading.ask
    return one is other or (
        len(one.nodes) == len(other.nodes) and bool((np.sort(one.nodes) == np.sort(other.nodes)).all())
    )


def _started(graph: Graph, branch: Branch, mention: Mention, offers: Offers, arrival: int) -> list[Branch]:
    if branch.bound:
        return [branch]
    if branch.steps:
        step = branch.steps[0] ^ branch.compares
    else:
        step = NO_STEP if arrival == NO_STEP else arrival ^ 1
    is_absent = mention.literal and not any(step in offered for offered in offers.values())
    if is_absent and len(branch.steps) == 1 and leads_to_values(graph, step ^ 1):
        return [branch._replace(start=NO_NODE, link=Link.EQUAL, bound=mention.literal)]
    return [branch._replace(start=node) for node in _starts(graph, mention, offers, step)]


def _starts(graph: Graph, mention: Mention, offers: Offers, step: int) -> list[int]:
    """Those that `step` leads from."""
    if len(mention.nodes) < 2:
        return list(mention.nodes)
    best, *others = sorted(mention.nodes, key=mention.nodes.__getitem__)
    if step == NO_STEP:
        return [node for node in (best, *others) if mention.nodes[node] == mention.nodes[best]]
    if any(graph.schema.share(offered, step) > _USUAL_SHARE for offered in offers[best].tolist()):
        # The one whose whole name was typed is of the right type, so a mere surname must not stand in for it.
        others = [node for node in others if mention.nodes[node] < PART_OF_A_NAME]
    return [node for node in (best, *others) if step in offers[node]] or [best]
