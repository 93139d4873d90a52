"""A grid of text, as every kind of table is read before its columns are given a meaning."""

import logging
import re
from dataclasses import dataclass, field, replace
from pathlib import Path

import polars as pl

from hoptrail.errors import HoptrailError

log = logging.getLogger(__name__)

SEVERAL = "\x1f"
"""Stands between the items of a cell that was a list in its file."""
_OPENING_ROWS = 20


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
    cells: pl.DataFrame
    """`row`, then columns named "0", "1", ... of trimmed text, null where blank. No row is all blank."""
    header: list[str] | None = None
    primary_key: list[str] | None = None
    """As a database declares it; None for other files."""
    foreign_keys: dict[str, str] = field(default_factory=dict)
    """For a column, the TABLE or TABLE.COLUMN that it refers to."""

    @property
    def width(self) -> int:
        return self.cells.width - 1

    def opening(self) -> list[list[str]]:
        """The first rows, among which a header may stand under its title."""
        return [[cell or "" for cell in row[1:]] for row in self.cells.head(_OPENING_ROWS).iter_rows()]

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
        cells = self.cells.slice(place + 1).filter(~is_header)
        width = filled_width(header)
        if width < self.width and not runs_on and not self.origin.is_typed:
            beyond = cells.filter(pl.any_horizontal(pl.col(map(str, range(width, self.width))).is_not_null()))
            if len(beyond):
                row, *found = beyond.row(0)
                problem = f"found {filled_width(found)} columns under a header of {width}"
                raise self.origin.error(row, f"{problem}; is a cell missing its quotes?")
        return replace(self, cells=cells, header=header)

    def recurring(self, place: int) -> list[bool]:
        """For each cell of a row, whether another row has it in that column, as a heading would not."""
        same = [pl.col(str(n)) == cell for n, cell in enumerate(self.opening()[place])]
        others = ~pl.all_horizontal(each.fill_null(True) for each in same)
        return list(self.cells.select((each & others).any() for each in same).row(0))

    def row(self, place: int) -> int:
        return int(self.cells["row"][place])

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
            if place not in places and self.cells[str(place)].count()
        ]


def grid(rows: pl.Series, columns: list[pl.Series], has_header: bool = False) -> pl.DataFrame:
    """`Sheet.cells` from columns of text. With no header, a blank margin is cut off."""
    cells = pl.DataFrame({str(n): column for n, column in enumerate(columns)})
    if columns:
        text = pl.all().str.strip_chars()
        cells = cells.select(pl.when(text != "").then(text))
    filled = [n for n, column in enumerate(cells) if has_header or column.count()]
    if not filled:
        return pl.DataFrame(schema={"row": pl.Int32})
    kept = {str(n - filled[0]): cells[str(n)] for n in range(filled[0], filled[-1] + 1)}
    frame = pl.DataFrame({"row": rows.cast(pl.Int32), **kept})
    return frame.filter(pl.any_horizontal(pl.exclude("row").is_not_null()))


def column_name(cell: str) -> str:
    return re.sub(r"[\s_:-]+", " ", cell).strip().lower()


def filled_width(cells: list[str]) -> int:
    return max((place + 1 for place, cell in enumerate(cells) if cell), default=0)


def name_of(path: Path) -> str:
    return Path(re.sub(r"(?i)\.gz$", "", path.name)).stem
