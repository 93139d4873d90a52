"""Whether a reading honours the units of its question: those of its numbers, and one that it asks for."""

import math
import re

from hoptrail.graph.graph import Graph
from hoptrail.graph.schema import Relation
from hoptrail.graph.segment import NodeKind
from hoptrail.literals import Literal
from hoptrail.retrieval.measures import span_of, values_of
from hoptrail.retrieval.reading import NO_STEP, Ask, Link, leads_to_values
from hoptrail.runtime.ranking import Ranking
from hoptrail.units import convert, from_unit_of, may_hold_calendar_years, unit_at, unit_of
from hoptrail.words import MENTION, NUMBER_SIGN, Wording, join_words

_YEARS = range(1000, 2100)
_BORN_THEN = re.compile(rf"\bborn \w+ {NUMBER_SIGN}|{MENTION}年[之以]?[前后]?出?生")
_BEFORE_A_UNIT = {"in", "many", "少", "几"}
_NOT_UNITS_THERE = {"second", "year", "day", "week", "month"}  # in second place, in year of release


def unit_clash(graph: Graph, ranking: Ranking) -> str | None:
    """Why the best reading cannot be answered in the question's units, if that is so."""
    best = ranking.candidates[0]
    reading = best.outcome.reading
    for branch in reading.branches:
        step = (
            reading.arrival
            if branch.link == Link.SUBJECT
            else branch.steps[0] ^ 1
            if branch.steps
            else NO_STEP
        )
        if not branch.bound or step == NO_STEP:
            continue
        if not branch.bound.unit:
            relation = graph.schema.relations[step >> 1]
            if (
                _is_of_the_calendar(branch.bound, ranking)
                and _holds_numbers(graph, step)
                and not may_hold_calendar_years(relation)
            ):
                return (
                    f"{relation.names[0]} holds no dates, so it cannot be compared with {branch.bound.text}."
                )
            continue
        if not leads_to_values(graph, step) and branch.compares and convert(1, branch.bound.unit, "") is None:
            return f"No relation that suits the question holds a measure such as {branch.bound.text}."
        if _holds_numbers(graph, step) and not span_of(graph, branch.bound, step):
            return _mismatch(graph.schema.relations[step >> 1], branch.bound.unit)
    if asked := _asked(graph, ranking):
        step, unit = asked
        relation = graph.schema.relations[step >> 1]
        if (one := from_unit_of(relation, 1, unit)) is None:
            return _mismatch(relation, unit)
        if one != 1 and reading.ask == Ask.LIST and len(best.outcome.nodes) > 1:
            return f"Only a single answer is converted to {unit}; ask without the unit."
    return None


def in_asked_unit(graph: Graph, ranking: Ranking) -> float | None:
    """The best reading's number, where the question wants it in another unit than the graph's."""
    outcome = ranking.candidates[0].outcome
    if not (asked := _asked(graph, ranking)) or not len(outcome.nodes):
        return None
    step, unit = asked
    own = values_of(graph, outcome.nodes[:1], step).item() if outcome.value is None else outcome.value
    value = from_unit_of(graph.schema.relations[step >> 1], own, unit)
    if value is None or value == own or math.isnan(own):  # a name among the numbers
        return None
    return int(value) if value.is_integer() else float(f"{value:.6g}")


def _asked(graph: Graph, ranking: Ranking) -> tuple[int, str] | None:
    """The step to the numbers that the best reading gives, and the unit that they are wanted in."""
    reading = ranking.candidates[0].outcome.reading
    step = {Ask.LIST: reading.arrival, Ask.SUM: reading.measure, Ask.AVERAGE: reading.measure}.get(
        reading.ask, NO_STEP
    )
    if step == NO_STEP or not _holds_numbers(graph, step):
        return None
    unit = _wanted_unit(ranking.hypothesis.wording)
    may_be_calendar = unit in ("years", "年") and not unit_of(graph.schema.relations[step >> 1])[0]
    return (step, unit) if unit and not may_be_calendar else None


def _wanted_unit(wording: Wording) -> str:
    for place, word in enumerate(wording):
        unit = unit_at(wording, place + 1)[0] if word in _BEFORE_A_UNIT else ""
        if unit and unit not in _NOT_UNITS_THERE:
            return unit
    return ""


def _is_of_the_calendar(bound: Literal, ranking: Ranking) -> bool:
    return bool(
        bound.last or (bound.value in _YEARS and _BORN_THEN.search(join_words(ranking.hypothesis.wording)))
    )


def _holds_numbers(graph: Graph, step: int) -> bool:
    return leads_to_values(graph, step) and graph.schema.relations[step >> 1].kind == NodeKind.NUMBER


def _mismatch(relation: Relation, unit: str) -> str:
    if own := unit_of(relation)[0]:
        return f"{relation.names[0]} is in {relation.unit or own}, which does not convert to {unit}."
    return f"The graph does not say which unit {relation.names[0]} is in; ask without {unit}."
