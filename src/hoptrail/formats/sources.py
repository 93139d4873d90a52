"""Whatever the user points at, handed to the reader that it needs."""

import logging
import re
from collections.abc import Iterable, Iterator, Mapping
from os import PathLike
from pathlib import Path
from typing import Any

from hoptrail.errors import HoptrailError
from hoptrail.formats.atomic import atomic_rows, read_atomic
from hoptrail.formats.conceptnet import (
    assertion_rows,
    is_assertions_file,
    read_assertions,
    read_assertions_file,
)
from hoptrail.formats.files import is_binary_table, read_sheets
from hoptrail.formats.frames import frame_sheet, is_frame, records_sheet
from hoptrail.formats.mapping import NO_KEY, WHOLE_TABLE, Options, Plan
from hoptrail.formats.mooccube import is_mooccube, read_mooccube
from hoptrail.formats.neo4j import read_neo4j, under_neo4j_header
from hoptrail.formats.nouns import plain_noun
from hoptrail.formats.property_graph import is_networkx, read_networkx
from hoptrail.formats.sheet import PYTHON, Origin, Sheet, column_name
from hoptrail.formats.statements import Statements
from hoptrail.formats.tables.planning import plan_tables
from hoptrail.formats.tables.rows import RowReader
from hoptrail.formats.tables.table import FindIds
from hoptrail.formats.text import TextFile, suffix_of
from hoptrail.formats.triples import is_ordinary, read_triples, under_fact_header

log = logging.getLogger(__name__)

_RDF = (".nt", ".nq", ".ttl", ".trig", ".n3", ".rdf", ".owl", ".xml", ".jsonld")
_JSON_LD = re.compile(r'"@(context|graph|id)"\s*:')
_UNNAMED_TABLE = "table"


def read_sources(
    given: object, options: Options, saved: Iterable[Plan] = (), find: FindIds | None = None
) -> tuple[Statements, list[Plan]]:
    """What the sources state, and the plans of all tables, those in `saved` among them."""
    into, saved = Statements(), list(saved)
    sheets = [sheet for source in listed_sources(given) for sheet in _read(source, options, into)]
    skipped = {
        column_name(name) for name, chosen in options.tables.items() if chosen.get("skip") == WHOLE_TABLE
    }
    sheets = [sheet for sheet in sheets if column_name(sheet.name) not in skipped]
    nouns = {*(sheet.name for sheet in sheets), *(plan.table for plan in saved)}
    ordinary = []
    for sheet in sheets:
        others = {plain_noun(name) for name in nouns - {sheet.name}} - {""}
        if not (sheet.header or len(sheet.first)):
            continue
        if headed := under_neo4j_header(sheet):
            read_neo4j(headed, into)
        elif _is_chosen_as_table(sheet, options, saved):
            ordinary.append(sheet)
        elif not options.columns and (rows := assertion_rows(sheet)) is not None:
            read_assertions(sheet.origin, rows, options.language, into)
        elif not options.columns and (rows := atomic_rows(sheet)) is not None:
            read_atomic(sheet, rows, into)
        elif found := under_fact_header(sheet, options.columns):
            read_triples(*found, into)
        elif sheet.width < 2 and sheet.origin.part and len(sheets) > 1:
            log.warning(
                "%s has one column, so it is not read; name it in --key if it lists things.", sheet.origin
            )
        elif options.columns and len(sheets) == 1:
            raise HoptrailError(f"{sheet.origin}: its header lacks one of {', '.join(options.columns)}.")
        elif is_ordinary(sheet, others):
            ordinary.append(sheet)
        else:
            read_triples(sheet, None, into)
    if not sheets:
        return into, saved
    tables = plan_tables(ordinary, options, saved, find)
    reader = RowReader(tables, find, into)
    for table in tables:
        if table.sheet:
            reader.read(table, table.sheet)
    plans = {table.plan.table: table.plan for table in reversed(tables)}
    return into, sorted(plans.values(), key=lambda plan: plan.table)


def _is_chosen_as_table(sheet: Sheet, options: Options, saved: list[Plan]) -> bool:
    """Whether the options, or the KB's earlier tables, speak of this sheet or of its columns."""
    if sheet.origin == PYTHON and not sheet.header:
        return False
    name = column_name(sheet.name)
    is_named = name in map(column_name, options.tables) or any(
        column_name(key).startswith(f"{name}.") for key in options.keys
    )
    opening = [sheet.header] if sheet.header else sheet.opening()
    place = max(range(len(opening)), key=lambda n: sum(map(bool, opening[n][1:])))
    header = set(map(column_name, opening[place])) - {""}
    # `name` may as well be the relation in the first row of a file of facts.
    may_be_facts = not sheet.header and sheet.width == 3
    is_relation = may_be_facts and (options.are_saved or len(opening) == 1 or sheet.recurs(place, 1))
    headings = opening[place][:: 2 if is_relation else 1]
    has_key = not set(map(column_name, options.keys)).isdisjoint(map(column_name, headings))
    has_saved_header = any(
        header <= set(map(column_name, plan.columns))
        and (len(header) > 1 or header == {column_name(plan.key)})
        for plan in saved
    )
    is_keyless = options.keys == [NO_KEY] and not options.are_saved
    return is_named or has_key or has_saved_header or is_keyless or options.table is not None


def listed_sources(given: Any) -> list[Any]:
    """Paths, frames, graphs and lists of records, each an item."""
    if given is None or _is_source(given):
        return [] if given is None else [given]
    if isinstance(given, Mapping):
        are_tables = all(is_frame(each) or isinstance(each, list) for each in given.values())
        return list(map(_Named, given.items())) if are_tables else [[given]]
    if not isinstance(given, Iterable) or isinstance(given, bytes):
        raise HoptrailError(f"Expected files, a data frame, a graph or triples, not {type(given).__name__}.")
    items = list(given)
    is_triple = isinstance(given, tuple) and len(items) in (3, 4) and isinstance(items[1], str)
    if is_triple and not re.search(r"\.[a-z0-9]{2,7}$", items[1]):  # a relation, where it could be a file
        return [[given]]
    records = [item for item in items if not _is_source(item)]
    return [item for item in items if _is_source(item)] + [records] * bool(records)


class _Named(tuple[str, Any]):
    """A table's name, and its frame or records."""


def _is_source(given: object) -> bool:
    return isinstance(given, str | PathLike | _Named) or is_frame(given) or is_networkx(given)


def _read(source: Any, options: Options, into: Statements) -> Iterator[Sheet]:
    """Yields the tables; anything else goes straight `into`."""
    name, source = source if isinstance(source, _Named) else ("", source)
    origin = Origin(PYTHON.path, name)
    if is_networkx(source):
        read_networkx(source, into)
    elif is_frame(source):
        yield frame_sheet(origin, name or _UNNAMED_TABLE, source)
    elif isinstance(source, list):
        yield records_sheet(origin, name or _UNNAMED_TABLE, enumerate(source, 1))
    elif (path := Path(source)).is_dir():
        if not is_mooccube(path):
            raise HoptrailError(
                f"{path} is a folder without MOOCCube's entities/ and relations/; name its files."
            )
        read_mooccube(path, into)
    elif is_assertions_file(path):
        read_assertions_file(path, options.language, into)
    else:
        yield from _read_file(path, into)


def _read_file(path: Path, into: Statements) -> list[Sheet]:
    file, suffix = None if is_binary_table(path) else TextFile(path), suffix_of(path)
    if file and (suffix == ".graphml" or (suffix == ".xml" and "<graphml" in file.opening(5000))):
        from hoptrail.formats.graphml import read_graphml

        read_graphml(path, file.text(), into)
    elif file and (suffix in _RDF or (suffix == ".json" and _JSON_LD.search(file.opening(5000)))):
        from hoptrail.formats.rdf import read_rdf

        read_rdf(path, file.text(), "jsonld" if suffix == ".json" else suffix[1:], into)
    else:
        sheets = read_sheets(path, file)
        if not any(len(sheet.first) for sheet in sheets):
            raise HoptrailError(f"{path}: there are no facts in this file.")
        return sheets
    return []
