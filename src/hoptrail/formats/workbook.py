"""The sheets of an Excel or OpenDocument workbook."""

import io
import logging
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from python_calamine import (
    CalamineError,
    CalamineSheet,
    CalamineWorkbook,
    CellError,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from hoptrail.errors import HoptrailError
from hoptrail.formats.frames import values_sheet
from hoptrail.formats.sheet import Origin, Sheet, name_of
from hoptrail.formats.text import read_bytes, suffix_of

log = logging.getLogger(__name__)

_UNNAMED = re.compile(r"(?i)(sheet|tabelle|feuil|hoja|工作表) ?\d*")


def workbook_sheets(path: Path) -> list[Sheet]:
    try:
        sheets = list(_sheets(path, CalamineWorkbook.from_filelike(io.BytesIO(read_bytes(path)))))
    except CalamineError as error:
        raise HoptrailError(f"{path}: cannot be read as a workbook ({error}).") from None
    if len(sheets) == 1 and _UNNAMED.fullmatch(sheets[0].name):
        sheets[0].name = name_of(path)
    return sheets


def _sheets(path: Path, book: CalamineWorkbook) -> Iterator[Sheet]:
    for about in book.sheets_metadata:
        origin = Origin(path, about.name)
        if about.visible != SheetVisibleEnum.Visible:
            log.warning("%s is hidden, so it is not read.", origin)
        elif about.typ == SheetTypeEnum.WorkSheet:
            source = book.get_sheet_by_name(about.name, load_merged_cells=suffix_of(path) != ".ods")
            rows, first = _cells(origin, source), 1 + (source.start or (0, 0))[0]
            sheet = values_sheet(origin, about.name, range(first, first + len(rows)), zip(*rows, strict=True))
            if len(sheet.cells):
                yield sheet


def _cells(origin: Origin, source: CalamineSheet) -> list[list[Any]]:
    rows: list[list[Any]] = source.to_python(preserve_errors=True)
    top, left = source.start or (0, 0)
    broken = [
        (n, place) for n, row in enumerate(rows) for place, cell in enumerate(row) if type(cell) is CellError
    ]
    if broken:
        note = "%s: %d cells hold errors such as #N/A and are read as blank, the first on line %d."
        log.warning(note, origin, len(broken), top + broken[0][0] + 1)
    for n, place in broken:
        rows[n][place] = ""
    for (first_row, first_column), (last_row, last_column) in source.merged_cell_ranges or ():
        merged = rows[first_row - top : last_row - top + 1] if first_row >= top else []
        low = first_column - left
        if merged and 0 <= low < len(merged[0]):
            is_title = sum(cell != "" for cell in merged[0]) == 1 and last_column > first_column
            high = low + 1 if is_title else min(last_column - left + 1, len(merged[0]))
            for row in merged[: 1 if is_title else None]:
                row[low:high] = [merged[0][low]] * (high - low)
    return rows
