"""What every reader of facts produces."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from enum import IntEnum
from typing import Any

import numpy as np
import polars as pl

from hoptrail.arrays import Array
from hoptrail.formats.sheet import Origin
from hoptrail.formats.vocabulary import Vocabulary
from hoptrail.graph.compile import check_size

Labels = dict[str, list[str]]
"""For each id, its name and then its aliases."""


class Form(IntEnum):
    """What a file says of a tail that is spelled like a number."""

    OPEN = 0
    ID = 1
    VALUE = 2


Columns = dict[str, Array]
"""Facts by number: a `head` and a `tail` among the ids, a `relation`, a `weight` or NaN, and so on."""
_KEPT = dict.fromkeys(("head", "relation", "tail", "row", "file"), "i4") | {"weight": "f4", "form": "u1"}
_ROW = pl.Schema(
    {
        **dict.fromkeys(("head", "relation", "tail"), pl.String()),
        **{"weight": pl.Float32(), "row": pl.Int32(), "form": pl.UInt8()},
    }
)
Row = tuple[str, str, str, float | None, int, int]
"""A head, a relation, a tail, a weight if there is one, a line, and a `Form`."""


@dataclass(slots=True)
class Statements:
    origins: dict[Origin, int] = field(default_factory=dict)
    labels: Labels = field(default_factory=dict)
    fallback_names: dict[str, str] = field(default_factory=dict)
    """For ids that get no label from anywhere else."""
    relation_names: Labels = field(default_factory=dict)
    """For relations that get no label from anywhere else."""
    named_by_rows: set[str] = field(default_factory=set)
    """Ids whose name is a cell of a table, and so takes the place of an earlier one."""
    bare_rows: list[str] = field(default_factory=list)
    """Ids from a table that has only keys and names."""
    mutual: set[str] = field(default_factory=set)
    of_records: set[str] = field(default_factory=set)
    descriptions: list[str] = field(default_factory=list)
    """How each origin was read, for `--preview`."""
    ids: Vocabulary = field(default_factory=Vocabulary)
    """The texts of heads and tails."""
    relations: Vocabulary = field(default_factory=Vocabulary)
    _facts: defaultdict[str, bytearray] = field(default_factory=lambda: defaultdict(bytearray))
    _types: list[pl.DataFrame] = field(default_factory=list)
    _cells: list[pl.DataFrame] = field(default_factory=list)

    def add(self, origin: Origin, facts: pl.DataFrame, form: Form = Form.OPEN) -> None:
        """`facts` has `head`, `relation`, `tail` and `row`, and may have `weight` and `form`."""
        check_size(len(self._facts["form"]) + len(facts))
        file = self.origins.setdefault(origin, len(self.origins))
        usual = {"weight": np.nan, "form": form.value, "file": file}
        vocabularies = {"head": self.ids, "relation": self.relations, "tail": self.ids}
        for name, kind in _KEPT.items():
            if name in vocabularies:
                column = vocabularies[name].numbers(facts[name].cast(pl.String))
            else:
                column = facts[name].to_numpy() if name in facts else np.full(len(facts), usual[name], kind)
            self._facts[name] += np.ascontiguousarray(column, kind).data

    def add_rows(self, origin: Origin, rows: list[Row]) -> None:
        self.add(origin, pl.DataFrame(rows, _ROW, orient="row"))

    def name(self, identifier: str, names: Iterable[str | None]) -> None:
        if known := list(dict.fromkeys([*self.labels.get(identifier, ()), *filter(None, names)])):
            self.labels[identifier] = known

    def add_types(self, ids: Any, nouns: Any) -> None:
        """What to call the kind of thing that each id is; one noun may serve for all."""
        self._types.append(pl.DataFrame({"id": ids, "noun": nouns}, dict.fromkeys(("id", "noun"), pl.String)))

    def add_cells(self, heads: pl.Series, relation: str) -> None:
        """Say that the facts given for these heads and this relation are all that there are."""
        self._cells.append(heads.to_frame("head").with_columns(relation=pl.lit(relation)))

    def take_facts(self) -> Columns:
        """The caller then has the only copy, and may change it in place."""
        return {name: np.frombuffer(self._facts.pop(name, bytearray()), kind) for name, kind in _KEPT.items()}

    def types(self) -> pl.DataFrame:
        return pl.concat([pl.DataFrame(schema={"id": pl.String, "noun": pl.String}), *self._types]).unique()

    def cells(self) -> pl.DataFrame:
        return pl.concat([pl.DataFrame(schema={"head": pl.String, "relation": pl.String}), *self._cells])

    def file_names(self) -> list[str]:
        """Names alone where they tell the files apart: a KB may be shared, and folders are private."""
        uses = Counter(path.name for path in {origin.path for origin in self.origins})
        return [
            origin.called(path.name if uses[path.name] == 1 else f"{path.parent.name}/{path.name}")
            for origin in self.origins
            for path in [origin.path]
        ]
