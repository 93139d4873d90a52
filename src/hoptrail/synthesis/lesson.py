"""One wording, and what the model should make of it."""

from dataclasses import dataclass
from typing import NamedTuple

from hoptrail.retrieval.reading import NO_STEP, Ask, Join, Link, Pick
from hoptrail.runtime.heads import Verdict
from hoptrail.words import Wording

Route = tuple[tuple[int, ...], bool]
"""Steps, and whether they may come back to their start."""

ENTITIES = "\ue000\ue001\ue002\ue003"
"""Placeholders in a draft's text, until the order of the mentions is known."""


class Role(NamedTuple):
    """What one mention does."""

    routes: dict[Route, float]
    """Those that may be meant, with weights of 1 at most; none for a mention that stands for itself."""
    link: Link = Link.PATH
    join: Join = Join.AND
    twin: tuple[Join, int] | None = None
    is_bound: bool = False
    """Whether it is the number of a comparison."""


class Operators(NamedTuple):
    """As in a `Reading`, but with one step for the type."""

    among: int = NO_STEP
    pick: Pick = Pick.ALL
    measure: int = NO_STEP
    then: int = NO_STEP
    ask: Ask = Ask.LIST


NO_OPERATORS = Operators()


@dataclass(frozen=True, slots=True)
class Lesson:
    wording: Wording
    verdict: Verdict
    roles: tuple[Role, ...] = ()
    operators: Operators = NO_OPERATORS


class Draft(NamedTuple):
    """A lesson as text, with `roles` in the order of `ENTITIES`."""

    text: str
    verdict: Verdict = Verdict.READABLE
    roles: tuple[Role, ...] = ()
    operators: Operators = NO_OPERATORS


def role(*steps: int, link: Link = Link.PATH, join: Join = Join.AND, may_return: bool = True) -> Role:
    return Role({(steps, may_return): 1.0} if steps else {}, link, join)
