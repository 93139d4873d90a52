"""Facts from any source, with their relations described and their values plainly spelled."""

from collections.abc import Iterable, Mapping
from dataclasses import replace

import polars as pl

from hoptrail.formats.mapping import Options
from hoptrail.formats.sources import read_sources
from hoptrail.formats.statements import Labels, Statements
from hoptrail.formats.values import AreEntities, classify_tails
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


def read_facts(sources: object) -> pl.DataFrame:
    """`head`, `relation` and `tail` as a KB built from `sources` would cite them, and more columns."""
    statements = read_sources(sources, Options())[0]
    return typed_facts(statements, statements.labels, Options())[0]


def typed_facts(
    statements: Statements,
    labels: Labels,
    options: Options,
    known: Iterable[Relation] = (),
    are_known: AreEntities | None = None,
) -> tuple[pl.DataFrame, dict[str, Relation]]:
    """The facts with each tail's `kind` and `value`; and the `known` relations, then the new ones."""
    facts, relations = statements.facts(), {relation.id: relation for relation in known}
    new = [each for each in facts["relation"].unique(maintain_order=True) if each not in relations]
    for each in new:
        names = (
            labels.get(each)
            or statements.relation_names.get(each)
            or [statements.fallback_names.get(each, each)]
        )
        relations[each] = Relation(
            each, names, 0, NodeKind.ENTITY.value, False, of_records=each in statements.of_records
        )

    def are_entities(ids: pl.Series) -> pl.Series:
        found = ids.is_in(pl.concat([facts["head"], pl.Series(list(labels), dtype=pl.String)]).implode())
        return found | are_known(ids) if are_known else found

    facts = classify_tails(facts, relations, list(statements.origins), options, are_entities)
    kinds = dict(facts.group_by("relation").agg(pl.col("kind").mode().min()).iter_rows())
    heads, tails = (_types(facts, end, statements.types()) for end in ("head", "tail"))
    for each in kinds:
        relation = relations[each]
        if each in new:
            holds_both_ways = each in statements.mutual or is_mutual(relation.names[0])
            relation = replace(
                relation, kind=kinds[each], mutual=kinds[each] == NodeKind.ENTITY and holds_both_ways
            )
        relations[each] = replace(
            relation,
            head_types=relation.head_types or heads.get(each, []),
            tail_types=relation.tail_types or tails.get(each, []),
        )
    return facts, relations


def is_mutual(name: str) -> bool:
    return join_words([word for word in relation_words(name) if word not in _FILLER_WORDS]) in _MUTUAL_NAMES


def _types(facts: pl.DataFrame, end: str, types: pl.DataFrame) -> Mapping[str, list[str]]:
    """For each relation, the nouns for what commonly stands at that end, the commonest first."""
    if types.is_empty():
        return {}
    ends = facts.filter((pl.col("kind") == NodeKind.ENTITY.value) | (end == "head")).select(
        "relation", id=end
    )
    counts = (
        ends.unique()
        .with_columns(total=pl.len().over("relation"))
        .join(types.filter(pl.col("noun") != ""), on="id")
        .group_by("relation", "noun")
        .agg(share=pl.len() / pl.col("total").first())
        .filter(pl.col("share") >= _SHARE_OF_A_TYPE)
        .sort("share", "noun", descending=[True, False])
    )
    return dict(counts.group_by("relation").agg("noun").iter_rows())
