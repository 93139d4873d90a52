"""From a table of facts to the arrays of a segment and its schema."""

from collections.abc import Mapping
from dataclasses import asdict
from pathlib import Path

import numpy as np
import orjson
import polars as pl
import scipy.sparse

from hoptrail.arrays import Array, save_arrays, save_strings
from hoptrail.errors import HoptrailError
from hoptrail.graph.schema import Relation
from hoptrail.graph.segment import NodeKind
from hoptrail.graph.values import classify_tails
from hoptrail.words import join_words, relation_words

MAX_FACTS = 2**30 - 1

# Relations that hold both ways by the meaning of their name, whichever way a file states them.
_MUTUAL_NAMES = {
    *("adjacent", "antonym", "border", "borders", "classmate", "coauthor", "colleague", "connected"),
    *("cousin", "friend", "friends", "interacts", "married", "neighbor", "neighbors", "neighbour"),
    *("neighbours", "partner", "related", "sibling", "siblings", "similar", "spouse", "synonym", "twinned"),
    *("配偶", "夫妻", "朋友", "好友", "同事", "同学", "相邻", "接壤", "邻国", "同义词", "近义词", "反义词"),
}
_FILLER_WORDS = {"a", "has", "is", "of", "shares", "to", "with"}


def compile_graph(
    facts: pl.DataFrame, labels: Mapping[str, list[str]], declared: Mapping[str, bool], folder: Path
) -> pl.DataFrame:
    """Write a base segment and its schema into `folder`; returns the nodes' `id` and `kind`, in order."""
    facts = facts.unique(["head", "relation", "tail"], keep="first", maintain_order=True)
    if len(facts) > MAX_FACTS:
        raise HoptrailError(f"A KB holds at most {MAX_FACTS:,} facts, and these files have {len(facts):,}.")
    relation_ids = facts["relation"].unique(maintain_order=True).to_list()
    if unknown := sorted(set(declared) - set(relation_ids)):
        raise HoptrailError(f"There is no relation {unknown[0]!r} in these facts.")
    names = {relation: labels.get(relation, [relation]) for relation in relation_ids}
    facts = classify_tails(facts, labels, {key: value[0] for key, value in names.items()}, declared)
    facts = facts.with_columns(pl.col("relation").cast(pl.Enum(relation_ids)).to_physical().cast(pl.Int32))
    relations = _relations(facts, names)
    nodes, facts = _number_nodes(facts, [each for each in labels if each not in names])
    owners, edges = sorted_edges(facts, relations, first_fact=0)
    offsets = np.concatenate([[0], np.cumsum(np.bincount(owners, minlength=len(nodes)))])
    write_segment(folder, nodes, labels, facts, (owners[:0], offsets, edges))
    write_schema(folder, relations, step_overlap(owners, edges[:, 0], 2 * len(relations)))
    return nodes


def is_mutual(name: str) -> bool:
    return join_words([word for word in relation_words(name) if word not in _FILLER_WORDS]) in _MUTUAL_NAMES


def _relations(facts: pl.DataFrame, names: Mapping[str, list[str]]) -> list[Relation]:
    summary = facts.group_by("relation").agg(pl.len(), pl.col("kind").mode().min()).sort("relation")
    return [
        Relation(relation, called, count, kind, mutual=kind == NodeKind.ENTITY and is_mutual(called[0]))
        for (relation, called), (_, count, kind) in zip(names.items(), summary.iter_rows(), strict=True)
    ]


def _number_nodes(facts: pl.DataFrame, labelled: list[str]) -> tuple[pl.DataFrame, pl.DataFrame]:
    """A value is a node of its relation alone, so age 23 and number 23 are never a bridge."""
    no_scope = pl.lit(-1, pl.Int32)
    scope = pl.when(pl.col("kind") != NodeKind.ENTITY.value).then("relation").otherwise(no_scope)
    heads = facts.select(
        id="head",
        scope=no_scope,
        kind=pl.lit(NodeKind.ENTITY.value, pl.UInt8),
        value=pl.lit(None, pl.Float64),
    )
    ends = pl.concat([heads, facts.select(id="tail", scope=scope, kind="kind", value="value")])
    named = pl.DataFrame({"id": labelled}, {"id": pl.String}).with_columns(
        scope=no_scope, kind=pl.lit(NodeKind.ENTITY.value, pl.UInt8), value=pl.lit(None, pl.Float64)
    )
    nodes = pl.concat([ends, named]).unique(["id", "scope"], keep="first", maintain_order=True)
    numbers = nodes.select("id", "scope", node=pl.int_range(pl.len(), dtype=pl.Int32))
    ends = ends.join(numbers, on=["id", "scope"], how="left", maintain_order="left")
    return nodes, facts.with_columns(head=ends["node"][: len(facts)], tail=ends["node"][len(facts) :])


def sorted_edges(facts: pl.DataFrame, relations: list[Relation], first_fact: int) -> tuple[Array, Array]:
    """Each edge's owner, and its step, target and citation, sorted by owner and step.

    A citation is twice the fact's number, plus one where the edge runs from its tail to its head.
    """
    facts = facts.with_columns(citation=2 * (first_fact + pl.int_range(pl.len(), dtype=pl.Int32)))
    mutual = facts.filter(pl.col("relation").is_in([n for n, kind in enumerate(relations) if kind.mutual]))
    step, citation = 2 * pl.col("relation"), pl.col("citation")
    edges = pl.concat(
        [
            facts.select(owner="head", step=step, target="tail", citation=citation),
            facts.select(owner="tail", step=step + 1, target="head", citation=citation + 1),
            mutual.select(owner="tail", step=step, target="head", citation=citation + 1),
            mutual.select(owner="head", step=step + 1, target="tail", citation=citation),
        ]
    ).sort(pl.col("owner").cast(pl.Int64) * 2 * len(relations) + pl.col("step"), maintain_order=True)
    return edges["owner"].to_numpy(), edges.drop("owner").cast(pl.Int32).to_numpy(order="c")


def step_overlap(owners: Array, steps: Array, step_count: int) -> scipy.sparse.csr_array:
    """For each pair of steps, how many of `owners` offer both."""
    shape = (owners.max(initial=0) + 1, step_count)
    offered = scipy.sparse.csr_array((np.ones(len(steps), bool), (owners, steps)), shape).astype(np.int32)
    return (offered.T @ offered).tocsr()


def write_segment(
    folder: Path,
    nodes: pl.DataFrame,
    labels: Mapping[str, list[str]],
    facts: pl.DataFrame,
    adjacency: tuple[Array, Array, Array],
    removed: Array | None = None,
) -> None:
    owners, offsets, edges = adjacency
    names = {identifier: called[0] for identifier, called in labels.items()}
    label = pl.when(pl.col("kind") == NodeKind.ENTITY.value).then(
        pl.col("id").replace_strict(names, default="", return_dtype=pl.String)
    )
    weights = facts["weight"].to_numpy()
    save_strings(folder, "ids", nodes["id"])
    save_strings(folder, "labels", nodes.select(label.otherwise(pl.lit(""))).to_series())
    arrays = {
        "kinds": nodes["kind"].to_numpy(),
        "values": nodes["value"].to_numpy(),
        "owners": owners.astype(np.int32),
        "offsets": offsets.astype(np.int64),
        "edges": edges,
        "weights": weights if (weights != 1).any() else weights[:0],
        "sources": facts.select("file", "row").to_numpy(order="c"),
        "removed": np.asarray([] if removed is None else removed, np.int32),
    }
    save_arrays(folder, arrays)


def write_schema(folder: Path, relations: list[Relation], overlap: scipy.sparse.csr_array) -> None:
    (folder / "relations.json").write_bytes(orjson.dumps([asdict(relation) for relation in relations]))
    overlap.sort_indices()
    counts = overlap.diagonal()
    arrays = {
        "step_counts": counts.astype(np.int64),
        "overlap.offsets": overlap.indptr.astype(np.int64),
        "overlap.steps": overlap.indices.astype(np.int32),
        "overlap.shares": (overlap.data / np.repeat(counts, np.diff(overlap.indptr))).astype(np.float32),
    }
    save_arrays(folder, arrays)
