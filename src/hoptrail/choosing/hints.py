"""Hints: links and sentences that are related to both a question and a choice, as rows of features."""

from dataclasses import dataclass
from enum import IntEnum

from hoptrail.arrays import Array


class Kind(IntEnum):
    DIRECT = 0
    """One fact joins a concept of the question to one of the choice."""
    INDIRECT = 1
    """Two facts do."""
    SENTENCE = 2
    """A sentence holds words of both."""
    SIMILAR = 3
    """A sentence is like both in meaning."""

    @property
    def is_link(self) -> bool:
        return self <= Kind.INDIRECT


@dataclass(frozen=True, slots=True)
class Hints:
    """Those of one kind for one choice."""

    kind: Kind
    features: Array
    """[hints, features of that kind]"""
    reach: Array
    """[hints]: the share of its kind's cap that a hint can earn, however strong."""
    steps: Array
    """[hints, facts]: the steps from the question's side."""
    items: Array
    """What to show: [hints, facts, 4] for a link, each a `CitedFact`; a sentence's number."""
