"""A sheet under its header, with the plan for reading it."""

import logging
from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace

import polars as pl

from hoptrail.errors import HoptrailError
from hoptrail.formats.mapping import Plan
from hoptrail.formats.nouns import plain_noun
from hoptrail.formats.sheet import Sheet, column_name

log = logging.getLogger(__name__)

FindIds = Callable[[str], list[str]]
"""The ids of the KB's entities that have this id or name."""

_TOTALS = ("total", "totals", "grand total", "sum", "合计", "总计")
_NOTHING = (
    "NULL",
    "\\N",
    "N/A",
    "n/a",
    "NaN",
    "#N/A",
    "#DIV/0!",
    "#REF!",
    "#VALUE!",
    "#NAME?",
    "-",
    "–",
    "—",
)


@dataclass(slots=True)
class Table:
    plan: Plan
    sheet: Sheet | None = None
    """None for a table that the KB read earlier."""
    settled: list[str] = field(default_factory=list)
    """The columns that the KB has read before."""

    @property
    def noun(self) -> str:
        return plain_noun(self.plan.kind or self.plan.table)

    def cells(self, column: str) -> pl.Series:
        if self.sheet is None or self.sheet.place_of(column) is None:
            return pl.Series(dtype=pl.String)
        return self.sheet.column(column)

    def keys(self, column: str = "") -> pl.Series:
        return as_keys(self.cells(column or self.plan.key))

    def find_column(self, heading: str) -> str | None:
        wanted = column_name(heading)
        matching = (each for each in self.plan.columns if column_name(each) == wanted)
        return heading if heading in self.plan.columns else next(matching, None)

    def column(self, heading: str) -> str:
        if (found := self.find_column(heading)) is None:
            listing = ", ".join(self.plan.columns)
            raise HoptrailError(f"{self.plan.table} has no column {heading!r}; its columns are {listing}.")
        return found


def as_keys(cells: pl.Series) -> pl.Series:
    """pandas writes a column of ids that has gaps as 17.0."""
    return cells.str.replace(r"^([0-9]+)\.0$", "${1}")


def are_numeric(keys: pl.Series) -> bool:
    return 2 * keys.str.contains(r"^-?[0-9]+$").sum() > keys.count()


def is_unique(cells: pl.Series) -> bool:
    return not cells.has_nulls() and cells.n_unique() == len(cells)


def share_among(cells: pl.Series, others: pl.Series) -> float:
    distinct = cells.drop_nulls().unique()
    return int(distinct.is_in(others.implode()).sum()) / max(len(distinct), 1)


def find_table(tables: Iterable[Table], name: str) -> Table | None:
    return next((table for table in tables if column_name(table.plan.table) == column_name(name)), None)


def qualified(tables: list[Table], text: str) -> tuple[Table | None, str]:
    """The table and the rest of TABLE.REST. Names may hold dots themselves."""
    for place in (n for n, character in enumerate(text) if character == "."):
        if table := find_table(tables, text[:place]):
            return table, text[place + 1 :]
    return None, text


def headed(sheet: Sheet) -> Sheet:
    """With a header that names each column once, and without what is not a row of the table."""
    if not sheet.header:
        opening = sheet.opening()
        # In a workbook, a merged heading over several columns counts once.
        counts = [len(set(row) - {""}) if sheet.origin.part else sum(map(bool, row)) for row in opening]
        fullest = max(counts)
        is_header = (
            count >= 0.75 * fullest or (count == fullest - 1 > 1 and not row[0])
            for count, row in zip(counts, opening, strict=True)
        )
        sheet = sheet.under(list(is_header).index(True))
    header = [" ".join(heading.split()) for heading in sheet.header or ()]
    if nameless := sheet.unread([place for place, heading in enumerate(header) if heading]):
        log.warning(
            "%s: these columns have no heading, so they are not read: %s.", sheet.origin, ", ".join(nameless)
        )
    if repeated := [heading for heading, count in Counter(header).items() if heading and count > 1]:
        raise HoptrailError(f"{sheet.origin}: two columns are called {repeated[0]!r}; rename one.")
    cells = sheet.cells
    if len(cells) > 1 and next(filter(None, cells.row(-1)[1:])).lower().rstrip(":") in _TOTALS:
        log.warning("%s: line %d holds totals, so it is not read.", sheet.origin, sheet.row(-1))
        cells = cells.head(-1)
    text = pl.exclude("row")
    if blanks := sum(cells.select(text.is_in(_NOTHING).sum()).row(0)):
        log.warning("%s: %d cells such as NULL, N/A or - are read as blank.", sheet.origin, blanks)
        cells = cells.with_columns(pl.when(~text.is_in(_NOTHING)).then(text))
    are_truths = text.str.contains("^(?i:true|false)$").all()
    cells = cells.with_columns(pl.when(are_truths).then(text.str.to_lowercase()).otherwise(text))
    return replace(sheet, header=header, first=cells.filter(pl.any_horizontal(text.is_not_null())))
