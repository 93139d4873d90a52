"""Telling numbers and dates from the ids of entities."""

import logging
from collections.abc import Collection, Mapping

import polars as pl

from hoptrail.graph.segment import NodeKind
from hoptrail.words import join_words, relation_words

log = logging.getLogger(__name__)

# A leading zero marks a code ("007"), not a number.
_NUMBER = r"^[+-]?(?:0|[1-9][0-9]*|[1-9][0-9]{0,2}(?:,[0-9]{3})+)(?:\.[0-9]+)?$"
_YEAR_FIRST = r"^([0-9]{4})[-/.年]([0-9]{1,2})[-/.月]([0-9]{1,2})日?$"
_DATE = (
    _YEAR_FIRST + r"|^(?:[0-9]{1,2}[/.][0-9]{1,2}[/.]|[0-9]{1,2} [A-Za-z]+ |[A-Za-z]+ [0-9]{1,2}, )[0-9]{4}$"
)

_KEY_WORDS = {"id", "ids", "key", "ref", "fk"}
_QUANTITY_WORDS = {
    *("age", "aged", "amount", "cost", "count", "date", "day", "days", "duration", "height", "hours"),
    *("length", "level", "month", "months", "number", "percent", "price", "quantity", "rank", "rate"),
    *("rating", "score", "size", "total", "weight", "width", "year", "years"),
}
_CHINESE_QUANTITY_ENDINGS = ("数", "量", "龄", "价", "格", "额", "度", "率", "分", "年", "年份", "级")
_SHARE_THAT_MARKS_IDS = 0.3


def parse_values(text: pl.Expr) -> tuple[pl.Expr, pl.Expr]:
    """The `NodeKind` that `text` is spelled as, and its value: a number, or days since 1970."""
    number = pl.when(text.str.contains(_NUMBER)).then(
        text.str.replace_all(",", "", literal=True).cast(pl.Float64, strict=False)
    )
    numeric = text.str.replace(_YEAR_FIRST, "${1}-${2}-${3}")
    day_first, month_first, *others = (
        pl.when(text.str.contains(_DATE)).then(numeric).str.to_date(form, strict=False).cast(pl.Float64)
        for form in ("%d/%m/%Y", "%m/%d/%Y", "%Y-%m-%d", "%d.%m.%Y", "%d %B %Y", "%B %d, %Y")
    )
    date = pl.coalesce(day_first, month_first, *others)
    # 01/02/2024 is a date, but which one is left open.
    is_unclear = (day_first != month_first).fill_null(False)
    kind = (
        pl.when(number.is_not_null())
        .then(NodeKind.NUMBER.value)
        .when(date.is_not_null())
        .then(NodeKind.DATE.value)
        .otherwise(NodeKind.ENTITY.value)
    )
    return kind.cast(pl.UInt8), pl.coalesce(number, pl.when(~is_unclear).then(date))


def classify_tails(
    facts: pl.DataFrame,
    labelled: Collection[str],
    names: Mapping[str, str],
    declared: Mapping[str, bool],
) -> pl.DataFrame:
    """`facts` with each tail's `kind` and `value`.

    A number in the tail is a value unless its relation points at entities, as `mgr_id` does.
    `declared` says so for some relations; for the others it is read from the name and the data.
    """
    kind, value = parse_values(pl.col("tail"))
    facts = facts.with_columns(kind=kind, value=value)
    spelled_as_value = pl.col("kind") != NodeKind.ENTITY.value
    entity_ids = pl.concat([facts["head"], pl.Series(list(labelled), dtype=pl.String)]).unique()
    tails = (
        facts.filter(spelled_as_value.any().over("relation"))
        .unique(["relation", "tail"])
        .with_columns(known=pl.col("tail").is_in(entity_ids.implode()))
        .group_by("relation")
        .agg(known=pl.col("known").mean(), numeric=spelled_as_value.mean())
        .sort("relation")
    )
    pointing = [
        relation
        for relation, known, numeric in tails.iter_rows()
        if (
            declared[relation]
            if relation in declared
            else _points_at_entities(relation, names[relation], known, numeric)
        )
    ]
    is_value = spelled_as_value & ~pl.col("relation").is_in(pointing)
    return facts.with_columns(
        kind=pl.when(is_value).then("kind").otherwise(NodeKind.ENTITY.value).cast(pl.UInt8),
        value=pl.when(is_value).then("value"),
    )


def _points_at_entities(relation: str, name: str, known: float, numeric: float) -> bool:
    """Of its distinct tails, the share `known` are ids of entities, and `numeric` look like values."""
    words = relation_words(name)
    if _KEY_WORDS.intersection(relation_words(relation)[-1:]):
        return known > 0
    if _QUANTITY_WORDS.intersection(words) or join_words(words).endswith(_CHINESE_QUANTITY_ENDINGS):
        return False
    if numeric < 0.5:
        return known > 0
    if known >= _SHARE_THAT_MARKS_IDS:
        log.warning(
            "The numbers under %s match ids, so they are read as ids; --values says otherwise.", relation
        )
    return known >= _SHARE_THAT_MARKS_IDS
