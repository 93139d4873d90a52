"""The types of a graph, each as the steps that arrive at its nodes. Most graphs never state them."""

from dataclasses import dataclass

import numpy as np

from hoptrail.graph.schema import Schema
from hoptrail.synthesis.phrasebook import Phrasebook

_MOST_STEPS = 200
_SAME_NODES = 0.8


@dataclass(frozen=True, slots=True)
class NodeType:
    steps: tuple[int, ...]
    """The first is the one by which it is known."""
    is_role: bool
    """Whether a relation's name gives its noun, as for directors; not so for films."""


def find_types(schema: Schema, phrasebook: Phrasebook) -> list[NodeType]:
    commonest = np.argsort(-schema.step_counts, kind="stable")[:_MOST_STEPS].tolist()
    steps = [step ^ 1 for step in commonest if schema.step_counts[step]]
    sides = {step: phrasebook.arrival(step) for step in steps}
    nouns = {step: max(side.nouns, key=side.nouns.__getitem__, default="") for step, side in sides.items()}
    stated = {step: set(phrasebook.stated_types(step)) for step in steps}

    def within(step: int, other: int) -> float:
        return schema.share(step ^ 1, other ^ 1)

    def is_same_role(step: int, other: int) -> bool:
        if nouns[other] or sides[step].category == "person":  # not everyone who was born is a director
            return nouns[other] == nouns[step]
        return nouns[step] in stated[other] or min(within(step, other), within(other, step)) >= _SAME_NODES

    def is_same_class(step: int, other: int) -> bool:
        if stated[step] and stated[other]:
            return not stated[step].isdisjoint(stated[other])
        return within(other, step) >= 0.5 or (not nouns[other] and within(step, other) >= 0.5)

    types: list[NodeType] = []
    covered: set[int] = set()
    for step in sorted(steps, key=lambda step: not nouns[step]):
        if step not in covered:
            is_same = is_same_role if nouns[step] else is_same_class
            others = (other for other in steps if other != step and is_same(step, other))
            types.append(NodeType((step, *others), bool(nouns[step])))
            covered.update(types[-1].steps)
    return types
