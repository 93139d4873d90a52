"""Neo4j's CSV files of nodes and of relationships, with the headers of its importer or of APOC's export."""

import logging
import re
from typing import NamedTuple

import polars as pl

from hoptrail.formats.nouns import NAME_HEADINGS, plain_noun
from hoptrail.formats.property_graph import TYPE
from hoptrail.formats.sheet import Sheet
from hoptrail.formats.statements import Form, Statements
from hoptrail.formats.tables.splitting import split_cells

log = logging.getLogger(__name__)

_FIELD = re.compile(r"(.*?)(?::([A-Za-z_]+)(\[\])?(?:\((.*)\))?(?:\{.*\})?)?", re.DOTALL)
_APOC = {"_id": ":ID", "_labels": ":LABEL", "_start": ":START_ID", "_end": ":END_ID", "_type": ":TYPE"}
_ROLES = ("ID", "LABEL", "START_ID", "END_ID", "TYPE", "IGNORE")


class _Column(NamedTuple):
    cells: str
    name: str
    type: str
    is_array: bool
    space: str


def _columns(header: list[str]) -> list[_Column]:
    header = [_APOC.get(each, each) for each in header] if {"_labels", "_start"} & set(header) else header
    fields = (match.groups("") for each in header if (match := _FIELD.fullmatch(each)))
    return [
        _Column(str(n), name, kind.upper(), bool(array), space)
        for n, (name, kind, array, space) in enumerate(fields)
    ]


def under_neo4j_header(sheet: Sheet) -> Sheet | None:
    for place, header in enumerate([sheet.header] if sheet.header else sheet.opening()):
        if any(re.search(r":(START_)?ID\b|^_(labels|start)$", cell) for cell in header):
            types = {column.type for column in _columns(header)}
            if "ID" in types or {"START_ID", "END_ID"} <= types:
                return sheet if sheet.header else sheet.under(place)
        if len(header) > 1 and all(header):
            break
    return None


def read_neo4j(sheet: Sheet, into: Statements) -> None:
    columns = _columns(sheet.header or [])
    roles = {column.type: column for column in columns if column.type in _ROLES}
    properties = [column for column in columns if column.type not in _ROLES and column.name]
    is_node = pl.col(roles["ID"].cells).is_not_null() if "ID" in roles else pl.lit(False)
    nodes, edges = sheet.cells.filter(is_node), sheet.cells.filter(~is_node)
    if len(nodes):
        _read_nodes(
            sheet, nodes, roles["ID"], [each for each in columns if each.type == "LABEL"], properties, into
        )
    if len(edges):
        _read_edges(sheet, edges, roles, properties, into)
    into.descriptions.append(f"{sheet.origin}: Neo4j, {len(nodes):,} nodes and {len(edges):,} relationships")


def _ids(rows: pl.DataFrame, column: _Column) -> pl.Series:
    return f"{column.space}/" + rows[column.cells] if column.space else rows[column.cells]


def _read_nodes(
    sheet: Sheet,
    rows: pl.DataFrame,
    key: _Column,
    labels: list[_Column],
    properties: list[_Column],
    into: Statements,
) -> None:
    ids = _ids(rows, key)
    into.fallback_names |= dict(zip(ids, rows[key.cells], strict=True))
    naming = [each for heading in NAME_HEADINGS for each in properties if each.name.lower() == heading]
    names = pl.repeat(None, len(rows), dtype=pl.String, eager=True)
    for column in [*naming, *labels, *(each for each in properties if each not in naming)]:
        cells = rows[column.cells]
        if column in naming:  # a person's title is a property, and a film's its name
            names, cells = names.fill_null(cells), cells.set(names.is_null(), None)
        is_label = column in labels
        values = split_cells(cells, ";:" if is_label else ";" * column.is_array)
        facts = pl.DataFrame({"head": ids, "tail": values, "row": rows["row"]}).explode("tail").drop_nulls()
        facts = facts.with_columns(relation=pl.lit(TYPE if is_label else column.name))
        into.add(sheet.origin, facts, Form.ID if is_label else Form.VALUE)
        if is_label:
            into.add_types(
                facts["head"],
                facts["tail"].replace({each: plain_noun(each) for each in facts["tail"].unique()}),
            )
    for identifier, name in zip(ids, names, strict=True):
        into.name(identifier, [name])


def _read_edges(
    sheet: Sheet, rows: pl.DataFrame, roles: dict[str, _Column], properties: list[_Column], into: Statements
) -> None:
    if not {"START_ID", "END_ID"} <= set(roles):
        raise sheet.origin.error(rows["row"][0], "this node has no id.")
    weights = [each for each in properties if each.name == "weight"]
    facts = rows.select(
        "row",
        head=_ids(rows, roles["START_ID"]),
        relation=pl.col(roles["TYPE"].cells) if "TYPE" in roles else pl.lit(sheet.name),
        tail=_ids(rows, roles["END_ID"]),
    )
    if len(lacking := facts.filter(pl.any_horizontal(pl.all().is_null()))):
        raise sheet.origin.error(lacking["row"][0], "this relationship lacks its start, its end or its type.")
    if weights:
        weight = rows[weights[0].cells].cast(pl.Float32, strict=False)
        if weight.count() == rows[weights[0].cells].count() and weight.is_between(0, 1e30).all():
            facts, properties = (
                facts.with_columns(weight=weight),
                [each for each in properties if each not in weights],
            )
    if unread := [each.name for each in properties if rows[each.cells].count()]:
        log.warning(
            "%s: these properties of relationships are not read: %s.", sheet.origin, ", ".join(unread)
        )
    into.add(sheet.origin, facts, Form.ID)
