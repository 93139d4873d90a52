"""The facts that a table's rows state."""

import hashlib
import logging

import polars as pl

from hoptrail.formats.nouns import is_key_heading, is_named_for, plain_noun, subject_of
from hoptrail.formats.sheet import Sheet
from hoptrail.formats.spellings import spellings
from hoptrail.formats.statements import Form, Statements
from hoptrail.formats.tables.planning import keys_in_reach
from hoptrail.formats.tables.splitting import single_values, split_cells
from hoptrail.formats.tables.table import FindIds, Table, as_keys
from hoptrail.literals import COULD_BE_LITERAL

log = logging.getLogger(__name__)


class RowReader:
    def __init__(self, tables: list[Table], find: FindIds | None, into: Statements) -> None:
        self._tables, self._find, self._into = tables, find, into

    def read(self, table: Table, sheet: Sheet) -> None:
        plan, into = table.plan, self._into
        columns = [column for column in plan.properties() if sheet.place_of(column) is not None]
        what = f"with the key {plan.key}" if plan.key else "with no key"
        into.descriptions.append(f"{sheet.origin}: {len(sheet.cells):,} rows, {what}")
        if plan.is_link_table:
            return self._read_pairs(table, sheet)
        heads = self._entities(table, columns) if plan.key else _record_ids(table, columns)
        if plan.key and not columns:
            into.bare_rows.extend(heads)
        if table.noun:
            into.add_types(heads, table.noun)
        for column in columns:
            relation = plan.rename.get(column, column)
            facts = self._values(table, sheet, column).with_columns(relation=pl.lit(relation))
            facts = facts.with_columns(head=heads.gather(facts["place"]))
            into.add(sheet.origin, facts, Form.ID if column in plan.links else Form.OPEN)
            if column in plan.links and relation == column and is_key_heading(column) and subject_of(column):
                into.relation_names[relation] = [subject_of(column)]
            if not plan.key:
                into.of_records.add(relation)
            elif not plan.repeats_keys:
                into.add_cells(heads, relation)

    def _entities(self, table: Table, columns: list[str]) -> pl.Series:
        plan, keys = table.plan, table.keys()
        ids = self._ids(table, keys)
        if plan.name and all(len(table.cells(column)) for column in plan.name):
            parts = pl.DataFrame([table.cells(column) for column in plan.name])
            names = parts.select(pl.concat_str(pl.all(), separator=" ", ignore_nulls=True)).to_series()
            for identifier, name, key in zip(ids, names, keys, strict=True):
                if name:
                    self._into.named_by_rows.add(identifier)
                    self._into.name(identifier, [name, _spoken(table, key) if plan.is_scoped else None])
        is_bare = pl.select(
            pl.all_horizontal(True, *(table.cells(each).is_null() for each in columns))
        ).to_series()
        self._into.fallback_names |= {each: each for each in ids.filter(is_bare) if not plan.is_scoped}
        return ids

    def _ids(self, table: Table, keys: pl.Series) -> pl.Series:
        if not table.plan.is_scoped:
            return keys
        prefix = f"{table.plan.kind}/"
        self._into.fallback_names |= {
            prefix + key: _spoken(table, key) for key in keys.drop_nulls().unique(maintain_order=True)
        }
        return prefix + keys

    def _values(self, table: Table, sheet: Sheet, column: str) -> pl.DataFrame:
        """Each value as `tail`, with its `row` in the file and its `place` in the sheet."""
        cells, separators, is_link = (
            table.cells(column),
            table.plan.split.get(column, ""),
            column in table.plan.links,
        )
        keys = keys_in_reach(table, column, self._tables)
        whole = single_values(cells, keys, self._find, is_link) if separators else None
        values = pl.DataFrame({"row": sheet.cells["row"], "tail": split_cells(cells, separators, whole)})
        values = values.with_row_index("place").explode("tail").drop_nulls("tail")
        return values.with_columns(tail=self._linked(table, sheet, column, values)) if is_link else values

    def _linked(self, table: Table, sheet: Sheet, column: str, values: pl.DataFrame) -> pl.Series:
        name, target_column = table.plan.links[column]
        targets = [each for each in self._tables if each.plan.table == name]
        target, cells = targets[0], as_keys(values["tail"])
        prefix = f"{target.plan.kind}/" * target.plan.is_scoped
        keys: dict[str, list[str]] = {cell: [] for cell in cells.unique(maintain_order=True)}
        for each in targets:
            for cell, key in set(zip(each.keys(target_column), each.keys(), strict=False)):
                keys.get(cell, []).append(key)
        for cell in [cell for cell, found in keys.items() if not found and self._find]:
            ids = (
                self._find(prefix + cell if target_column == target.plan.key else cell) if self._find else []
            )
            keys[cell] = [each.removeprefix(prefix) for each in ids if each.startswith(prefix)]
        for cell, found in keys.items():
            if len(set(found)) > 1:
                row = values.filter(cells == cell)["row"][0]
                raise sheet.origin.error(
                    row, f"{cell!r} could be more than one row of {name}; refer to it by its key."
                )
        if missing := [cell for cell, found in keys.items() if not found]:
            note = "%s: %d values of %s, such as %r, are not in %s, so nothing more is known of them."
            log.warning(note, sheet.origin, len(missing), column, missing[0], name)
        by_key = {cell: found[0] for cell, found in keys.items() if found and found[0] != cell}
        ids_of_cells = self._ids(target, cells.replace(by_key) if by_key else cells)
        if target.noun:
            self._into.add_types(ids_of_cells, target.noun)
        return ids_of_cells

    def _read_pairs(self, table: Table, sheet: Sheet) -> None:
        plan = table.plan
        first, second = plan.properties()[:2]
        if second in plan.links and first not in plan.links:
            first, second = second, first
        heads, tails = (self._values(table, sheet, column) for column in (first, second))
        facts = heads.select("place", head="tail").join(tails, on="place", maintain_order="left_right")
        if lacking := len(sheet.cells) - facts["place"].n_unique():
            log.warning(
                "%s: %d rows lack one of their two cells, so they state nothing.", sheet.origin, lacking
            )
        # Two tables may join the same kinds, as `likes` and `owns` do, so the table names the relation.
        is_telling = not is_named_for(plan.table, [first, second])
        are_links = first in plan.links and second in plan.links
        relation = plan.rename.get(second, plan.table if are_links and plain_noun(plan.table) else second)
        if second in plan.links and second not in plan.rename:
            names = [plan.table] * (are_links and is_telling) + [subject_of(second) or second]
            self._into.relation_names[relation] = names
        form = Form.ID if second in plan.links else Form.OPEN
        self._into.add(sheet.origin, facts.with_columns(relation=pl.lit(relation)), form)


def _spoken(table: Table, key: str) -> str:
    """What a question calls a row whose id is scoped: "room 17", but "Monaco"."""
    return f"{table.noun or subject_of(table.plan.key) or table.plan.kind} {key}" if key.isdecimal() else key


def _record_ids(table: Table, columns: list[str]) -> pl.Series:
    """From a row's content, so that it is the same in the next export. Equal rows are counted off."""
    texts = []
    for column in sorted(columns):
        cells = table.keys(column)
        readings = spellings(cells.filter(cells.str.contains(COULD_BE_LITERAL)).unique())
        cells = cells.replace(readings["tail"], readings["usual"].fill_null(readings["other"]))
        texts.append(f"{column}\0" + cells)
    contents = pl.select(pl.concat_str(texts or [pl.lit("")], separator="\0", ignore_nulls=True)).to_series()
    digests = [hashlib.blake2b(content.encode(), digest_size=7).hexdigest() for content in contents]
    digest, count = pl.col("digest"), pl.int_range(1, pl.len() + 1).over("digest")
    suffix = pl.when(count > 1).then(pl.format("-{}", count)).otherwise(pl.lit(""))
    frame = pl.DataFrame({"digest": digests}, {"digest": pl.String})
    return frame.select(f"{table.plan.kind}/" + digest + suffix).to_series()
