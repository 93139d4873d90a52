"""The relations of a graph, and which of them meet at the same nodes.

A step follows one relation in one direction: `2 * relation` from head to tail, and one more for the way back.
So `step ^ 1` is the step that undoes `step`.
"""

from bisect import bisect_left
from dataclasses import dataclass, field
from pathlib import Path

import orjson

from hoptrail.arrays import map_array


@dataclass(frozen=True, slots=True)
class Relation:
    id: str
    names: list[str]
    facts: int
    kind: int
    """The `NodeKind` of most of its tails."""
    mutual: bool
    """Whether a fact holds both ways, as with `married_to`."""
    head_types: list[str] = field(default_factory=list)
    tail_types: list[str] = field(default_factory=list)
    """What the files call the things at each end, as a table's name or a stated type does."""
    of_records: bool = False
    """Whether its heads are rows with no key, which have no name to be asked by."""
    numbers: str = ""
    """Its numerals are "ids"; or "values", or "some values" among names. Empty until there is one."""
    unit: str = ""
    other_spelling: dict[str, bool] = field(default_factory=dict)
    """Where its files showed it: whether a "number" had a decimal comma, and a "date" its month first."""


class Schema:
    def __init__(self, folder: Path) -> None:
        self.relations = [
            Relation(**fields) for fields in orjson.loads((folder / "relations.json").read_bytes())
        ]
        self.step_counts = map_array(folder, "step_counts")  # nodes from which each step can be taken
        # A sparse matrix by rows: of the nodes that offer step a, the share that also offer step b.
        self.overlap = tuple(map_array(folder, f"overlap.{part}") for part in ("offsets", "steps", "shares"))

    def companions(self, step: int) -> dict[int, float]:
        """The steps offered by nodes that offer `step`, with the share of those nodes."""
        offsets, steps, shares = self.overlap
        row = slice(offsets[step], offsets[step + 1])
        return dict(zip(steps[row].tolist(), shares[row].tolist(), strict=True))

    def share(self, step: int, other: int) -> float:
        """Of the nodes that offer `step`, the share that also offer `other`."""
        offsets, steps, shares = (array.data for array in self.overlap)
        place = bisect_left(steps, other, offsets[step], offsets[step + 1])
        return shares[place] if place < offsets[step + 1] and steps[place] == other else 0.0
