"""A grid of text, as every kind of table is read before its columns are given a meaning."""

import logging
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from itertools import chain, dropwhile
from pathlib import Path

import polars as pl

from hoptrail.errors import HoptrailError

log = logging.getLogger(__name__)

SEVERAL = "\x1f"
"""Stands between the items of a cell that was a list in its file."""
_OPENING_ROWS = 20
FIRST_ROWS = 100
"""So many rows of a long file stay in memory."""


@dataclass(frozen=True, slots=True)
class Origin:
    """A file, or one sheet or table of it."""

    path: Path
    part: str = ""
    is_typed: bool = True
    """Whether its format has numbers of its own, which no locale respells."""
    has_semicolons: bool = False

    def __str__(self) -> str:
        return self.called(str(self.path))

    def called(self, file: str) -> str:
        return f"{file} [{self.part}]" if self.part else file

    def error(self, row: int, problem: str) -> HoptrailError:
        return HoptrailError.at(str(self), row, problem)


PYTHON = Origin(Path("<python>"))


@dataclass(slots=True)
class Sheet:
    origin: Origin
    name: str
    first: pl.DataFrame
    """`cells`; or, while there is a `stream`, only the first of them."""
    header: list[str] | None = None
    primary_key: list[str] | None = None
    """As a database declares it; None for other files."""
    foreign_keys: dict[str, str] = field(default_factory=dict)
    """For a column, the TABLE or TABLE.COLUMN that it refers to."""
    stream: Callable[[], Iterator[pl.DataFrame]] | None = None
    """Reads a long file from its start, a batch at a time."""

    @property
    def cells(self) -> pl.DataFrame:
        """`row`, then columns named "0", "1", ... of trimmed text, null where blank. No row is all blank."""
        if self.stream:
            self.first, self.stream = pl.concat(self.batches(), how="diagonal", rechunk=True), None
        return self.first

    def batches(self) -> Iterator[pl.DataFrame]:
        """`cells` in parts, for a reader that need not hold them all. A part may be wider than the sheet."""
        for batch in self.stream() if self.stream else [self.first]:
            lacking = self.first.columns[batch.width :]
            yield batch.with_columns(pl.lit(None, pl.String).alias(n) for n in lacking) if lacking else batch

    def changed(self, change: Callable[[pl.DataFrame], pl.DataFrame]) -> "Sheet":
        stream = self.stream and (lambda: map(change, self.batches()))
        return replace(self, first=change(self.first), stream=stream)

    def has_row(self, condition: pl.Expr) -> bool:
        parts = chain([self.first], self.batches() if self.stream else ())
        return any(part.select(condition.any()).item() for part in parts)

    @property
    def width(self) -> int:
        return self.first.width - 1

    def opening(self) -> list[list[str]]:
        """The first rows, among which a header may stand under its title."""
        return [[cell or "" for cell in row[1:]] for row in self.first.head(_OPENING_ROWS).iter_rows()]

    def under(self, place: int, runs_on: bool = False) -> "Sheet":
        """With the row at `place` as its header. Only with `runs_on` may a row be the longer."""
        header = self.opening()[place]
        if place:
            log.info(
                "%s: the header is on line %d; what is above it is not read.", self.origin, self.row(place)
            )
        # Files that were joined end to end repeat their header.
        is_header = pl.all_horizontal(
            pl.col(str(n)).eq_missing(cell or None) for n, cell in enumerate(header)
        )
        is_below, width = pl.col("row") > self.row(place), filled_width(header)

        def rows(cells: pl.DataFrame) -> pl.DataFrame:
            cells, others = cells.filter(is_below, ~is_header), cells.columns[width + 1 :]
            is_checked = others and not runs_on and not self.origin.is_typed
            if is_checked and len(beyond := cells.filter(pl.any_horizontal(pl.col(others).is_not_null()))):
                row, *found = beyond.row(0)
                problem = f"found {filled_width(found)} columns under a header of {width}"
                raise self.origin.error(row, f"{problem}; is a cell missing its quotes?")
            return cells

        return replace(self.changed(rows), header=header)

    def recurs(self, place: int, *columns: int) -> bool:
        """Whether another row has this row's cell in one of the columns, as a heading would not."""
        same = [pl.col(str(n)) == cell for n, cell in enumerate(self.opening()[place])]
        is_another = ~pl.all_horizontal(each.fill_null(True) for each in same)
        return self.has_row(pl.any_horizontal(same[column] for column in columns) & is_another)

    def row(self, place: int) -> int:
        return int(self.first["row"][place])

    def place_of(self, heading: str) -> int | None:
        """Where the column stands, whatever its case and spacing."""
        header = self.header or []
        if heading in header:
            return header.index(heading)
        wanted = column_name(heading)
        return next((n for n, each in enumerate(header) if each and column_name(each) == wanted), None)

    def column(self, heading: str) -> pl.Series:
        return self.cells[str(self.place_of(heading))]

    def unread(self, places: list[int]) -> list[str]:
        """The headings of the other columns that hold something."""
        return [
            heading or f"column {place + 1}"
            for place, heading in enumerate(self.header or ())
            if place not in places and self.has_row(pl.col(str(place)).is_not_null())
        ]


def streamed_sheet(origin: Origin, name: str, batches: Callable[[bool], Iterator[pl.DataFrame]]) -> Sheet:
    """`batches` gives rows that are `trimmed`, and is told whether they will all be wanted."""
    parts, unread = [pl.DataFrame(schema={"row": pl.Int32})], batches(False)
    for part in unread:
        if sum(map(len, parts)) >= FIRST_ROWS and parts[1].width > 1 and parts[1]["0"].count():
            first = pl.concat(parts, how="diagonal").head(FIRST_ROWS)
            first = first.with_columns(pl.exclude("row") + "")  # a copy, so that the batch can be freed
            return Sheet(origin, name, first, stream=lambda: batches(True))
        parts.append(part)
    return Sheet(origin, name, _without_margin(pl.concat(parts, how="diagonal", rechunk=True)))


def grid(rows: pl.Series, columns: list[pl.Series], has_header: bool = False) -> pl.DataFrame:
    """`Sheet.cells` from columns of text. With no header, a blank margin is cut off."""
    cells = trimmed(rows, columns, has_header)
    return cells if has_header else _without_margin(cells)


def trimmed(rows: pl.Series, columns: list[pl.Series], keeps_columns: bool = False) -> pl.DataFrame:
    """Without spaces around cells, blank rows, and blank columns at the right."""
    columns = [column.str.strip_chars() for column in columns]
    columns = [each.set(blank, None) if (blank := each == "").any() else each for each in columns]
    while columns and not keeps_columns and not columns[-1].count():
        columns.pop()
    if not columns:
        return pl.DataFrame(schema={"row": pl.Int32})
    frame = pl.DataFrame({"row": rows.cast(pl.Int32), **{str(n): each for n, each in enumerate(columns)}})
    return (
        frame.filter(pl.any_horizontal(pl.exclude("row").is_not_null())) if columns[0].has_nulls() else frame
    )


def _without_margin(cells: pl.DataFrame) -> pl.DataFrame:
    columns = list(dropwhile(lambda column: not column.count(), cells.get_columns()[1:]))
    return pl.DataFrame({"row": cells["row"], **{str(n): column for n, column in enumerate(columns)}})


def column_name(cell: str) -> str:
    return re.sub(r"[\s_:-]+", " ", cell).strip().lower()


def filled_width(cells: list[str]) -> int:
    return max((place + 1 for place, cell in enumerate(cells) if cell), default=0)


def name_of(path: Path) -> str:
    return Path(re.sub(r"(?i)\.gz$", "", path.name)).stem
