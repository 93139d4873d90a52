"""ConceptNet 5's assertions: a URI, a relation, two concepts and a JSON object in each row."""

import logging
import re
from collections.abc import Iterable, Iterator
from itertools import pairwise
from pathlib import Path

import polars as pl

from hoptrail.errors import HoptrailError
from hoptrail.formats.large_text import opened_bytes
from hoptrail.formats.sheet import Origin, Sheet
from hoptrail.formats.statements import Form, Statements
from hoptrail.progress import track

log = logging.getLogger(__name__)

_FIELDS = ("relation", "head", "tail", "details")
_OFFICIAL_LINE = re.compile(rb"(\xef\xbb\xbf)?/a/\[[^\t]+\t/r/[^\t]+\t/c/[^\t]+\t[^\t]+\t[^\t]+")
_WEIGHT = r'[{,]\s*"+weight"+\s*:\s*([^,}]*)'  # a spreadsheet doubles the quotes
_BLOCK_BYTES, _LONGEST_LINE = 1 << 24, 1 << 20
_MUTUAL = ("DistinctFrom", "EtymologicallyRelatedTo", "LocatedNear")
"""Those that ConceptNet calls symmetric, and whose names do not tell."""


def is_assertions_file(path: Path) -> bool:
    """Whether it is laid out as published, and so can be streamed."""
    if not path.is_file():  # a pipe can be read only once
        return False
    with opened_bytes(path) as file:
        return bool(_OFFICIAL_LINE.fullmatch(file.readline(_LONGEST_LINE)))


def read_assertions_file(path: Path, language: str, into: Statements) -> None:
    _read(Origin(path), track(_blocks(path, language), f"Reading {path.name}"), language, into)


def assertion_rows(sheet: Sheet) -> pl.DataFrame | None:
    """For a copy that was saved in another way, perhaps with a header and a column of row numbers."""
    for place, cells in enumerate(sheet.opening()):
        for uri, (cell, after) in enumerate(pairwise(cells[:-3])):
            if (cell[:4] + after[:3]).lower() == "/a/[/r/":
                columns = {field: str(uri + step) for step, field in enumerate(_FIELDS, 1)}
                return sheet.cells.slice(place).select("row", **columns)
    return None


def read_assertions(origin: Origin, rows: pl.DataFrame, language: str, into: Statements) -> None:
    _read(origin, [rows], language, into)


def _blocks(path: Path, language: str) -> Iterator[pl.DataFrame]:
    """Nine lines in ten are of other languages, and are not even split."""
    line, first = pl.col("line"), 1
    is_foreign = line.str.ends_with("}") & line.str.starts_with("/a/[")
    is_foreign &= ~line.str.contains(f"/c/{language}/", literal=True)
    with opened_bytes(path) as file:
        while block := file.read(_BLOCK_BYTES) + file.readline(_LONGEST_LINE):
            try:
                lines = pl.read_lines(block, name="line", row_index_name="row", row_index_offset=first)
            except pl.exceptions.ComputeError as error:
                raise UnicodeError from error
            first += len(lines)
            lines = lines.filter(~is_foreign).filter(line.str.contains(r"\S"))
            cells = line.str.splitn("\t", 5).struct.rename_fields(["uri", *_FIELDS]).struct.unnest()
            yield lines.select("row", cells).select("row", pl.col(_FIELDS).str.strip_chars())


def _read(origin: Origin, blocks: Iterable[pl.DataFrame], language: str, into: Statements) -> None:
    count = 0
    for rows in blocks:
        if len(facts := _facts(origin, rows, language)):
            into.add(origin, facts, Form.ID)
            count += len(facts)
    if not count:
        raise HoptrailError(
            f'{origin}: no assertion joins two concepts of the language "{language}"; '
            "--language takes ConceptNet's codes, such as en, zh and fr."
        )
    into.mutual.update(_MUTUAL)
    description = f'{origin}: {count:,} ConceptNet assertions within the language "{language}"'
    into.descriptions.append(description)
    log.info("%s; --language picks another.", description)


def _facts(origin: Origin, rows: pl.DataFrame, language: str) -> pl.DataFrame:
    is_whole = pl.col("relation").str.starts_with("/r/") & pl.col("details").str.contains(r'\}"?$')
    if len(odd := rows.filter(~(is_whole & pl.col("head").str.starts_with("/")).fill_null(False))):
        problem = "expected a ConceptNet assertion: a URI, a relation, two concepts and a JSON object."
        raise origin.error(odd["row"][0], problem)
    ends, prefix = pl.col("head", "tail"), f"/c/{language}/"
    facts = rows.filter(pl.all_horizontal(ends.str.starts_with(prefix))).select(
        "row",
        # /c/en/bank/n/wn/group is "bank": a question does not say which sense it means.
        ends.str.strip_prefix(prefix).str.splitn("/", 2).struct[0].str.normalize("NFC").name.keep(),
        pl.col("relation").str.strip_prefix("/r/"),
        written=pl.col("details").str.extract(_WEIGHT).str.strip_chars(),
    )
    facts = facts.with_columns(weight=pl.col("written").cast(pl.Float32, strict=False))
    is_good = pl.col("weight").is_between(0, 1e30).fill_null(False) | pl.col("written").is_null()
    if len(odd := facts.filter(~is_good)):
        raise origin.error(odd["row"][0], f"a weight is a number of 0 or more, not {odd['written'][0]!r}.")
    # Two senses of one term would now be a loop.
    facts = facts.filter(pl.col("head") != pl.col("tail"), pl.all_horizontal(ends != ""))
    # New strings, since slices would keep every block of the file in memory.
    return facts.drop("written").with_columns(pl.col("head", "relation", "tail") + "")
