"""Telling numbers and dates from the ids of entities, and giving each one spelling."""

import logging
from collections.abc import Callable, Mapping
from dataclasses import replace

import numpy as np
import polars as pl

from hoptrail.arrays import Array
from hoptrail.errors import HoptrailError
from hoptrail.formats.mapping import Options
from hoptrail.formats.nouns import names_a_code, names_a_quantity
from hoptrail.formats.sheet import Origin
from hoptrail.formats.spellings import settle, spellings
from hoptrail.formats.statements import Columns, Form
from hoptrail.graph.schema import Relation
from hoptrail.graph.segment import NodeKind
from hoptrail.literals import COULD_BE_LITERAL
from hoptrail.words import relation_words

log = logging.getLogger(__name__)

_KEY_WORDS = {"id", "ids", "key", "ref", "fk"}
_SHARE_THAT_MARKS_IDS = 0.3
_NOTES = 5

AreEntities = Callable[[pl.Series], pl.Series]
_VALUES = pl.Schema({"id": pl.String(), "scope": pl.Int32(), "kind": pl.UInt8(), "value": pl.Float64()})


def classify_tails(
    facts: Columns,
    ids: pl.Series,
    relation_ids: pl.Series,
    relations: dict[str, Relation],
    origins: list[Origin],
    options: Options,
    are_entities: AreEntities,
) -> pl.DataFrame:
    """The values among the tails, plainly spelled. Their facts now point at them, beyond the end of `ids`.

    What this learns of a relation is recorded in `relations`, and what is recorded there already holds.
    """
    for chosen, numbers in ((options.values, "values"), (options.ids, "ids")):
        for relation in chosen:
            if relation not in relations:
                raise HoptrailError(f"There is no relation {relation!r} in these facts.")
            relations[relation] = replace(relations[relation], numbers=numbers)

    def spelled(rows: pl.DataFrame) -> pl.DataFrame:
        return rows.with_columns(relation=relation_ids.gather(rows["scope"]), tail=ids.gather(rows["code"]))

    could_be = ids.str.contains(COULD_BE_LITERAL).to_numpy()
    places = np.flatnonzero(could_be[facts["tail"]] & (facts["form"] != Form.ID))
    sources = {"file": "file", "scope": "relation", "code": "tail", "row": "row", "form": "form"}
    candidates = pl.DataFrame({name: facts[source].take(places) for name, source in sources.items()})
    cells = ["file", "scope", "code"]
    tails = spelled(candidates.unique(cells, keep="first", maintain_order=True))
    tails = tails.join(spellings(tails["tail"].unique()), on="tail", maintain_order="left")
    if tails.is_empty():
        return pl.DataFrame(schema=_VALUES)
    distinct = spelled(_distinct_tails(facts, tails["scope"].to_numpy(), len(relation_ids)))
    sizes = dict(distinct.group_by("relation").len().iter_rows())
    tails = _without_odd_units(tails, sizes, relations)
    is_head = np.zeros(len(ids), bool)
    is_head[facts["head"]] = True
    distinct = distinct.with_columns(is_head=is_head[distinct["code"].to_numpy()])
    _decide_numbers(tails, distinct, sizes, relations, are_entities)
    tails = _of_value_relations(tails, relations)
    tails = settle(tails, relations, origins, options)
    _note_changes(tails, distinct)
    # Two spellings of one value are one node.
    tails = tails.with_row_index("place").with_columns(pl.col("place").first().over("scope", "text"))
    found = candidates.select(cells).join(tails.select(*cells, "place"), cells, "left", maintain_order="left")
    facts["tail"][places] = (
        found.select(pl.coalesce(pl.col("place") + len(ids), "code")).to_series().to_numpy()
    )
    return tails.select("scope", "kind", "value", id="text").select(_VALUES.names()).cast(_VALUES)


def _distinct_tails(facts: Columns, scopes: Array, relation_count: int) -> pl.DataFrame:
    is_concerned = np.zeros(relation_count, bool)
    is_concerned[scopes] = True
    rows = is_concerned[facts["relation"]]
    pairs = facts["relation"][rows].astype(np.int64) << 32 | facts["tail"][rows]
    pairs.sort()
    pairs = pairs[np.append(True, pairs[1:] != pairs[:-1])]
    return pl.DataFrame({"scope": (pairs >> 32).astype(np.int32), "code": pairs.astype(np.int32)})


def _without_odd_units(
    tails: pl.DataFrame, sizes: Mapping[str, int], relations: dict[str, Relation]
) -> pl.DataFrame:
    """A relation's numbers can be compared only if they have one unit, or none."""
    numbers = tails.filter(pl.col("kind") == NodeKind.NUMBER.value)
    units = numbers.group_by("relation").agg(pl.col("unit").unique().sort(), pl.col("tail").n_unique())
    mixed = []
    for relation, found, count in units.sort("relation").iter_rows():
        known, is_most = relations[relation], 2 * count >= sizes[relation]
        if len(found) == 1 and is_most and not known.facts:
            relations[relation] = replace(known, unit=found[0])
        elif is_most and found != [known.unit]:
            listing = sorted({known.unit, *found} if known.facts else found)
            mixed.append(f"{relation} ({', '.join(unit or 'none' for unit in listing)})")
    if mixed:
        log.warning("These relations mix units, so some of their tails are text: %s.", _some(mixed))
    unit = pl.col("relation").replace_strict(
        {key: relations[key].unit for key in sizes}, return_dtype=pl.String
    )
    return tails.filter((pl.col("kind") == NodeKind.DATE.value) | (pl.col("unit") == unit))


def _decide_numbers(
    tails: pl.DataFrame,
    distinct: pl.DataFrame,
    sizes: Mapping[str, int],
    relations: dict[str, Relation],
    are_entities: AreEntities,
) -> None:
    """A number in the tail is a value unless its relation points at entities, as `mgr_id` does."""
    counts = tails.group_by("relation").agg(
        pl.col("tail").n_unique(), (pl.col("form") == Form.VALUE.value).all()
    )
    undecided = [row for row in counts.sort("relation").iter_rows() if not relations[row[0]].numbers]
    asked = distinct.filter(
        pl.col("relation").is_in([relation for relation, _, is_said in undecided if not is_said])
    )
    if len(asked):
        asked = asked.filter(asked["is_head"] | are_entities(asked["tail"]))
    known = dict(asked.group_by("relation").len().iter_rows())
    for relation, count, is_said in undecided:
        about, size = relations[relation], sizes[relation]
        are_most = about.kind != NodeKind.ENTITY if about.facts else 2 * count >= size
        numbers = "values" if are_most and not names_a_code(about.names[0]) else "some values"
        is_open = not is_said and about.kind == NodeKind.ENTITY
        if is_open and _points_at_entities(
            relation, about.names[0], known.get(relation, 0) / size, count / size
        ):
            numbers = "ids"
        relations[relation] = replace(about, numbers=numbers)


def _points_at_entities(relation: str, name: str, known: float, numeric: float) -> bool:
    """Of its distinct tails, the share `known` are ids of entities, and `numeric` look like values."""
    if _KEY_WORDS.intersection(relation_words(relation)[-1:]):
        return known > 0
    if names_a_quantity(name):
        return False
    if numeric < 0.5:
        return known > 0
    if known >= _SHARE_THAT_MARKS_IDS:
        log.warning(
            "The numbers under %s match ids, so they are read as ids; --values says otherwise.", relation
        )
    return known >= _SHARE_THAT_MARKS_IDS


def _of_value_relations(tails: pl.DataFrame, relations: Mapping[str, Relation]) -> pl.DataFrame:
    """Among names, and in codes such as a phone number, only what is plainly spelled is a value."""
    numbers = pl.col("relation").replace_strict({key: each.numbers for key, each in relations.items()})
    is_plain = pl.col("usual").eq_missing(pl.col("tail"))
    return tails.with_columns(respells=numbers == "values").filter(
        numbers != "ids", pl.col("respells") | is_plain
    )


def _note_changes(tails: pl.DataFrame, distinct: pl.DataFrame) -> None:
    changed = tails.filter(pl.col("text") != pl.col("tail")).unique(
        "relation", keep="first", maintain_order=True
    )
    if examples := [
        f"{tail} as {text} ({key})" for key, tail, text in changed["relation", "tail", "text"].rows()
    ]:
        log.warning("Values are kept in one spelling: %s.", _some(examples))
    mixed = tails.filter("respells").group_by("relation").agg(pl.col("kind").n_unique()).filter(kind=2)
    if len(mixed):
        log.warning("These relations mix numbers and dates: %s.", _some(sorted(mixed["relation"])))
    of_values = tails.filter("respells")["relation"].unique().implode()
    texts = distinct.filter(pl.col("relation").is_in(of_values)).join(tails, on=["scope", "code"], how="anti")
    texts = texts.group_by("relation").agg(pl.col("tail").min()).sort("relation")
    if examples := [f"{tail[:30]!r} ({key})" for key, tail in texts.rows()]:
        log.warning(
            "Among numbers or dates, some tails are text, which no comparison counts: %s.", _some(examples)
        )


def _some(items: list[str]) -> str:
    return ", ".join(items[:_NOTES]) + (f" and {len(items) - _NOTES:,} more" if len(items) > _NOTES else "")
