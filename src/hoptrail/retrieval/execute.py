"""Running a reading on the graph."""

import math
from dataclasses import dataclass
from functools import reduce
from operator import and_, or_

import numpy as np

from hoptrail.graph.graph import Graph
from hoptrail.graph.kernels import TARGET
from hoptrail.graph.walking import edges_from
from hoptrail.jit import is_interpreting, stop_interpreting
from hoptrail.retrieval.measures import compare, distinct_pairs, measure, span_of, values_of
from hoptrail.retrieval.members import CitedFact, Members, follow, of_type, reach
from hoptrail.retrieval.overview import connect, neighbours
from hoptrail.retrieval.reading import NO_STEP, Ask, Branch, Join, Link, Pick, Reading, gives_nodes

__all__ = ["MAX_EDGES_PER_STEP", "CitedFact", "Outcome", "execute"]

MAX_EDGES_PER_STEP = 2_000_000
_WORK_WORTH_COMPILING = 10_000
_NO_OPERATORS = Reading(())[1:]


@dataclass(slots=True)
class Outcome(Members):
    """A reading's answers. With a `value`, they are the nodes that it was worked out from."""

    reading: Reading
    value: float | bool | None = None


def execute(graph: Graph, reading: Reading, limit: int = MAX_EDGES_PER_STEP) -> Outcome:
    if is_interpreting() and limit > _WORK_WORTH_COMPILING:
        if not reading.among or max(graph.node_count, graph.fact_count // 10) <= _WORK_WORTH_COMPILING:
            outcome = execute(graph, reading, _WORK_WORTH_COMPILING)
            if not outcome.truncated:
                return outcome
        stop_interpreting()
    if len(reading.branches) == 1 and reading[1:] == _NO_OPERATORS:  # most are, so they get the shortest way
        start, steps, may_return, link, join, _ = reading.branches[0]
        if not (link or join):
            return Outcome(*reach(graph, start, steps, may_return, limit), reading)
    found, value = _Run(graph, reading, limit).result()
    # Part of a list is still right, but nothing that was worked out from it is.
    is_worked_out = (
        value is not None or reading.pick or any(each.join == Join.NOT for each in reading.branches)
    )
    if found.truncated and is_worked_out:
        found, value = found.take(np.zeros(0, int)), None
    return Outcome(found.nodes, found.support, found.proofs, found.truncated, reading, value)


class _Run:
    def __init__(self, graph: Graph, reading: Reading, limit: int) -> None:
        self._graph, self._reading, self._limit = graph, reading, limit
        self._subjects = [branch for branch in reading.branches if branch.link == Link.SUBJECT]
        self._lacks_facts = False  # so that a count of 0, or the "no" of a comparison, would be a guess

    def result(self) -> tuple[Members, float | bool | None]:
        graph, reading, limit = self._graph, self._reading, self._limit
        if reading.ask == Ask.FACTS:
            return neighbours(graph, reading.branches[0].start, limit), None
        if reading.ask == Ask.CONNECTION:
            return connect(graph, reading.branches[0].start, reading.branches[1].start, limit), None
        members = self._pick(self._select())
        if reading.then != NO_STEP:
            members = members.advance(graph, reading.then, 1, limit)
            self._lacks_facts |= not len(members.nodes)
        if reading.ask == Ask.COUNT:
            return members, len(members.nodes) or (None if self._lacks_facts else 0)
        if reading.ask in (Ask.SUM, Ask.AVERAGE):
            measures = measure(graph, members, reading.measure, limit)
            values = measures.values
            total = math.fsum(values) / (1 if reading.ask == Ask.SUM else len(values) or 1)
            return measures.where(np.ones(len(values), bool)), _tidy(total) if len(values) else None
        return self._whether(members) if reading.ask == Ask.WHETHER else (members, None)

    def _select(self) -> Members:
        groups = self._reading.groups()
        sources = [group for group in groups if gives_nodes(group)]
        sets = [reduce(or_, map(self._reach, group)) for group in sources]
        if self._reading.among:
            sets.append(of_type(self._graph, self._reading.among, self._limit))
        sets = sets or [Members.of(list({branch.start for branch in self._subjects}))]
        self._lacks_facts = not all(len(each.nodes) for each in sets)
        members = reduce(and_, sets)
        for group in groups:
            if not gives_nodes(group):
                passed = reduce(or_, [self._narrow(members, branch) for branch in group])
                members = members - passed if group[0].join == Join.NOT else passed
        return members

    def _reach(self, branch: Branch) -> Members:
        if branch.link != Link.CHAIN:
            return follow(self._graph, branch, branch.steps, self._limit)
        before = follow(self._graph, branch, branch.steps[:-1], self._limit)
        return before.advance(self._graph, branch.steps[-1], self._graph.node_count, self._limit)

    def _narrow(self, members: Members, branch: Branch) -> Members:
        if not branch.compares:
            return members & self._reach(branch)
        passed, was_compared = compare(self._graph, members, branch, self._limit)
        self._lacks_facts |= bool(len(members.nodes)) and not was_compared
        return passed

    def _pick(self, members: Members) -> Members:
        reading = self._reading
        if not reading.pick or not len(members.nodes):
            return members
        if reading.pick == Pick.COMMONEST:
            branch = reading.branches[0]
            before = follow(self._graph, branch, branch.steps[:-1], self._limit)
            edges, _ = edges_from(self._graph.adjacency, before.nodes, branch.steps[-1], self._limit)
            targets = edges[distinct_pairs(edges), TARGET]
            targets.sort()
            counts = np.searchsorted(targets, members.nodes, "right") - np.searchsorted(
                targets, members.nodes
            )
            return self._leading(members, counts)
        measures = measure(self._graph, members, reading.measure, self._limit)
        values = measures.values if reading.pick == Pick.LARGEST else -measures.values
        # Where no member has anything to count, the measure does not apply to them.
        if not len(values) or not (values.dtype.kind == "f" or values.any()):
            return measures.where(np.zeros(len(values), bool))
        best = np.full(len(members.nodes), -np.inf)
        np.maximum.at(best, measures.places, values)
        is_in = np.isfinite(best) & (best >= self._last_in(best))
        is_shown = is_in[measures.places] & (values == best[measures.places])
        return self._leading(measures.where(is_shown), best[is_in])

    def _last_in(self, values: np.ndarray) -> float:
        place = max(0, len(values) - self._reading.top)
        return float(np.partition(values, place)[place])

    def _leading(self, members: Members, values: np.ndarray) -> Members:
        """Those with the greatest values and, if several were asked for, in that order."""
        places = np.flatnonzero(values >= self._last_in(values))
        if self._reading.top == 1:
            return members.take(places)
        leading = members.take(places[np.argsort(-values[places], kind="stable")])
        leading.support[:] = 1
        return leading

    def _whether(self, members: Members) -> tuple[Members, bool | None]:
        holds = bool(len(members.nodes))
        if self._subjects:
            matches = np.array([self._is_subject(members, branch) for branch in self._subjects])
            holds = bool(matches.any(axis=1).all())
            members = members.take(np.flatnonzero(matches.any(axis=0) & holds))
        is_compared = any(branch.compares and branch.link != Link.EQUAL for branch in self._reading.branches)
        return members, None if not holds and is_compared and self._lacks_facts else holds

    def _is_subject(self, members: Members, subject: Branch) -> np.ndarray:
        step = self._reading.arrival
        if subject.bound and (span := span_of(self._graph, subject.bound, step)):
            values = values_of(self._graph, members.nodes, step)
            return (values >= span[0]) & (values <= span[1]) | (members.nodes == subject.start)  # type: ignore[no-any-return]
        return members.nodes == subject.start  # type: ignore[no-any-return]


def _tidy(number: float) -> float:
    """0.1 and 0.2 make 0.3, and a whole number has no point."""
    number = float(f"{number:.15g}")
    return int(number) if number.is_integer() else number
