"""Text whose cells are set apart by tabs, bars, semicolons or commas."""

import csv
import io
import re
from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import chain, islice, repeat, takewhile
from pathlib import Path

import numpy as np
import polars as pl

from hoptrail.errors import HoptrailError
from hoptrail.formats.sheet import Origin, Sheet, name_of, streamed_sheet, trimmed
from hoptrail.formats.text import TextFile, suffix_of, whole_lines
from hoptrail.parallel import in_pool, in_threads

_SAMPLE_LINES, _SAMPLE_SIZE = 200, 100_000
_MOST_COLUMNS = 2000
_SEPARATOR_HINT = re.compile(r"sep=(.)\n")  # a first line that Excel reads and some tools write
# Text holds no CR, so these can stand for what was in quotes while lines and cells are cut.
_QUOTED_DELIMITER, _QUOTED_NEWLINE = "\rd", "\rn"


def delimited_sheet(path: Path, text: str | TextFile, delimiters: str = "\t|;,") -> Sheet:
    """The rows of a long `TextFile` are read only as they are asked for."""
    opening = text[:_SAMPLE_SIZE] if isinstance(text, str) else text.opening(_SAMPLE_SIZE)
    hint = _SEPARATOR_HINT.match(opening)
    delimiter = hint[1] if hint else _delimiter(path, opening, delimiters)

    def batches(in_parallel: bool) -> Iterator[pl.DataFrame]:
        blocks = iter([text.encode()] if isinstance(text, str) else text)
        if hint:
            blocks = chain([next(blocks)[len(hint[0].encode()) - 1 :]], blocks)
        blocks = _unquoted_csv(path, blocks, delimiter) if delimiter in ",;" else _unquoted(blocks, delimiter)
        cut, numbered = partial(_cells, path, delimiter), _numbered(whole_lines(blocks))
        return in_threads(cut, _read_ahead(numbered)) if in_parallel else map(cut, numbered)

    return streamed_sheet(
        Origin(path, is_typed=False, has_semicolons=delimiter == ";"), name_of(path), batches
    )


def _read_ahead(blocks: Iterator[tuple[int, bytes]]) -> Iterator[tuple[int, bytes]]:
    """The same, read on another thread."""
    return takewhile(all, in_pool(ThreadPoolExecutor(1), partial(next, blocks), repeat((0, b""))))


def _numbered(blocks: Iterable[bytes]) -> Iterator[tuple[int, bytes]]:
    """Each with the number of its first line."""
    row = 1
    for block in blocks:
        yield row, block
        row += int(np.count_nonzero(np.frombuffer(block, np.uint8) == ord("\n")))
        row += block.count(_QUOTED_NEWLINE.encode()) if b"\r" in block else 0


def _cells(path: Path, delimiter: str, numbered: tuple[int, bytes]) -> pl.DataFrame:
    (first_row, block), edge = numbered, delimiter.encode()
    if len(edge) > 1:  # polars takes one byte
        block, edge = block.replace(edge, b"\0"), b"\0"

    def columns(width: int, is_widest: bool) -> pl.DataFrame:
        # Under a header, polars takes no line for the measure of the rest, nor for a sign of compression.
        header = edge.join(chr(ord("一") + n).encode() for n in range(width))
        return pl.read_csv(
            header + b"\n" + block,
            separator=edge.decode(),
            quote_char=None,
            infer_schema=False,
            truncate_ragged_lines=is_widest,
        )

    is_quoted = b"\r" in block
    try:
        cells = columns(min(block.count(edge, 0, block.find(b"\n")) + 1, _MOST_COLUMNS), False)
    except pl.exceptions.ComputeError:  # a line is longer than the first
        lines = block.split(b"\n")
        widths = [line.rstrip(edge).count(edge) + 1 for line in lines]
        if (widest := max(widths)) > _MOST_COLUMNS:
            place = widths.index(widest)
            row = first_row + place + b"".join(lines[:place]).count(_QUOTED_NEWLINE.encode())
            raise HoptrailError.at(
                path, row, f"a table may have {_MOST_COLUMNS:,} columns at most."
            ) from None
        cells = columns(widest, True)
    rows = pl.int_range(first_row, first_row + len(cells), dtype=pl.Int32, eager=True)
    if is_quoted:
        breaks = cells.select(pl.all().str.count_matches(_QUOTED_NEWLINE, literal=True)).sum_horizontal()
        rows += breaks.cum_sum().shift(1, fill_value=0)
        marks = [_QUOTED_DELIMITER, _QUOTED_NEWLINE]
        cells = cells.select(pl.all().str.replace_many(marks, [delimiter, "\n"]))
    return trimmed(rows, cells.get_columns())


def _delimiter(path: Path, text: str, delimiters: str) -> str:
    """Names often hold commas and never tabs, so a rarer delimiter wins if it cuts the rows as evenly."""
    sample = [line for line in islice(io.StringIO(text), _SAMPLE_LINES) if line.strip()]

    def evenness(delimiter: str) -> tuple[int, bool]:
        widths = [
            len(next(csv.reader([line], delimiter=delimiter, skipinitialspace=True))) for line in sample
        ]
        return max(((widths.count(width), width > 2) for width in set(widths) - {1}), default=(0, False))

    fits = {delimiter: evenness(delimiter) for delimiter in delimiters}
    best = max(fits, key=fits.__getitem__)
    if not fits[best][0]:
        return "," if suffix_of(path) == ".csv" else "\t"
    return "\t" if 2 * sum("\t" in line for line in sample) >= fits[best][0] else best


def _hidden(cell: str, delimiter: str) -> str:
    return cell.replace(delimiter, _QUOTED_DELIMITER).replace("\n", _QUOTED_NEWLINE)


def _unquoted_csv(path: Path, blocks: Iterator[bytes], delimiter: str) -> Iterator[bytes]:
    csv.field_size_limit(2**31 - 1)
    spaces_after_quote = rf'(?<!")" +(?=[{delimiter}\n])(?![^"\n]*"[{delimiter}\n])'
    waiting: deque[str] = deque()

    def take(block: bytes) -> bool:
        text = block.decode()
        waiting.extend(io.StringIO(re.sub(spaces_after_quote, '"', text) if '" ' in text else text))
        return bool(waiting)

    def lines() -> Iterator[str]:
        while waiting or any(map(take, blocks)):  # a quoted cell may run on into the next block
            yield waiting.popleft()

    reader, others = csv.reader(lines(), delimiter=delimiter, skipinitialspace=True, strict=True), 0
    for block in blocks:
        if b'"' not in block:
            others += int(np.count_nonzero(np.frombuffer(block, np.uint8) == ord("\n")))
            yield block
            continue
        take(block)
        done = []
        while waiting:
            if '"' not in waiting[0]:
                done.append(waiting.popleft())
                others += 1
                continue
            row = others + reader.line_num + 1
            try:
                cells = next(reader)
            except csv.Error as error:
                raise HoptrailError.at(
                    path, row, f"a quoted cell is not closed properly ({error})."
                ) from None
            line = delimiter.join(cells)
            if line.count(delimiter) >= len(cells) or "\n" in line:
                line = delimiter.join(_hidden(cell, delimiter) for cell in cells)
            done.append(line + "\n")
        yield "".join(done).encode()


def _unquoted(blocks: Iterator[bytes], delimiter: str) -> Iterator[bytes]:
    """Quotes count only around a whole cell, as in `"Weird Al" Yankovic` they do not."""
    edge, begun = re.escape(delimiter), ""
    opens, lines = rf'"(?<![^{edge}\n]")', rf'(?:[^"{edge}]|"")*+'
    closed = rf'((?:[^"\n]|"")*+|{lines})"(?![^{edge}\n])'

    def inside(match: re.Match[str]) -> str:
        nonlocal begun
        if match[1] is None:  # the next block may close it
            begun = match[0]
        return _hidden((match[1] or "").replace('""', '"'), delimiter)

    for block in blocks:
        if begun or b'"' in block:
            text, begun = begun + block.decode(), ""
            block = re.sub(rf"{opens}(?:{closed}|{lines}\Z)", inside, text).encode()
        yield block
    yield re.sub(opens + closed, inside, begun).encode()
