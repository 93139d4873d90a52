"""What the `paths` model says about one mention of a wording, or about a wording with none."""

from enum import IntEnum

from hoptrail.graph.kernels import MAX_STEPS
from hoptrail.retrieval.reading import Ask, Join, Link, Pick


class Verdict(IntEnum):
    READABLE = 0
    NO_RELATION = 1
    """It asks for something that the graph has no relation for."""
    UNSUPPORTED = 2
    """It has a part that a reading cannot express."""
    MISLINKED = 3
    """An ordinary word was taken for a name, or a name for ordinary words."""


class Head(IntEnum):
    """The choices that it makes. From `LINK` on they are operators, and 0 is what a plain path has."""

    LENGTH = 0
    RETURN = 1
    VERDICT = 2
    LINK = 3
    JOIN = 4
    TWIN = 5
    """A second step from the same mention ("written and directed by"): none, or one more than its `Join`."""
    PICK = 6
    THEN = 7
    ASK = 8


HEAD_SIZES = (MAX_STEPS, 2, len(Verdict), len(Link), len(Join), 1 + len(Join), len(Pick), 2, len(Ask))

# The steps that it scores: the places of a path of one step, then of two and of three; then these.
PATH_SLOTS = MAX_STEPS * (MAX_STEPS + 1) // 2
TWIN_SLOT, TYPE_SLOT, MEASURE_SLOT, THEN_SLOT, SLOTS = range(PATH_SLOTS, PATH_SLOTS + 5)
