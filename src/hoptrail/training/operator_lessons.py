"""Lessons from examples that count, compare or have other operators.

Any one film of three is likely the oldest or the newest, so answers alone would suggest operators that
nobody meant. Only those that the practised model finds in the wording are tried, and only exact matches kept.
"""

import math
from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from hoptrail.formats.questions import Example
from hoptrail.graph.graph import Graph
from hoptrail.linking.question import Hypothesis
from hoptrail.literals import YES_OR_NO, parse_literal
from hoptrail.retrieval.execute import Outcome
from hoptrail.retrieval.reading import NO_STEP, Ask
from hoptrail.runtime.drafting import Draft, Drafter
from hoptrail.runtime.heads import Head, Verdict
from hoptrail.runtime.namesakes import Starts, run
from hoptrail.runtime.reader import Interpretation
from hoptrail.runtime.shapes import likely_shapes
from hoptrail.synthesis.lesson import Lesson, Operators, Role, role

_BREADTH = 12
_READINGS_RUN = 80
_DOUBT = 0.4  # the power of the model's chances: the examples are there because it may be wrong
_TO_BE_TRIED = 0.1
_TO_DISPLACE_A_PATH = 0.9


def operator_lesson(
    graph: Graph,
    types: Mapping[int, tuple[int, ...]],
    hypothesis: Hypothesis,
    reads: list[Interpretation],
    example: Example,
    answers: list[list[int]],
    has_path: bool,
) -> Lesson | None:
    """`answers` has the nodes that each answer may be. `has_path` if a plain path gives just those."""
    value = example.value
    if value is None and len(example.answers) == 1 and not has_path:
        literal = parse_literal(example.answers[0])
        value = literal.value if literal else YES_OR_NO.get(example.answers[0].lower())
    if example.value is not None or (value is not None and not answers):
        reads = [_asking_for(value, read) for read in reads]
    least = _TO_DISPLACE_A_PATH if has_path else _TO_BE_TRIED
    shapes = [
        (share, shape)
        for share, shape in likely_shapes(reads, len(hypothesis.mentions))
        if share > least and not (shape.parts and shape.is_plain)
    ]
    if not shapes:
        return None
    reads = [replace(read, steps=read.steps**_DOUBT, heads=read.heads**_DOUBT) for read in reads]
    drafter = Drafter(graph, types, hypothesis.mentions, reads, _BREADTH)
    drafts = [(share * draft.promise, draft) for share, shape in shapes for draft in drafter.drafts(shape)]
    for _, draft in sorted(drafts, key=lambda each: -each[0])[:_READINGS_RUN]:
        candidate = run(graph, draft, Starts(hypothesis.mentions, drafter.offers))
        if candidate and _matches(candidate.outcome, value, answers):
            return _lesson(hypothesis, draft)
    return None


def _asking_for(value: float | bool | None, read: Interpretation) -> Interpretation:
    asks = [Ask.WHETHER] if isinstance(value, bool) else [Ask.COUNT, Ask.SUM, Ask.AVERAGE]
    heads = read.heads.copy()
    chances = np.where(np.isin(np.arange(heads.shape[1]), asks), heads[Head.ASK] + 0.2, 0)
    heads[Head.ASK] = chances / chances.sum()
    return replace(read, heads=heads, is_plain=False)


def _matches(outcome: Outcome, value: float | bool | None, answers: list[list[int]]) -> bool:
    if outcome.value is not None:
        is_alike = value is not None and isinstance(value, bool) == isinstance(outcome.value, bool)
        return is_alike and math.isclose(outcome.value, value or 0, rel_tol=1e-3)
    found = set(outcome.nodes.tolist())
    return (
        bool(found)
        and found <= {node for own in answers for node in own}
        and all(map(found.intersection, answers))
    )


def _lesson(hypothesis: Hypothesis, draft: Draft) -> Lesson:
    reading = draft.reading
    roles: dict[int, Role] = {}
    for owner, branch in zip(draft.owners, reading.branches, strict=True):
        own = role(*branch.steps, link=branch.link, join=branch.join, may_return=branch.may_return)
        roles[owner] = roles[owner]._replace(twin=(branch.join, branch.steps[0])) if owner in roles else own
    operators = Operators(
        next(iter(reading.among), NO_STEP), reading.pick, reading.measure, reading.then, reading.ask
    )
    return Lesson(hypothesis.wording, Verdict.READABLE, tuple(roles.values()), operators)
