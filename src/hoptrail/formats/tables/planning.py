"""From the user's choices, the KB's saved plans and the data, to a plan for each table."""

import logging
from collections import Counter
from copy import deepcopy
from typing import Any

import polars as pl

from hoptrail.errors import HoptrailError
from hoptrail.formats.mapping import NO_KEY, WHOLE_TABLE, Options, Plan, listed
from hoptrail.formats.nouns import NAME_HEADINGS, heading_words, is_named_for, plain_noun, subject_of
from hoptrail.formats.sheet import Sheet, column_name, name_of
from hoptrail.formats.tables.keys import assign_kinds, check_keys, choose_key, name_columns
from hoptrail.formats.tables.links import declared_link, evident_link
from hoptrail.formats.tables.splitting import evident_separators, single_values
from hoptrail.formats.tables.table import FindIds, Table, find_table, headed, qualified

log = logging.getLogger(__name__)


def plan_tables(
    sheets: list[Sheet], options: Options, saved: list[Plan], find: FindIds | None
) -> list[Table]:
    """The tables of `sheets`, then the KB's others."""
    earlier = [Table(plan) for plan in saved]
    uses = Counter(column_name(sheet.name) for sheet in sheets)
    given = [_table(headed(sheet), uses[column_name(sheet.name)] > 1, earlier, options) for sheet in sheets]
    tables = given + earlier
    new = [table for table in given if not table.settled]
    choices = _choices(given, options)
    bare_keys = [key for key in options.keys if not qualified(tables, key)[0]]
    for key in bare_keys:
        if key != NO_KEY and not options.are_saved and not any(table.find_column(key) for table in given):
            raise _no_such_column(key, given)
    for table, chosen in zip(given, choices, strict=True):
        plan = table.plan
        plan.skip = sorted({*plan.skip, *map(table.column, listed(chosen.get("skip")))})
        plan.rename |= {table.column(column): name for column, name in chosen.get("rename", {}).items()}
        plan.split |= {table.column(column): marks for column, marks in chosen.get("split", {}).items()}
        if not table.settled:
            if "key" in chosen:
                plan.key = "" if chosen["key"] in ("", NO_KEY) else table.column(chosen["key"])
            else:
                plan.key = choose_key(table, tables, bare_keys, bool(options.keys or options.tables))
            plan.kind = chosen.get("kind", "")
            plan.name = (
                [*map(table.column, listed(chosen["name"]))]
                if "name" in chosen
                else name_columns(table, plan.key)
            )
        check_keys(table)
    assign_kinds(tables, new)
    for table, chosen in zip(given, choices, strict=True):
        _link(table, chosen.get("links", {}), tables, options.are_saved)
    for table in given:
        _split(table, tables, find)
    for table in new:
        _mark_link_table(table, tables)
    return tables


def _table(sheet: Sheet, is_namesake: bool, earlier: list[Table], options: Options) -> Table:
    path = sheet.origin.path
    name = (
        f"{name_of(path) if sheet.origin.part else path.parent.name} {sheet.name}"
        if is_namesake
        else sheet.name
    )
    table = Table(Plan(name, list(filter(None, sheet.header or ()))), sheet)
    if (like := _read_before(table, earlier, options)) is None:
        return table
    plan = deepcopy(like.plan)
    if plan.key and not table.find_column(plan.key):
        raise HoptrailError(f"{sheet.origin}: rows of {plan.table} need its key column, {plan.key}.")
    plan.columns += [column for column in table.plan.columns if not like.find_column(column)]
    if column_name(name) != column_name(plan.table):
        log.info("%s is read as rows of %s.", sheet.origin, plan.table)
    return Table(plan, sheet, settled=like.plan.columns)


def _read_before(table: Table, earlier: list[Table], options: Options) -> Table | None:
    """The KB's table that these are more rows of."""
    name = table.plan.table
    if options.table and not find_table(earlier, options.table):
        names = ", ".join(each.plan.table for each in earlier) or "none"
        raise HoptrailError(f"This KB has no table {options.table!r}; its tables are {names}.")
    if same := find_table(earlier, options.table or name):
        return same
    if any(qualified([table], key)[0] for key in options.keys) or any(
        find_table([table], each) for each in options.tables
    ):
        return None
    fitting = [each for each in earlier if _has_columns_of(table, each)]
    noun = plain_noun(name)
    named = [each for each in fitting if plain_noun(each.plan.table) and plain_noun(each.plan.table) in noun]
    if len(named) == 1:
        return named[0]
    fitting = [each for each in fitting if _shares_a_property(table, each) or not noun]
    if not fitting:
        return None
    plan = fitting[0].plan
    own_key = f"{name}.{plan.key or NO_KEY}"
    # Suppliers may have the very columns of customers, and supplier 17 must not replace customer 17.
    if len(fitting) > 1 or (noun and plan.is_scoped and not subject_of(plan.key)):
        raise HoptrailError(
            f"{name} has the columns of {' and '.join(each.plan.table for each in fitting)}; give --table "
            f"{plan.table!r} if it holds more such rows, or --key {own_key!r} if it is a new table."
        )
    return fitting[0]


def _has_columns_of(table: Table, other: Table) -> bool:
    shared = [column for column in table.plan.columns if other.find_column(column)]
    if not other.plan.key:
        return len(shared) == len(other.plan.columns)
    return table.find_column(other.plan.key) is not None and 2 * len(shared) > len(table.plan.columns)


def _shares_a_property(table: Table, other: Table) -> bool:
    shared = [column for column in table.plan.columns if other.find_column(column)]
    return any(subject_of(column) and heading_words(column) not in NAME_HEADINGS for column in shared)


def _choices(given: list[Table], options: Options) -> list[dict[str, Any]]:
    """For each table, what the mapping and then the options say of it."""
    choices: dict[int, dict[str, Any]] = {id(table): {} for table in given}
    for name, chosen in options.tables.items():
        if table := find_table(given, name):
            choices[id(table)] = deepcopy(chosen)
        elif not (
            options.are_saved or chosen.get("skip") == WHOLE_TABLE or any(each.settled for each in given)
        ):
            names = ", ".join(each.plan.table for each in given) or "none"
            raise HoptrailError(f"The mapping speaks of [{name}], but the tables are {names}.")
    for table, column in (qualified(given, key) for key in options.keys):
        if table:
            choices[id(table)]["key"] = column
    for source, _, target in (link.partition("=") for link in options.links):
        table, column = qualified(given, source)
        holders = [table] if table else [each for each in given if each.find_column(column)]
        if not holders and not options.are_saved:
            raise _no_such_column(column, given)
        for holder in holders:
            choices[id(holder)].setdefault("links", {})[column] = target
    return list(choices.values())


def _no_such_column(column: str, given: list[Table]) -> HoptrailError:
    listing = "; ".join(f"{table.plan.table} has {', '.join(table.plan.columns)}" for table in given)
    return HoptrailError(f"No table has a column {column!r}: {listing or 'these files hold only facts'}.")


def _link(table: Table, declared: dict[str, str], tables: list[Table], are_saved: bool) -> None:
    plan = table.plan
    for heading, target in declared.items():
        column = table.column(heading)
        is_absent = are_saved and not (find_table(tables, target) or qualified(tables, target)[0])
        if target != NO_KEY and column != plan.key and not is_absent:
            plan.links[column] = declared_link(table, column, target, tables)
    decided = {*table.settled, *map(table.column, declared)}
    for column in plan.properties():
        if column not in decided and (link := evident_link(table, column, tables)):
            plan.links[column] = link


def keys_in_reach(table: Table, column: str, tables: list[Table]) -> pl.Series:
    """What a cell of this column could refer to."""
    if column in table.plan.links:
        name, target_column = table.plan.links[column]
        found = [each.keys(target_column) for each in tables if each.plan.table == name]
    else:
        found = [each.keys() for each in tables if each.plan.key and not each.plan.is_scoped]
    return pl.concat([pl.Series(dtype=pl.String), *found])


def _split(table: Table, tables: list[Table], find: FindIds | None) -> None:
    plan = table.plan
    for column in plan.properties():
        if plan.split.get(column) == "" or column in plan.name:
            continue
        cells, keys = table.cells(column), keys_in_reach(table, column, tables)
        whole = single_values(cells, keys, find, column in plan.links)
        if column not in plan.split and (found := evident_separators(column, cells, keys, whole, find)):
            plan.split[column] = found
            marks = " and ".join(map(repr, found))
            log.warning(
                "The cells of %s.%s are split at %s; a mapping can say otherwise.", plan.table, column, marks
            )


def _mark_link_table(table: Table, tables: list[Table]) -> None:
    """Two columns state facts directly where they have no key, or only a serial number that nothing uses."""
    plan, columns = table.plan, table.plan.properties()
    is_referred_to = any(target == plan.table for each in tables for target, _ in each.plan.links.values())
    has_mere_number = heading_words(plan.key) == "id" and not plan.name and not is_referred_to
    has_mere_number &= is_named_for(plan.table, columns)  # an order is a thing; a student_course is not
    are_links = all(column in plan.links for column in columns)
    plan.is_link_table = len(columns) == 2 and (not plan.key or (has_mere_number and are_links))
    if not plan.key and not plan.is_link_table:
        log.warning("%s has no key, so each of its rows is a thing of its own.", plan.table)
