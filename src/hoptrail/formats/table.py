"""Rows of a delimited file, each with its line number."""

import csv
import io
import logging
import re
from collections.abc import Callable, Iterator
from itertools import chain, islice
from pathlib import Path

from hoptrail.errors import HoptrailError
from hoptrail.formats.text import suffix_of

log = logging.getLogger(__name__)

Row = tuple[int, list[str]]

_SAMPLE_LINES = 200
_ROWS_ABOVE_HEADER = 10
_SEPARATOR_HINT = re.compile(r"sep=(.)\n")  # a first line that Excel reads and some tools write


def table_rows(path: Path, text: str, columns: int, delimiters: str = "\t|;,") -> Iterator[Row]:
    """Rows that are not blank, trimmed, without empty cells at their end.

    The delimiter is the one that gives the most rows of at least `columns` cells.
    """
    if hint := _SEPARATOR_HINT.match(text):
        return _rows(path, text[hint.end() - 1 :], hint[1])
    return _rows(path, text, _delimiter(path, text, columns, delimiters))


def column_name(cell: str) -> str:
    return re.sub(r"[\s_:-]+", " ", cell).strip().lower()


def split_header(
    path: Path, rows: Iterator[Row], columns_of: Callable[[list[str]], list[int] | None]
) -> tuple[bool, Iterator[Row]]:
    """Whether there is a header and, if so, the rows under it with the columns that `columns_of` picks.

    Rows of one or two cells may stand above a header, as its title.
    """
    opening = list(islice(rows, _ROWS_ABOVE_HEADER))
    for place, (_, header) in enumerate(opening):
        if columns := columns_of([column_name(cell) for cell in header]):
            if unused := [name for index, name in enumerate(header) if name and index not in columns]:
                log.warning("%s: these columns are not read: %s.", path, ", ".join(unused))
            return True, _rows_under(path, header, columns, chain(opening[place + 1 :], rows))
        if len(header) >= 3:
            break
    return False, chain(opening, rows)


def _rows_under(path: Path, header: list[str], columns: list[int], rows: Iterator[Row]) -> Iterator[Row]:
    runs_on = column_name(header[-1]).startswith("alias")  # one heading for any number of them
    for number, cells in rows:
        if len(cells) > len(header) and not runs_on:
            problem = (
                f"found {len(cells)} columns under a header of {len(header)}; is a cell missing its quotes?"
            )
            raise HoptrailError.at(path, number, problem)
        if cells != header:  # files that were joined end to end repeat it
            cells += [""] * (len(header) - len(cells))
            yield number, [cells[column] for column in columns] + cells[len(header) :]


def _delimiter(path: Path, text: str, columns: int, delimiters: str) -> str:
    sample = [line for line in islice(io.StringIO(text[:100_000]), _SAMPLE_LINES) if line.strip()]

    def rows_that_fit(delimiter: str) -> int:
        return sum(len(next(csv.reader([line], delimiter=delimiter))) >= columns for line in sample)

    # Names often hold commas and never tabs, so the rarer delimiters win when they fit most rows.
    fits = {delimiter: rows_that_fit(delimiter) for delimiter in delimiters}
    usual = "," if suffix_of(path) == ".csv" else "\t"
    best = max(fits.values())
    if best == 0 or (usual == "\t" and 2 * fits[usual] >= best):
        return usual
    return max(fits, key=fits.__getitem__)


def _rows(path: Path, text: str, delimiter: str) -> Iterator[Row]:
    split = _csv_rows(path, text, delimiter) if delimiter in ",;" else _plain_rows(text, delimiter)
    for number, raw in split:
        cells = [cell.strip() for cell in raw]
        while cells and not cells[-1]:
            cells.pop()
        if cells:
            yield number, cells


def _csv_rows(path: Path, text: str, delimiter: str) -> Iterator[Row]:
    reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True, strict=True)
    number = 1
    try:
        for cells in reader:
            yield number, cells
            number = reader.line_num + 1
    except csv.Error as error:
        raise HoptrailError.at(path, number, f"a quoted cell is not closed properly ({error}).") from None


def _plain_rows(text: str, delimiter: str) -> Iterator[Row]:
    """One row a line. Quotes count only around a whole cell, as in `"Weird Al" Yankovic` they do not."""
    cell = re.compile(rf'(?:^|[{delimiter}])(?:"((?:[^"]|"")*)"(?=[{delimiter}]|$)|([^{delimiter}]*))')
    for number, line in enumerate(text.split("\n"), 1):
        if '"' in line:
            yield number, [quoted.replace('""', '"') or bare for quoted, bare in cell.findall(line)]
        else:
            yield number, line.split(delimiter)
