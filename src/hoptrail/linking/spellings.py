"""The ways in which a node may be named, worked out a column at a time."""

from collections.abc import Mapping

import polars as pl

from hoptrail.graph.segment import NodeKind
from hoptrail.linking.index import NameKind
from hoptrail.words import split_words

_QUALIFIED = r"^(.*\S)[ _]*[(（][^()（）]*[)）]$"
# Two to four words that could be a person's name; its last word, or last two, may stand for it.
_PERSONAL = r"^(?:\p{L}[^\s_]*[ _]){1,3}\p{L}[^\s\d_]{2,}$"
_NOT_PERSONAL = r"(?i)(?:^|[ _])(?:of|the|and|in)[ _]"
# For these, `split_words` only drops the marks and lowers the case; or changes nothing.
_PLAIN_WORDS, _MARKS = r"^[A-Za-z0-9\u4e00-\u9fff _.,:/'()?!-]*$", r"[ _.,:/'()?!-]+"
_MARK_IN_A_NUMBER = r"[0-9][.,:/-][0-9]|(?:^|[ (])-[0-9]"
_PLAIN_NUMBER = r"^-?[0-9]+(?:[.:/-][0-9]+)*$"


def with_labels(nodes: pl.DataFrame, labels: Mapping[str, list[str]]) -> pl.DataFrame:
    """`nodes` with their `names` and their `label`, which is empty where the id serves. Values take none."""
    named = pl.DataFrame(
        {"id": list(labels), "names": list(map("\0".join, labels.values()))},
        dict.fromkeys(("id", "names"), pl.String),
    )
    names = pl.when(pl.col("kind") == NodeKind.ENTITY.value).then("names").str.split("\0")
    nodes = nodes.join(named, on="id", how="left", maintain_order="left").with_columns(names=names)
    return nodes.with_columns(label=pl.col("names").list.first().fill_null(""))


def name_rows(nodes: pl.DataFrame) -> pl.DataFrame:
    """For `write_index`, from nodes that have a number, `node`, and have been through `with_labels`."""
    spelling, is_entity = pl.col("spelling"), pl.col("kind") == NodeKind.ENTITY.value
    names = nodes.explode("names").select("node", "kind", spelling=pl.coalesce("names", "id"))
    ids = nodes.filter(~pl.col("names").list.contains(pl.col("id"))).select("node", spelling="id")
    short = names.filter(is_entity, spelling.str.contains("[)）]$")).with_columns(
        spelling.str.extract(_QUALIFIED)
    )
    # 30 kg is asked for as 30 too, and a moment by its day.
    values = names.filter(~is_entity, ~spelling.str.contains(_PLAIN_NUMBER))
    short = pl.concat([short, values.with_columns(spelling.str.extract(r"(-?[0-9][0-9.-]*)"))]).drop_nulls()
    persons = pl.concat([names, short]).filter(is_entity, spelling.str.contains("[ _]"))
    persons = persons.filter(
        spelling.str.len_chars() < 60, spelling.str.contains(_PERSONAL), ~spelling.str.contains(_NOT_PERSONAL)
    )
    surnames = [
        persons.with_columns(spelling.str.replace_all("_", " ").str.extract(last)).drop_nulls()
        for last in (r" (\S+)$", r" (\S+ \S+)$")
    ]
    kinds = (NameKind.NAME, NameKind.ID, NameKind.SHORT, NameKind.SURNAME, NameKind.SURNAME)
    rows = pl.concat(
        frame.select("spelling", pl.col("node").cast(pl.Int32), kind=pl.lit(kind.value, pl.Int32))
        for frame, kind in zip((names, ids, short, *surnames), kinds, strict=True)
    )
    return rows.select(name_keys(rows["spelling"]).alias("key"), pl.all())


def name_keys(spellings: pl.Series) -> pl.Series:
    """The words of each, folded and run together. Only the unusual ones go through Python."""
    text = pl.col("text")
    is_plain = text.str.contains(_PLAIN_WORDS) & ~text.str.contains(_MARK_IN_A_NUMBER)
    plain = pl.when(is_plain).then(text.str.replace_all(_MARKS, "").str.to_lowercase())
    keys = (
        spellings.to_frame("text").select(plain.when(text.str.contains(_PLAIN_NUMBER)).then(text)).to_series()
    )
    places = keys.is_null().arg_true()
    others = ["".join(split_words(spelling)) for spelling in spellings.gather(places)]
    return keys.scatter(places, pl.Series(others, dtype=pl.String)) if others else keys
