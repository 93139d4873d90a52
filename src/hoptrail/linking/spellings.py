"""The ways in which a node may be named, worked out a column at a time."""

from collections.abc import Iterator, Mapping
from functools import cache
from itertools import chain

import numpy as np
import polars as pl

from hoptrail.arrays import Array, slices
from hoptrail.graph.segment import NodeKind
from hoptrail.linking.index import NameKind
from hoptrail.words import split_words

_QUALIFIED = r"^(.*\S)[ _]*[(（][^()（）]*[)）]$"
# Two to four words that could be a person's name; its last word, or last two, may stand for it.
_PERSONAL = r"^(?:\p{L}[^\s_]*[ _]){1,3}\p{L}[^\s\d_]{2,}$"
_NOT_PERSONAL = r"(?i)(?:^|[ _])(?:of|the|and|in)[ _]"
# Elsewhere, `split_words` folds a character in the same way whatever stands beside it.
_IN_CONTEXT = r"(?:\d[.,:/-]|(?:^|[\s\x1c-\x1f(\[])-)\d|[\u034f\u0345]"
_PLAIN_NUMBER = r"^-?[0-9]+(?:[.:/-][0-9]+)*$"


def with_labels(nodes: pl.DataFrame, labels: Mapping[str, list[str]]) -> pl.DataFrame:
    """`nodes` with their `names` and their `label`, which is empty where the id serves. Values take none."""
    if not labels:
        return nodes.with_columns(names=pl.lit(None, pl.List(pl.String)), label=pl.lit(""))
    named = pl.DataFrame(
        {"id": list(labels), "names": list(map("\0".join, labels.values()))},
        dict.fromkeys(("id", "names"), pl.String),
    )
    names = pl.when(pl.col("kind") == NodeKind.ENTITY.value).then("names").str.split("\0")
    nodes = nodes.join(named, on="id", how="left", maintain_order="left").with_columns(names=names)
    return nodes.with_columns(label=pl.col("names").list.first().fill_null(""))


def name_rows(nodes: pl.DataFrame) -> Iterator[pl.DataFrame]:
    """For `write_index`, from nodes that have a number, `node`, and have been through `with_labels`."""
    spelling, is_entity = pl.col("spelling"), pl.col("kind") == NodeKind.ENTITY.value
    parts = [nodes[part] for part in slices(len(nodes))]
    short, numbers, pairs = [], [], []
    for names in map(_names, parts):
        yield _rows(names, NameKind.NAME)
        qualified = names.filter(is_entity, spelling.str.ends_with(")") | spelling.str.ends_with("）"))
        short.append(qualified.with_columns(spelling.str.extract(_QUALIFIED)).drop_nulls())
        # 30 kg is asked for as 30 too, and a moment by its day.
        values = names.filter(~is_entity).filter(~spelling.str.contains(_PLAIN_NUMBER))
        numbers.append(values.with_columns(spelling.str.extract(r"(-?[0-9][0-9.-]*)")).drop_nulls())
    for part in parts:
        ids = part.filter(~pl.col("names").list.contains(pl.col("id"))).select("node", spelling="id")
        yield _rows(ids, NameKind.ID)
    for names in short + numbers:
        yield _rows(names, NameKind.SHORT)
    for names in chain(map(_names, parts), short):
        persons = names.filter(is_entity, spelling.str.contains(_PERSONAL))
        persons = persons.filter(spelling.str.len_chars() < 60, ~spelling.str.contains(_NOT_PERSONAL))
        words = persons.with_columns(spelling.str.replace_all("_", " ", literal=True).str.split(" "))
        yield _rows(words.with_columns(spelling.list.last()), NameKind.SURNAME)
        pairs.append(words.filter(spelling.list.len() > 2).with_columns(spelling.list.tail(2).list.join(" ")))
    for names in pairs:
        yield _rows(names, NameKind.SURNAME)


def _names(nodes: pl.DataFrame) -> pl.DataFrame:
    if not nodes["names"].count():
        return nodes.select("node", "kind", spelling="id")
    return nodes.explode("names").select("node", "kind", spelling=pl.coalesce("names", "id"))


def _rows(names: pl.DataFrame, kind: NameKind) -> pl.DataFrame:
    return names.select("spelling", pl.col("node").cast(pl.Int32), kind=pl.lit(kind.value, pl.Int32))


def name_keys(spellings: pl.Series, text: Array) -> pl.Series:
    """The words of each, folded and run together. `text` is their bytes."""
    points = np.frombuffer(text[text > 127].tobytes().decode().encode("utf-32-le"), np.uint32)
    characters = map(chr, [*range(128), *np.flatnonzero(np.bincount(points)).tolist()])
    folds = {each: _fold(each) for each in characters if _fold(each) != each}
    keys = spellings.str.replace_many(list(folds), list(folds.values()))
    places = spellings.str.contains(_IN_CONTEXT).arg_true()
    if places.is_empty():
        return keys
    others = spellings.gather(places)
    odd = (~others.str.contains(_PLAIN_NUMBER)).arg_true()
    folded = pl.Series(["".join(split_words(each)) for each in others.gather(odd)], dtype=pl.String)
    return keys.scatter(places, others.scatter(odd, folded))


@cache
def _fold(character: str) -> str:
    return "".join(split_words(character))
