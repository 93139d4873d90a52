"""Which column identifies a row, which names it, and which tables describe the same things."""

import logging
from itertools import combinations

import polars as pl

from hoptrail.errors import HoptrailError
from hoptrail.formats.mapping import NO_KEY
from hoptrail.formats.nouns import NAME_HEADINGS, heading_words, is_key_heading, subject_of
from hoptrail.formats.tables.table import Table, are_numeric, is_unique, qualified, share_among

log = logging.getLogger(__name__)

_GIVEN_NAMES = ("first name", "firstname", "given name", "forename", "first")
_FAMILY_NAMES = ("last name", "lastname", "family name", "surname", "last")
_MAY_NOT_NAME = ("title", "label")  # of a book, a title is its name; of a person, it is not


def choose_key(table: Table, tables: list[Table], bare_keys: list[str], has_choices: bool) -> str:
    """For a table whose key was not given by name. Empty where its rows are records."""
    others = [each for each in tables if each is not table]
    offered = [column for key in bare_keys if (column := table.find_column(key))]
    own = [column for column in offered if subject_of(column) == table.noun]
    own += [column for column in offered if not subject_of(column)]
    if own:
        return own[0]
    at_home = [column for column in offered if not _is_key_elsewhere(column, table, others)]
    if at_home or NO_KEY in bare_keys:
        return next(iter(at_home), "")
    if table.sheet and table.sheet.primary_key:
        return table.sheet.primary_key[0] if len(table.sheet.primary_key) == 1 else ""
    key = _evident_key(table, others)
    first = table.plan.columns[0]
    refers = sum(subject_of(column) in {each.noun for each in others} - {""} for column in table.plan.columns)
    if not key and len(offered) == 1 and refers < 2 and is_unique(table.cells(offered[0])):
        return offered[0]
    if key:
        log.warning("%s: %s is taken for the key; --key says otherwise.", table.plan.table, key)
    elif not (has_choices or refers) and is_unique(table.cells(first)):
        problem = (
            f"this is a table with a thing in each row; say which column identifies it, as in --key {first!r}"
        )
        place = table.sheet.origin if table.sheet else table.plan.table
        raise HoptrailError(
            f"{place}: {problem}, or --key {NO_KEY}. For rows of facts, give --columns 1,2,3."
        )
    return key


def _is_key_elsewhere(column: str, table: Table, others: list[Table]) -> bool:
    holders = [each for each in others if each.find_column(column) and is_unique(each.cells(column))]
    is_named_for_other = any(each.noun == subject_of(column) for each in others)
    return is_named_for_other or (bool(holders) and not is_unique(table.cells(column)))


def _evident_key(table: Table, others: list[Table]) -> str:
    columns, foreign = table.plan.columns, {each.noun for each in others} - {"", table.noun}
    ids = [column for column in columns if is_key_heading(column)]
    names = name_columns(table, columns[0])
    candidates = [column for column in ids if subject_of(column) in ("", table.noun)]
    if columns[0] in ids and subject_of(columns[0]) not in foreign and (names or len(ids) == 1):
        candidates.append(columns[0])
    candidates += [column for column in columns if heading_words(column) in NAME_HEADINGS]
    candidates += [column for column in columns if table.noun and subject_of(column) == table.noun]
    return next((column for column in candidates if is_unique(table.cells(column))), "")


def name_columns(table: Table, key: str) -> list[str]:
    """The column that names a row, or the two of a first and a last name."""
    if not key or heading_words(key) in NAME_HEADINGS:
        return []
    columns = {
        heading_words(each): each for each in table.plan.columns if each not in (key, *table.plan.skip)
    }
    subjects = {table.noun, subject_of(key)} - {""}
    naming = [columns[each] for each in NAME_HEADINGS if each in columns and each not in _MAY_NOT_NAME]
    naming += [each for each in columns.values() if subject_of(each) in subjects and not is_key_heading(each)]
    pair = [
        next((columns[each] for each in usual if each in columns), "")
        for usual in (_GIVEN_NAMES, _FAMILY_NAMES)
    ]
    if not naming and all(pair):
        return pair
    if is_key_heading(key) or are_numeric(table.keys(key)):
        naming += [columns[each] for each in _MAY_NOT_NAME if each in columns]
    return [each for each in naming if not are_numeric(table.cells(each))][:1]


def check_keys(table: Table) -> None:
    """Rows that share a key may differ in one column, which then has several values."""
    if table.sheet is None or not table.plan.key:
        return
    origin, plan = table.sheet.origin, table.plan
    read = [each for each in plan.columns if each not in (plan.key, *plan.skip) and len(table.cells(each))]
    rows = pl.DataFrame([table.sheet.cells["row"], table.keys().alias("key"), *map(table.cells, read)])
    if rows["key"].has_nulls():
        raise origin.error(rows.filter(pl.col("key").is_null())["row"][0], f"the key, {plan.key}, is empty.")
    repeated = rows.filter(pl.col("key").is_duplicated())
    differs = repeated.select((pl.exclude("row", "key").drop_nulls().n_unique().over("key") > 1).any())
    varying = [heading for heading, column in zip(read, differs, strict=False) if column.any()]
    if not varying:
        return
    key = repeated["key"][0]
    first, second = repeated.filter(key=key)["row"].head(2)
    if len(varying) > 1 or varying[0] in plan.name:
        problem = f"{key!r} is the {plan.key} of line {first} too; choose a key that no two rows share"
        raise origin.error(second, f"{problem}, or --key {plan.table}.{NO_KEY} to keep each row apart.")
    plan.repeats_keys = True
    note = "%s: rows with the same %s, as on lines %d and %d, are one thing with more than one %s."
    log.warning(note, origin, plan.key, first, second, varying[0])


def assign_kinds(tables: list[Table], new: list[Table]) -> None:
    """A generic `id` never makes two tables one kind: employee 17 is not room 17."""
    keyed = [table for table in tables if table.plan.key]
    # Those that have a kind already, and then those that their key is named after, give theirs to the rest.
    keyed.sort(key=lambda table: (not table.plan.kind, subject_of(table.plan.key) not in ("", table.noun)))
    for place, table in enumerate(keyed):
        if not table.plan.kind:
            like = next((other for other in keyed[:place] if _are_one_kind(table, other)), None)
            table.plan.kind = like.plan.kind if like else table.plan.table
    for table in new:
        table.plan.kind = table.plan.kind or table.plan.table
    scoped = {table.plan.kind for table in new if table.plan.key and _has_numeric_keys(table)}
    for one, other in combinations(keyed, 2):
        if one.plan.kind != other.plan.kind and share_among(one.keys(), other.keys()):
            scoped |= {one.plan.kind, other.plan.kind}
    saved = {
        table.plan.kind: table.plan.is_scoped for table in tables if not any(table is each for each in new)
    }
    for table in new:
        table.plan.is_scoped = saved.get(table.plan.kind, table.plan.kind in scoped)


def _has_numeric_keys(table: Table) -> bool:
    return are_numeric(table.keys()) if len(table.keys()) else is_key_heading(table.plan.key)


def _are_one_kind(table: Table, other: Table) -> bool:
    key, subject = table.plan.key, subject_of(table.plan.key)
    if table.sheet and (target := table.sheet.foreign_keys.get(key)):
        return target == other.plan.table or qualified([other], target) == (other, other.plan.key)
    if table.sheet and table.sheet.primary_key and other.sheet and other.sheet.primary_key:
        return False  # a database would have said so
    if subject and subject in (subject_of(other.plan.key), other.noun):
        return (
            is_key_heading(key) == is_key_heading(other.plan.key)
            or share_among(table.keys(), other.keys()) > 0
        )
    if any(is_key_heading(each.plan.key) or are_numeric(each.keys()) for each in (table, other)):
        return False
    shares = share_among(table.keys(), other.keys()), share_among(other.keys(), table.keys())
    return max(shares) > 0.5
