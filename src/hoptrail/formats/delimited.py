"""Text whose cells are set apart by tabs, bars, semicolons or commas."""

import csv
import io
import re
from itertools import islice
from pathlib import Path

import polars as pl

from hoptrail.errors import HoptrailError
from hoptrail.formats.sheet import Origin, Sheet, grid, name_of
from hoptrail.formats.text import suffix_of

_SAMPLE_LINES = 200
_MOST_COLUMNS = 2000
_SEPARATOR_HINT = re.compile(r"sep=(.)\n")  # a first line that Excel reads and some tools write
# Text holds no NUL, so these can stand for what was in quotes while lines and cells are cut.
_QUOTED_DELIMITER, _QUOTED_NEWLINE = "\0d", "\0n"


def delimited_sheet(path: Path, text: str, delimiters: str = "\t|;,") -> Sheet:
    if hint := _SEPARATOR_HINT.match(text):
        text, delimiter = text[hint.end() - 1 :], hint[1]
    else:
        delimiter = _delimiter(path, text, delimiters)
    if '"' in text:
        text = _unquoted_csv(path, text, delimiter) if delimiter in ",;" else _unquoted(text, delimiter)
    lines = pl.Series([text]).str.split("\n").explode()
    rows = pl.int_range(1, len(lines) + 1, eager=True)
    is_quoted = "\0" in text
    if is_quoted:
        rows += lines.str.count_matches(_QUOTED_NEWLINE, literal=True).cum_sum().shift(1, fill_value=0)
    lines = lines.str.strip_chars_end(delimiter)
    widths = lines.str.count_matches(delimiter, literal=True) + 1
    widest = widths.arg_max() or 0
    if widths[widest] > _MOST_COLUMNS:
        raise HoptrailError.at(path, rows[widest], f"a table may have {_MOST_COLUMNS:,} columns at most.")
    columns = lines.str.splitn(delimiter, widths[widest]).struct.unnest().get_columns()
    if is_quoted:
        marks = [_QUOTED_DELIMITER, _QUOTED_NEWLINE]
        columns = [column.str.replace_many(marks, [delimiter, "\n"]) for column in columns]
    origin = Origin(path, is_typed=False, has_semicolons=delimiter == ";")
    return Sheet(origin, name_of(path), grid(rows, columns))


def _delimiter(path: Path, text: str, delimiters: str) -> str:
    """Names often hold commas and never tabs, so a rarer delimiter wins if it cuts the rows as evenly."""
    sample = [line for line in islice(io.StringIO(text[:100_000]), _SAMPLE_LINES) if line.strip()]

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


def _unquoted_csv(path: Path, text: str, delimiter: str) -> str:
    csv.field_size_limit(2**31 - 1)
    spaces_after_quote = rf'(?<!")" +(?=[{delimiter}\n])(?![^"\n]*"[{delimiter}\n])'
    source = io.StringIO(re.sub(spaces_after_quote, '"', text) if '" ' in text else text)
    reader = csv.reader(source, delimiter=delimiter, skipinitialspace=True, strict=True)
    lines, read = io.StringIO(), 0
    try:
        for cells in reader:
            line = delimiter.join(cells)
            if line.count(delimiter) >= len(cells) or "\n" in line:
                line = delimiter.join(_hidden(cell, delimiter) for cell in cells)
            lines.write(line + "\n")
            read = reader.line_num
    except csv.Error as error:
        raise HoptrailError.at(path, read + 1, f"a quoted cell is not closed properly ({error}).") from None
    return lines.getvalue()


def _unquoted(text: str, delimiter: str) -> str:
    """Quotes count only around a whole cell, as in `"Weird Al" Yankovic` they do not."""
    edge = re.escape(delimiter)
    cell = rf'"(?<![^{edge}\n]")((?:[^"\n]|"")*+|(?:[^"{edge}]|"")*+)"(?![^{edge}\n])'
    return re.sub(cell, lambda match: _hidden(match[1].replace('""', '"'), delimiter), text)
