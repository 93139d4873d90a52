"""Which reader a table's file needs."""

from pathlib import Path
from typing import TYPE_CHECKING

from hoptrail.formats.text import TextFile, is_json_lines, json_values, suffix_of

if TYPE_CHECKING:
    from hoptrail.formats.sheet import Sheet

_WORKBOOKS = (".xlsx", ".xlsm", ".xls", ".ods")
_DATABASES = (".sqlite", ".sqlite3", ".db", ".db3")
_PARQUET = (".parquet", ".pq")


def is_binary_table(path: Path) -> bool:
    return suffix_of(path) in (*_WORKBOOKS, *_DATABASES, *_PARQUET)


def read_sheets(path: Path, file: TextFile | None = None) -> "list[Sheet]":
    """A long table is streamed only for a caller that gives its `file`."""
    from hoptrail.formats.delimited import delimited_sheet
    from hoptrail.formats.frames import parquet_sheet, records_sheet
    from hoptrail.formats.sheet import Origin, name_of

    if suffix_of(path) in _WORKBOOKS:
        from hoptrail.formats.workbook import workbook_sheets

        return workbook_sheets(path)
    if suffix_of(path) in _DATABASES:
        from hoptrail.formats.database import database_sheets

        return database_sheets(path)
    if suffix_of(path) in _PARQUET:
        return [parquet_sheet(path)]
    source = file or TextFile(path)
    if is_json_lines(path, source.opening(100)):
        return [records_sheet(Origin(path), name_of(path), json_values(path, source.text()))]
    return [delimited_sheet(path, file or source.text())]
