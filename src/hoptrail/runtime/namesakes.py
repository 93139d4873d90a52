"""Giving a draft its starts. Where a name fits several nodes, the question decides between them."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice, product
from typing import NamedTuple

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

    def readings(self, graph: Graph, draft: Draft) -> Iterator[Reading]:
        """None where a number that the graph lacks would have to start a path."""
        reading = draft.reading
        choices = [
            _started(graph, branch, self.mentions[owner], self.offers[owner], reading.arrival)
            for branch, owner in zip(reading.branches, draft.owners, strict=True)
        ]
        for branches in islice(product(*choices), _NAMESAKES_RUN):
            started = Reading(branches, *reading[1:])
            yield started if started.has_nodes else started._replace(among=branches[0].steps)


def run(graph: Graph, draft: Draft, starts: Starts) -> Candidate | None:
    found: list[tuple[float, Outcome]] = []
    for reading in starts.readings(graph, draft):
        pairs = zip(reading.branches, draft.owners, strict=True)
        found.append(
            (
                sum(starts.mentions[owner].nodes.get(each.start, 0) for each, owner in pairs),
                execute(graph, reading),
            )
        )
        if found[-1][1].truncated:
            break
    if len(found) < 2:
        return Candidate(math.exp(-found[0][0]), found[0][1], draft, []) if found else None
    cost, outcome = min(found, key=lambda each: (not len(each[1].nodes), each[0]))
    rivals = [
        other
        for same, other in found
        if same == cost and len(other.nodes) and not same_answers(other, outcome)
    ]
    ours = {branch.start for branch in outcome.reading.branches}
    theirs = dict.fromkeys(branch.start for other in rivals for branch in other.reading.branches)
    namesakes = [node for node in theirs if node not in ours]
    return Candidate(
        math.exp(-cost), outcome, draft, [*(ours - set(theirs)), *namesakes] if namesakes else []
    )


def same_answers(one: Outcome, other: Outcome) -> bool:
    if one.value is not None or other.value is not None:
        return one.value == other.value and one.reading.ask == other.reading.ask
    return one is other or (
        len(one.nodes) == len(other.nodes) and set(one.nodes.tolist()) == set(other.nodes.tolist())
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
