"""Sheets from data whose cells have types: data frames, Parquet, JSON and Python's own values."""

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from datetime import date
from decimal import Decimal
from itertools import zip_longest
from numbers import Integral, Real
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl

from hoptrail.errors import HoptrailError
from hoptrail.formats.sheet import FIRST_ROWS, SEVERAL, Origin, Sheet, grid, name_of, trimmed
from hoptrail.formats.text import plain_text, read_bytes
from hoptrail.literals import plain_number

_BATCH_ROWS = 100_000


def cell_text(value: object) -> str:
    """A value as its plain spelling; empty for the ways to say that there is none."""
    if isinstance(value, str):
        return plain_text(value.replace("\0", "").encode(errors="replace").decode()).strip()
    if value is None or type(value).__name__ in ("NAType", "NaTType"):
        return ""
    if isinstance(value, bool | np.bool_):
        return str(value).lower()
    if isinstance(value, Real) and not isinstance(value, Integral):
        return "" if math.isnan(value) else plain_number(float(str(value) if np.isscalar(value) else value))
    if isinstance(value, Decimal):
        return f"{value:f}"
    if isinstance(value, date):
        return value.isoformat().removesuffix("T00:00:00")
    if isinstance(value, list | tuple | set | np.ndarray):
        return SEVERAL.join(map(cell_text, value))
    if isinstance(value, Mapping):
        return SEVERAL.join(f"{key}: {cell_text(item)}" for key, item in value.items())
    return cell_text(value.decode(errors="replace") if isinstance(value, bytes) else str(value))


def values_sheet(
    origin: Origin, name: str, rows: Sequence[int], columns: Iterable[Iterable[object]], header: Any = None
) -> Sheet:
    texts = [_texts(column) for column in columns]
    headings = None if header is None else [cell_text(heading) for heading in header]
    return Sheet(origin, name, grid(pl.Series(rows, dtype=pl.Int32), texts, bool(headings)), headings)


def _texts(column: Iterable[object]) -> pl.Series:
    if isinstance(column, pl.Series):
        if column.dtype.is_integer() or column.dtype in (pl.Boolean, pl.Date):
            return column.cast(pl.String)
        if column.dtype in (pl.String, pl.Categorical, pl.Enum):
            text = column.cast(pl.String)
            if not text.str.contains("[\0\xa0\u200b\ufeff]").any():
                return text.str.normalize("NFC")
        if column.dtype == pl.Float32:  # by way of text, or 0.1 would be 0.10000000149
            column = column.cast(pl.String).cast(pl.Float64)
        column = column.to_list()
    return pl.Series([cell_text(value) for value in column], dtype=pl.String)


def records_sheet(origin: Origin, name: str, numbered: Iterable[tuple[int, Any]]) -> Sheet:
    """Records are all mappings, whose keys are then the header, or all sequences."""
    rows, records = [], []
    for row, record in numbered:
        records.append(record)
        rows.append(row)
        is_like_first = isinstance(record, Mapping) == isinstance(records[0], Mapping)
        if isinstance(record, str | bytes) or not isinstance(record, Iterable) or not is_like_first:
            raise origin.error(row, "expected a head, a relation and a tail, in the form of the other rows.")
    if records and isinstance(records[0], Mapping):
        header = list(dict.fromkeys(key for record in records for key in record))
        return values_sheet(
            origin, name, rows, ([each.get(key) for each in records] for key in header), header
        )
    return values_sheet(origin, name, rows, zip_longest(*records))


def is_frame(source: object) -> bool:
    return isinstance(source, pl.DataFrame | pl.LazyFrame) or (
        hasattr(source, "iloc") and hasattr(source, "columns")
    )


def frame_sheet(origin: Origin, name: str, frame: Any) -> Sheet:
    """From a polars or a pandas frame. Columns that were never named make no header."""
    if isinstance(frame, pl.DataFrame | pl.LazyFrame):
        frame = frame.lazy().collect()
        columns = frame.get_columns()
    else:
        frame = frame.reset_index() if any(frame.index.names) else frame
        columns = [column.to_numpy() if column.dtype == "float32" else column for _, column in frame.items()]
    header = list(frame.columns)
    is_named = any(
        str(each) not in (str(n), f"column_{n}", f"column_{n + 1}") for n, each in enumerate(header)
    )
    return values_sheet(origin, name, range(1, len(frame) + 1), columns, header if is_named else None)


def parquet_sheet(path: Path) -> Sheet:
    """The rows of a long file are read only as they are asked for."""
    origin, is_plain = Origin(path), path.is_file() and path.suffix.lower() != ".gz"
    source = path.resolve() if is_plain else read_bytes(path)
    frame = pl.scan_parquet(source, glob=False, hive_partitioning=False).drop(
        "__index_level_0__", strict=False
    )

    def batches() -> Iterator[pl.DataFrame]:
        row = 1
        with _as_parquet(path):
            for batch in frame.collect_batches(chunk_size=_BATCH_ROWS):
                rows = pl.int_range(row, row := row + len(batch), eager=True)
                yield trimmed(rows, [_texts(column) for column in batch], keeps_columns=True)

    with _as_parquet(path):
        if frame.select(pl.len()).collect().item() > _BATCH_ROWS:
            sheet = frame_sheet(origin, name_of(path), frame.head(FIRST_ROWS))
            if len(sheet.first) == FIRST_ROWS and sheet.width == len(frame.collect_schema()):
                return replace(sheet, stream=batches)
        return frame_sheet(origin, name_of(path), frame)


@contextmanager
def _as_parquet(path: Path) -> Iterator[None]:
    try:
        yield
    except (pl.exceptions.PolarsError, pl.exceptions.PanicException, OSError) as error:
        raise HoptrailError(f"{path}: cannot be read as Parquet ({str(error).splitlines()[0]}).") from None
