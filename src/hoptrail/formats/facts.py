"""Facts from TSV, CSV, `|`-separated and JSON Lines files."""

import math
from collections.abc import Iterator, Sequence
from pathlib import Path

import polars as pl

from hoptrail.errors import HoptrailError
from hoptrail.formats.table import Row, split_header, table_rows
from hoptrail.formats.text import is_json_lines, json_records, json_text, read_text
from hoptrail.parallel import chunks

FACT_COLUMNS = pl.Schema(
    {"head": pl.String, "relation": pl.String, "tail": pl.String, "weight": pl.Float32, "row": pl.Int32}
)

_PARTS = ("head", "relation", "tail")
_HEADINGS = tuple(
    names.split()
    for names in (
        "head subject source from start src entity entity1 node1 s h 头实体 主语 实体 实体1",
        "relation predicate relationship property attribute rel edge type label p r 关系 谓语 属性",
        "tail object target to end dst value entity2 node2 o t 尾实体 宾语 值 属性值 实体2",
    )
)
_WEIGHT = "weight"
_CHUNK = 200_000

Fact = tuple[str, str, str, float, int]


def read_facts(paths: Sequence[Path]) -> pl.DataFrame:
    """`FACT_COLUMNS`, and `file`: each fact's place in `paths`."""
    return pl.concat(
        _read_file(path).with_columns(file=pl.lit(index, pl.Int32)) for index, path in enumerate(paths)
    )


def _read_file(path: Path) -> pl.DataFrame:
    text = read_text(path)
    rows = _json_rows(path, text) if is_json_lines(path, text) else _delimited_rows(path, text)
    facts = (_fact(path, number, cells) for number, cells in rows)
    frames = [pl.DataFrame(chunk, FACT_COLUMNS, orient="row") for chunk in chunks(facts, _CHUNK)]
    if not frames:
        raise HoptrailError(f"{path}: there are no facts in this file.")
    return pl.concat(frames)


def _fact(path: Path, number: int, cells: list[str]) -> Fact:
    if len(cells) not in (3, 4):
        found = f"{len(cells)} column{'s' * (len(cells) > 1)}"
        raise HoptrailError.at(path, number, f"expected head, relation and tail, but found {found}.")
    head, relation, tail = cells[:3]
    if not (head and relation and tail):
        raise HoptrailError.at(path, number, f"the {_PARTS[cells.index('')]} is empty.")
    return head, relation, tail, _weight(path, number, cells[3]) if len(cells) > 3 else 1.0, number


def _weight(path: Path, number: int, cell: str) -> float:
    try:
        weight = float(cell or 1)
    except ValueError:
        weight = math.nan
    if not 0 <= weight < 1e30:
        problem = f"the fourth column is a weight, a number of 0 or more, but here it is {cell!r}."
        raise HoptrailError.at(path, number, problem)
    return weight


def _columns(names: list[str]) -> list[int] | None:
    """Where head, relation, tail and any weight stand, if `names` is a header."""
    places = [next((names.index(name) for name in usual if name in names), -1) for usual in _HEADINGS]
    if -1 in places:
        return None
    return [*places, names.index(_WEIGHT)] if _WEIGHT in names else places


def _delimited_rows(path: Path, text: str) -> Iterator[Row]:
    has_header, rows = split_header(path, table_rows(path, text, columns=3), _columns)
    return rows if has_header else _rows_alike(path, rows)


def _rows_alike(path: Path, rows: Iterator[Row]) -> Iterator[Row]:
    """With no header, a stray fourth cell is more likely the rest of a tail ("1,200") than a weight."""
    width = 0
    for number, cells in rows:
        if len(cells) > 2 and len(cells) != (width := width or len(cells)):
            problem = (
                f"found {len(cells)} columns where the rows above have {width}; is a cell missing its quotes?"
            )
            raise HoptrailError.at(path, number, problem)
        yield number, cells


def _json_rows(path: Path, text: str) -> Iterator[Row]:
    for number, record in json_records(path, text):
        values = record
        if isinstance(record, dict) and (columns := _columns(list(record))):
            fields = list(record.values())
            values = [fields[column] for column in columns]
        if not isinstance(values, list):
            raise HoptrailError.at(path, number, 'expected an object with "head", "relation" and "tail".')
        if any(isinstance(value, list | dict) for value in values):
            raise HoptrailError.at(
                path, number, "expected one fact a line, with text or a number in each field."
            )
        yield number, [json_text(value) or "" for value in values]
