"""Cells that hold several values."""

import re

import polars as pl

from hoptrail.formats.nouns import heading_words, singular
from hoptrail.formats.sheet import SEVERAL
from hoptrail.formats.tables.table import FindIds
from hoptrail.literals import COULD_BE_LITERAL, readings

_SURE = ";|；、"
_UNSURE = ",，\n"  # these also stand within names and addresses
SEPARATORS = _SURE + _UNSURE
_LONGEST_VALUE = 60
_PROSE = {"notes", "comments", "remarks", "details", "descriptions", "instructions", "directions", "address"}
_PARTS_LOOKED_UP = 200


def split_cells(cells: pl.Series, separators: str, whole: pl.Series | None = None) -> pl.Series:
    """A list for each cell. Those in `whole` are one value, whatever they hold."""
    parts = cells.str.replace_all(f"[{re.escape(separators)}]", SEVERAL) if separators else cells
    if whole is not None:
        parts = cells.zip_with(cells.is_in(whole.implode()).fill_null(False), parts)
    part = pl.element().str.strip_chars()
    return parts.str.split(SEVERAL).list.eval(part.filter(part != ""))


def single_values(cells: pl.Series, keys: pl.Series, find: FindIds | None, is_link: bool) -> pl.Series:
    """The cells that hold a separator and yet are one thing: "Acme, Inc.", a number, a date."""
    holding = cells.filter(cells.str.contains(f"[{SEPARATORS}]")).unique()
    is_key = holding.is_in(keys.implode())
    others = holding.filter(~is_key)
    singles = [cell for cell in others if find(cell)] if find else []
    if not is_link:
        singles += [
            cell for cell in others.filter(others.str.contains(COULD_BE_LITERAL)) if any(readings(cell))
        ]
    return pl.concat([holding.filter(is_key), pl.Series(singles, dtype=pl.String)])


def evident_separators(
    heading: str, cells: pl.Series, keys: pl.Series, whole: pl.Series, find: FindIds | None
) -> str:
    cells = cells.drop_nulls().unique(maintain_order=True)
    cells = cells.filter(~cells.is_in(whole.implode()))
    last_word = heading_words(heading).rpartition(" ")[2]
    if last_word in _PROSE:
        return ""
    found = ""
    for separator in (each for each in SEPARATORS if cells.str.contains(each, literal=True).any()):
        lists = split_cells(cells, found + separator)
        holding = lists.filter(cells.str.contains(separator, literal=True))
        parts = holding.explode().drop_nulls()
        are_values = (parts.str.len_chars() <= _LONGEST_VALUE) & ~parts.str.contains(
            r"。|\s\S+\s\S+\s\S+\.$|://.*[?&]"
        )
        if are_values.sum() < 0.9 * len(parts):
            continue
        later = holding.list.slice(1).explode().drop_nulls()
        # "Portland, OR" and "Salem, OR" share a part too, but it never stands first.
        free = pl.concat([lists.list.first(), keys])
        is_free = later.unique().is_in(free.implode())
        sample = later.unique(maintain_order=True).head(_PARTS_LOOKED_UP)
        known = sum(bool(find(part)) for part in sample) / max(len(sample), 1) if find else 0
        recurs = singular(last_word) != last_word and lists.explode().is_duplicated().any()
        if (
            (separator in _SURE and len(later))
            or recurs
            or known >= 0.5
            or 0 < 0.3 * len(is_free) <= is_free.sum()
        ):
            found += separator
    return found
