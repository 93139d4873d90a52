"""Reading a column of numbers and dates, where 01/02/2024 and 1,200 depend on their company."""

from collections import Counter, defaultdict
from dataclasses import replace

import polars as pl

from hoptrail.formats.mapping import Options
from hoptrail.formats.sheet import Origin
from hoptrail.graph.schema import Relation
from hoptrail.graph.segment import NodeKind
from hoptrail.literals import readings

_READINGS = pl.Schema(
    {
        **{"tail": pl.String(), "kind": pl.UInt8(), "unit": pl.String()},
        **{
            "usual": pl.String(),
            "usual_value": pl.Float64(),
            "other": pl.String(),
            "other_value": pl.Float64(),
        },
    }
)
_PLAIN_NUMBER = r"^-?(?:0|[1-9][0-9]*)(?:\.[0-9]+)?$"
_PERHAPS_GROUPED = r"^-?[1-9][0-9]{0,2}\.[0-9]{3}$"
_AGREEMENT = 0.9


def spellings(texts: pl.Series) -> pl.DataFrame:
    """Both `readings` of those texts that have one. Plain numbers and dates, the bulk, skip Python."""
    tail = pl.col("tail")
    is_number = tail.str.contains(_PLAIN_NUMBER) & ~tail.str.contains(_PERHAPS_GROUPED)
    number = pl.when(is_number).then(tail).cast(pl.Float64, strict=False)
    day = (
        pl.when(tail.str.contains(r"^[1-9][0-9]{3}-[0-9]{2}-[0-9]{2}$"))
        .then(tail)
        .str.to_date("%F", strict=False)
    )
    frame = texts.to_frame("tail").with_columns(
        number=number, value=pl.coalesce(number, day.cast(pl.Float64))
    )
    plain = frame.drop_nulls("value").select(
        tail,
        kind=pl.when(pl.col("number").is_null()).then(NodeKind.DATE.value).otherwise(NodeKind.NUMBER.value),
        unit=pl.lit(""),
        usual=tail,
        usual_value="value",
        other=pl.when(~tail.str.contains(".", literal=True)).then(tail),
        other_value="value",
    )
    rows = [
        (
            text,
            either.kind,
            either.unit,
            usual and usual.text,
            usual and usual.value,
            other and other.text,
            other and other.value,
        )
        for text in frame.filter(pl.col("value").is_null())["tail"]
        for usual, other in [readings(text)]
        if (either := usual or other)
    ]
    return pl.concat([plain.cast(_READINGS), pl.DataFrame(rows, _READINGS, orient="row")])


def settle(
    tails: pl.DataFrame, relations: dict[str, Relation], origins: list[Origin], options: Options
) -> pl.DataFrame:
    """`tails` with the `text` and `value` of the reading that the values around each one point to."""
    usual, other, group = pl.col("usual"), pl.col("other"), ["file", "relation", "kind"]
    telling = tails.filter("respells", usual.is_null() | other.is_null())
    votes: defaultdict[tuple[int | None, str | None, int], Counter[bool]] = defaultdict(Counter)
    for file, relation, kind, is_other, count in telling.group_by(*group, usual.is_null()).len().iter_rows():
        for scope in ((file, relation, kind), (file, None, kind), (None, None, kind)):
            votes[scope][is_other] += count
    unclear = tails.filter("respells", usual != other).unique(group, keep="first", maintain_order=True)
    chosen = {}
    for cell in unclear.iter_rows(named=True):
        file, relation, kind = (cell[key] for key in group)
        origin, sort = origins[file], NodeKind(kind).name.lower()
        saved = Counter(
            each.other_spelling[sort] for each in relations.values() if sort in each.other_spelling
        )
        is_dotted = kind == NodeKind.NUMBER and "." in cell["tail"]
        own = votes[file, relation, kind]
        opinions = [
            False if is_dotted and origin.is_typed and not own[True] else None,
            options.is_other_spelling(sort),
            _agreed(own),
            None if own else _agreed(votes[file, None, kind]),
            None if own else relations[relation].other_spelling.get(sort),
            False if is_dotted and not origin.has_semicolons and not own else None,
            None if own or votes[file, None, kind] else _agreed(votes[None, None, kind] + saved),
            # A file with decimal commas has semicolons, or measures such as 1,250 kg.
            False if kind == NodeKind.NUMBER and not (own or origin.has_semicolons or cell["unit"]) else None,
        ]
        choice = next((opinion for opinion in opinions if opinion is not None), None)
        if choice is None:
            option = (
                "--dates dmy or --dates mdy"
                if kind == NodeKind.DATE
                else "--decimal point or --decimal comma"
            )
            problem = f"{cell['tail']} could be {cell['usual']} or {cell['other']}; say which with {option}."
            raise origin.error(cell["row"], problem)
        chosen[file, relation, kind] = choice
    shown = {(file, key, kind): _agreed(own) for (file, key, kind), own in votes.items() if key}
    for (_, key, kind), found in (shown | chosen).items():
        if key and found is not None:
            known = {NodeKind(kind).name.lower(): found} | relations[key].other_spelling
            relations[key] = replace(relations[key], other_spelling=known)
    schema = tails.select(*group, is_other=True).schema
    choices = pl.DataFrame([(*scope, choice) for scope, choice in chosen.items()], schema, orient="row")
    takes_other = usual.is_null() | (pl.col("is_other") & other.is_not_null())
    return tails.join(choices, on=group, how="left", maintain_order="left").with_columns(
        text=pl.when(takes_other).then(other).otherwise(usual),
        value=pl.when(takes_other).then("other_value").otherwise("usual_value"),
    )


def _agreed(votes: Counter[bool]) -> bool | None:
    return next(
        (side for side, count in votes.items() if count and count >= _AGREEMENT * votes.total()), None
    )
