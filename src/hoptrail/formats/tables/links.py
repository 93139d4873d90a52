"""Columns whose cells refer to the rows of a table."""

import logging

import polars as pl

from hoptrail.errors import HoptrailError
from hoptrail.formats.nouns import heading_words, is_key_heading, names_a_quantity, singular, subject_of
from hoptrail.formats.tables.splitting import SEPARATORS, split_cells
from hoptrail.formats.tables.table import (
    Table,
    are_numeric,
    as_keys,
    find_table,
    is_unique,
    qualified,
    share_among,
)

log = logging.getLogger(__name__)

_WITHIN_A_TABLE = {
    "manager",
    "mgr",
    "supervisor",
    "boss",
    "reports to",
    "report to",
    "parent",
    "上级",
    "直属上级",
}


def declared_link(table: Table, column: str, target: str, tables: list[Table]) -> tuple[str, str]:
    found, target_column = (
        (find_table(tables, target), "") if find_table(tables, target) else qualified(tables, target)
    )
    if found is None:
        names = ", ".join(dict.fromkeys(each.plan.table for each in tables))
        raise HoptrailError(f"{table.plan.table}.{column} links to {target!r}, but the tables are {names}.")
    if not found.plan.key:
        raise HoptrailError(f"{table.plan.table}.{column} links to {found.plan.table}, which has no key.")
    return found.plan.table, found.column(target_column) if target_column else _best_column(
        table, column, found
    )[1]


def evident_link(table: Table, column: str, tables: list[Table]) -> tuple[str, str] | None:
    """A link that a database declares, or that follows from the column's name."""
    if table.sheet and (declared := table.sheet.foreign_keys.get(column)):
        try:
            return declared_link(table, column, declared, tables)
        except HoptrailError as error:
            log.warning("A foreign key is not followed: %s", error)
            return None
    cells = _parts(table, column)
    keyed = [each for each in tables if each.plan.key]
    fits = [
        (*_best_column(table, column, each), each.plan.table)
        for each in keyed
        if _is_named(table, column, each)
    ]
    is_sure = is_key_heading(column) and len(fits) == 1 and subject_of(column) not in _WITHIN_A_TABLE
    if fits and (best := max(fits, key=lambda fit: fit[0]))[0] >= (0 if is_sure else 0.5):
        return best[2], best[1]
    holders = {
        each.plan.kind: each
        for each in keyed
        if each.plan.is_scoped and share_among(cells, each.keys()) > 0.9
    }
    if holders and not names_a_quantity(column):
        holder = next(iter(holders.values()))
        if len(holders) == 1 and not (are_numeric(holder.keys()) or is_key_heading(holder.plan.key)):
            return holder.plan.table, holder.plan.key  # names join, as they do where no key collides
        note = "The cells of %s.%s are keys of %s too. If they refer to its rows, give --link %r."
        example = f"{table.plan.table}.{column}={holder.plan.table}"
        log.warning(note, table.plan.table, column, " and ".join(holders), example)
    return None


def _is_named(table: Table, column: str, target: Table) -> bool:
    subject, last_word = subject_of(column), heading_words(column).rpartition(" ")[2]
    if (
        singular(last_word) != last_word
        and not is_key_heading(column)
        and _are_plain_numbers(table.cells(column))
    ):
        return False  # `rooms` says how many
    nouns = {target.noun, subject_of(target.plan.key), subject_of(target.plan.table)} - {""}
    is_qualified = any(subject != noun and subject.endswith(" " * noun.isascii() + noun) for noun in nouns)
    if target.plan.kind == table.plan.kind:
        return is_qualified or subject in _WITHIN_A_TABLE
    return is_qualified or subject in nouns


def _are_plain_numbers(cells: pl.Series) -> bool:
    return bool(cells.str.contains("^[0-9]+$").all())


def _parts(table: Table, column: str) -> pl.Series:
    return as_keys(split_cells(table.cells(column), SEPARATORS).explode())


def _best_column(table: Table, column: str, target: Table) -> tuple[float, str]:
    """The share of the cells that are found in the target, and the column where most are."""
    plan, parts = target.plan, _parts(table, column)
    names = plan.name if len(plan.name) == 1 else []
    if target.sheet is None:
        return 1.0, names[0] if names and not (is_key_heading(column) or are_numeric(parts)) else plan.key
    ids = [each for each in plan.columns if is_key_heading(each) and subject_of(each) in ("", target.noun)]
    candidates = [plan.key, *names, *(each for each in ids if is_unique(target.cells(each)))]
    fits = [
        (max(share_among(cells, target.keys(each)) for cells in (parts, table.keys(column))), each)
        for each in candidates
    ]
    return max(fits, key=lambda fit: fit[0])
