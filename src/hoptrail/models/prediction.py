"""What `question-gcn` and `embedkgqa` give for a question."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from hoptrail.arrays import Array
from hoptrail.retrieval.execute import CitedFact


class Chain(NamedTuple):
    """Stated facts from one mention's entity to an answer."""

    mention: int
    start: int
    facts: Sequence[CitedFact]
    is_cut: bool = False
    """Whether chains like it may lead to answers that were never scored."""


class Prediction(NamedTuple):
    nodes: Array
    """Best first, without the query entities."""
    chances: Array
    total: int
    """How many of them, from the first, the model takes for answers."""
    chains: Callable[[int], list[Chain]]
    """For a node, its chain from each mention that has one."""
