"""Tables of facts, with a head, a relation and a tail in each row; and telling them from other tables."""

import logging
import re
from collections.abc import Collection, Sequence

import polars as pl

from hoptrail.errors import HoptrailError
from hoptrail.formats.nouns import NAME_HEADINGS, heading_words, subject_of
from hoptrail.formats.sheet import PYTHON, SEVERAL, Origin, Sheet, column_name, filled_width
from hoptrail.formats.statements import Statements
from hoptrail.literals import parse_literal

log = logging.getLogger(__name__)

_PARTS = ("head", "relation", "tail", "weight")
_HEADINGS = tuple(
    names.split()
    for names in (
        "head subject source from start src entity entity1 node1 s h 头实体 主语 实体 实体1",
        "relation predicate relationship property attribute rel edge type label p r 关系 谓语 属性",
        "tail object target to end dst value entity2 node2 o t 尾实体 宾语 值 属性值 实体2",
    )
)
_PADDING = re.compile(r" (id|name|entity|node)$|(?<=relation) type$|(?<=relationship) type$| (?=[12]$)")
_THINGS_IN_TABLES = {
    *("author", "book", "city", "club", "company", "country", "course", "customer", "department", "drug"),
    *("employee", "film", "item", "member", "movie", "person", "player", "product", "project", "sku"),
    *("student", "teacher", "team", "user", "产品", "公司", "员工", "商品", "国家", "城市", "学生", "客户"),
    *("教师", "老师", "电影", "药品", "诗人", "课程", "部门", "书", "工", "学"),
}
_ID_HEADING = re.compile(
    r"(\w+ )?(id|name)|code|key|no|.{0,3}(id|编号|序号|学号|工号|名称|姓名)(?<![a-z]{3})"
)
_AS_A_RELATION = re.compile(r"[_/]|[a-z][A-Z]|^P[0-9]")
_ROWS_THAT_SHOW_A_HABIT = 8


def under_fact_header(sheet: Sheet, chosen: Sequence[str]) -> tuple[Sheet, list[int]] | None:
    """The rows of facts and where their parts stand, if a header or the user's choice of columns says so."""
    if chosen and all(each.isdecimal() and int(each) > 0 for each in chosen):
        if max(map(int, chosen)) > sheet.width:
            raise HoptrailError(f"{sheet.origin}: --columns goes beyond its {sheet.width} columns.")
        headed = under_fact_header(sheet, ())
        return headed[0] if headed else sheet, [int(each) - 1 for each in chosen]
    for place, header in enumerate([sheet.header] if sheet.header else sheet.opening()):
        if places := _places([column_name(cell) for cell in header], chosen):
            return sheet if sheet.header else sheet.under(place), places
        if all(header[:3]) and filled_width(header) == sheet.width and not chosen:
            break
    return under_fact_header(sheet, ()) if chosen else None


def _places(names: list[str], chosen: Sequence[str]) -> list[int] | None:
    if chosen:
        wanted = [column_name(each) for each in chosen]
        return [names.index(name) for name in wanted] if set(wanted) <= set(names) else None
    bare = [_PADDING.sub("", name) for name in names]
    places = [next((bare.index(name) for name in usual if name in bare), -1) for usual in _HEADINGS]
    if len(names) == 3 and bare[1] in ("relation", "predicate") and (places[0] == 0 or places[2] == 2):
        return [0, 1, 2]
    # With a name beside them, start, end and type are the properties of a thing.
    if -1 in places or (bare[places[0]] in ("from", "start", "source") and {"name", "title"} & set(names)):
        return None
    return [*places, names.index("weight")] if "weight" in names else places


def is_ordinary(sheet: Sheet, other_tables: Collection[str]) -> bool:
    """Whether a sheet with no header of facts has a thing in each row, under a header of properties."""
    if sheet.header or sheet.origin == PYTHON:
        return bool(sheet.header)
    opening = sheet.opening()
    widest = max((sum(map(bool, row)) for row in opening), default=0)
    place = next((n for n, row in enumerate(opening) if sum(map(bool, row)) >= min(widest, 3)), 0)
    if len(opening) < place + 2:
        return False
    first, things = [cell for cell in opening[place] if cell], {*other_tables, *_THINGS_IN_TABLES}
    is_headed = heading_words(first[0]) in NAME_HEADINGS or bool(
        _ID_HEADING.fullmatch(heading_words(first[0]))
    )
    if len(first) < 3:
        return is_headed or (len(first) == 2 and any(subject_of(cell) in things for cell in first))
    if sheet.recurs(place, 1):
        return False
    if len(first) > 3:
        return is_headed or not (any(map(parse_literal, first)) or sheet.recurs(place, *range(sheet.width)))
    if parse_literal(first[1]):
        return False
    middles = [row[1] for row in opening[place + 1 :]]
    if is_headed or _most([parse_literal(cell) for cell in middles]):
        return True
    is_below = pl.col("row") > sheet.row(place)
    if sheet.has_row(is_below & pl.any_horizontal(pl.col("0", "2").is_in([first[0], first[2]]))):
        return False
    are_relations = _most([cell[:1].islower() or _AS_A_RELATION.search(cell) for cell in middles])
    if subject_of(first[0]) in other_tables or (subject_of(first[0]) in things and not are_relations):
        return True
    are_names = not are_relations and _most([cell[:1].isupper() for cell in middles])
    if are_names and (all(cell.islower() for cell in first) or _never_repeat(sheet.cells["0"][place + 1 :])):
        return True
    if not (are_relations and _AS_A_RELATION.search(first[1])):
        note = '%s: line %d is read as the fact "%s"; if it names the columns of a table, give --key.'
        log.warning(note, sheet.origin, sheet.row(place), " ".join(first))
    return False


def _never_repeat(cells: pl.Series) -> bool:
    return len(cells) >= _ROWS_THAT_SHOW_A_HABIT and cells.n_unique() == len(cells)


def _most(signs: Sequence[object]) -> bool:
    return 4 * sum(map(bool, signs)) >= 3 * len(signs)


def read_triples(sheet: Sheet, places: list[int] | None, into: Statements) -> None:
    """With no `places`, the parts stand in order."""
    is_in_order, count = places is None, 0
    if places is None:
        sheet = _without_title(sheet)
        places = list(range(sheet.width))
    elif unread := sheet.unread(places):
        log.warning("%s: these columns are not read: %s.", sheet.origin, ", ".join(unread))
    for cells in sheet.batches():
        if is_in_order:
            _check_widths(sheet, cells)
            places = list(range(cells.width - 1))
        into.add(sheet.origin, _facts(sheet.origin, cells, places))
        count += len(cells)
    if not count:
        raise HoptrailError(f"{sheet.origin}: there are no facts under the header.")
    columns = [sheet.header[place] if sheet.header else f"column {place + 1}" for place in places]
    parts = ", ".join(f"{part} = {column}" for part, column in zip(_PARTS, columns, strict=False))
    into.descriptions.append(f"{sheet.origin}: {count:,} rows of facts ({parts})")


def _facts(origin: Origin, cells: pl.DataFrame, places: list[int]) -> pl.DataFrame:
    named = {part: cells[str(place)] for part, place in zip(_PARTS, places, strict=False)}
    facts = pl.DataFrame({"row": cells["row"], **named})
    for part in _PARTS[:3]:
        if facts[part].has_nulls():
            raise origin.error(facts.filter(pl.col(part).is_null())["row"][0], f"the {part} is empty.")
        if origin.is_typed and len(lists := facts.filter(pl.col(part).str.contains(SEVERAL))):
            raise origin.error(
                lists["row"][0], "expected one fact a line, with text or a number in each field."
            )
    if "weight" not in facts:
        return facts
    weight = pl.col("weight").str.replace(",", ".").cast(pl.Float32, strict=False)
    is_good = weight.is_between(0, 1e30).fill_null(False) | pl.col("weight").is_null()
    if len(bad := facts.filter(~is_good)):
        problem = (
            f"the fourth column is a weight, a number of 0 or more, but here it is {bad['weight'][0]!r}."
        )
        raise origin.error(bad["row"][0], problem)
    return facts.with_columns(weight)


def _without_title(sheet: Sheet) -> Sheet:
    opening = sheet.opening()
    titles = next((place for place, row in enumerate(opening) if any(row[1:])), 0)
    # A lone cell may as well be a fact that lacks its delimiters, unless it is a comment or is set apart.
    if titles and (opening[0][0].startswith("#") or sheet.row(titles) > sheet.row(titles - 1) + 1):
        log.warning("%s: what stands above line %d is taken for a title.", sheet.origin, sheet.row(titles))
        return sheet.changed(lambda cells: cells.filter(pl.col("row") >= sheet.row(titles)))
    return sheet


def _check_widths(sheet: Sheet, cells: pl.DataFrame) -> None:
    """With no header, a stray fourth cell is more likely the rest of a tail ("1,200") than a weight."""
    usual, last = filled_width(list(sheet.first.row(0)[1:])), cells[:, -1]
    if cells.width - 1 == usual and usual in (3, 4) and not last.has_nulls():
        return
    width = pl.max_horizontal(
        pl.col(str(n)).is_not_null().cast(pl.Int16) * (n + 1) for n in range(cells.width - 1)
    )
    widths = cells.select("row", width=width)
    is_uneven = (pl.col("width") != usual) & (not sheet.origin.is_typed)
    if len(odd := widths.filter(is_uneven | ~pl.col("width").is_in([3, 4]))):
        row, found = odd.row(0)
        problem = f"expected head, relation and tail, but found {found} column{'s' * (found > 1)}."
        if row == sheet.row(0):
            problem += " For a table with a thing in each row, give --key COLUMN."
        elif found > 2:
            problem = (
                f"found {found} columns where the rows above have {usual}; is a cell missing its quotes?"
            )
        raise sheet.origin.error(row, problem)
