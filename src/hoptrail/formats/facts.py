"""Facts from any source, with their relations described and their values plainly spelled."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace

import numpy as np
import polars as pl

from hoptrail.formats.mapping import Options
from hoptrail.formats.numbering import number_nodes, without_repeats
from hoptrail.formats.sources import read_sources
from hoptrail.formats.statements import Labels, Statements
from hoptrail.formats.values import AreEntities, classify_tails
from hoptrail.graph.compile import TRIPLE, kind_counts
from hoptrail.graph.schema import Relation
from hoptrail.graph.segment import NodeKind
from hoptrail.words import join_words, relation_words

# Relations that hold both ways by the meaning of their name, whichever way a file states them.
_MUTUAL_NAMES = {
    *("adjacent", "antonym", "border", "borders", "classmate", "coauthor", "colleague", "connected"),
    *("cousin", "friend", "friends", "interacts", "married", "neighbor", "neighbors", "neighbour"),
    *("neighbours", "partner", "related", "sibling", "siblings", "similar", "spouse", "synonym", "twinned"),
    *("配偶", "夫妻", "朋友", "好友", "同事", "同学", "相邻", "接壤", "邻国", "同义词", "近义词", "反义词"),
}
_FILLER_WORDS = {"a", "has", "is", "of", "shares", "to", "with"}
_SHARE_OF_A_TYPE = 0.3


@dataclass(slots=True)
class Facts:
    nodes: pl.DataFrame
    """Each has an `id`, a `scope`, a `kind` and a `value`; see `number_nodes`."""
    rows: pl.DataFrame
    """Each fact once: `head`, `relation` and `tail` by number, then its `weight`, `file` and `row`."""
    relations: dict[str, Relation]

    def spelled(self, rows: pl.DataFrame) -> pl.DataFrame:
        """Some of `rows` with ids for numbers, and with the `kind` and `value` of the tail."""
        return rows.with_columns(
            *self.nodes.select("kind", "value", tail="id")[rows["tail"]],
            head=self.nodes["id"].gather(rows["head"]),
            relation=pl.Series(list(self.relations), dtype=pl.String).gather(rows["relation"]),
        )


def read_facts(sources: object) -> pl.DataFrame:
    """`head`, `relation` and `tail` as a KB built from `sources` would cite them, and more columns."""
    statements = read_sources(sources, Options())[0]
    facts = typed_facts(statements, statements.labels, Options())
    return facts.spelled(facts.rows)


def typed_facts(
    statements: Statements,
    labels: Labels,
    options: Options,
    named: Iterable[str] = (),
    known: Iterable[Relation] = (),
    are_known: AreEntities | None = None,
) -> Facts:
    """Takes the facts out of `statements`. The `known` relations come first.

    Those of `named` that are not relations are nodes, even if they have no facts.
    """
    relations, stated = {relation.id: relation for relation in known}, statements.relations.take_texts()
    new = dict.fromkeys(each for each in stated if each not in relations)
    for each in new:
        names = (
            labels.get(each)
            or statements.relation_names.get(each)
            or [statements.fallback_names.get(each, each)]
        )
        relations[each] = Relation(
            each, names, 0, NodeKind.ENTITY.value, False, of_records=each in statements.of_records
        )
    facts, relation_ids = statements.take_facts(), pl.Series(list(relations), dtype=pl.String)
    if len(new) < len(relations):
        facts["relation"] = (
            stated.cast(pl.Enum(relation_ids)).to_physical().cast(pl.Int32).to_numpy()[facts["relation"]]
        )
    labelled = statements.ids.numbers(
        pl.Series([key for key in named if key not in relations], dtype=pl.String)
    )
    ids = statements.ids.take_texts()

    def are_entities(ids: pl.Series) -> pl.Series:
        found = ids.is_in(pl.Series(list(labels), dtype=pl.String).implode())
        return found | are_known(ids) if are_known else found

    values = classify_tails(
        facts, ids, relation_ids, relations, list(statements.origins), options, are_entities
    )
    del facts["form"]
    nodes = number_nodes(facts, labelled, ids, values)
    kinds = kind_counts(nodes, facts["relation"], facts["tail"], len(relations))
    rows = pl.DataFrame(without_repeats(facts), nan_to_null=True).select(*TRIPLE, "weight", "file", "row")
    heads, tails = (_types(nodes, rows, end, statements.types()) for end in ("head", "tail"))
    for number in np.flatnonzero(kinds.sum(axis=1)).tolist():
        relation, kind = relations[relation_ids[number]], int(kinds[number].argmax())
        if relation.id in new:
            holds_both_ways = relation.id in statements.mutual or is_mutual(relation.names[0])
            relation = replace(relation, kind=kind, mutual=kind == NodeKind.ENTITY and holds_both_ways)
        relations[relation.id] = replace(
            relation,
            head_types=relation.head_types or heads.get(number, []),
            tail_types=relation.tail_types or tails.get(number, []),
        )
    return Facts(nodes, rows, relations)


def is_mutual(name: str) -> bool:
    return join_words([word for word in relation_words(name) if word not in _FILLER_WORDS]) in _MUTUAL_NAMES


def _types(nodes: pl.DataFrame, rows: pl.DataFrame, end: str, types: pl.DataFrame) -> Mapping[int, list[str]]:
    """For each relation, the nouns for what commonly stands at that end, the commonest first."""
    if types.is_empty():
        return {}
    ends = rows.select("relation", end).unique()
    counts = (
        ends.with_columns(*nodes.select("id", "kind")[ends[end]])
        .filter(kind=NodeKind.ENTITY.value)
        .with_columns(total=pl.len().over("relation"))
        .join(types.filter(pl.col("noun") != ""), on="id")
        .group_by("relation", "noun")
        .agg(share=pl.len() / pl.col("total").first())
        .filter(pl.col("share") >= _SHARE_OF_A_TYPE)
        .sort("share", "noun", descending=[True, False])
    )
    return dict(counts.group_by("relation").agg("noun").iter_rows())
