"""From tables of nodes and facts to the arrays of a segment and its schema.

Nodes have an `id`, a `kind`, a `value` and a `label`. Facts have a `head`, a `relation` and a `tail` by
number, a `weight`, a `file` and a `row`.
"""

from dataclasses import replace
from pathlib import Path

import numpy as np
import orjson
import polars as pl

from hoptrail.arrays import Array, save_arrays, save_strings
from hoptrail.errors import HoptrailError
from hoptrail.graph.kernels import Layer
from hoptrail.graph.schema import Relation
from hoptrail.graph.segment import NodeKind

MAX_FACTS = 2**30 - 1
TRIPLE = ["head", "relation", "tail"]


def fact_ends(facts: pl.DataFrame) -> pl.DataFrame:
    """Every head and then every tail, as a node with a `scope`: its relation if it is a value, or -1.

    A value is a node of its relation alone, so age 23 and number 23 are never a bridge.
    """
    scope = pl.when(pl.col("kind") != NodeKind.ENTITY.value).then("relation").otherwise(-1)
    tails = facts.select(id="tail", scope=scope.cast(pl.Int32), kind="kind", value="value")
    return pl.concat([entities(facts["head"]), tails])


def entities(ids: pl.Series) -> pl.DataFrame:
    return (
        ids.cast(pl.String)
        .to_frame("id")
        .with_columns(
            scope=pl.lit(-1, pl.Int32),
            kind=pl.lit(NodeKind.ENTITY.value, pl.UInt8),
            value=pl.lit(None, pl.Float64),
        )
    )


def number_nodes(ends: pl.DataFrame) -> tuple[pl.DataFrame, Array]:
    """The distinct nodes in order of appearance, and the number of each of `ends`."""
    # Hashing text is the slow part, and one column hashes far quicker than two.
    first = _first_places(_first_places(ends["id"]).cast(pl.Int64) * 2**31 + ends["scope"]).to_numpy()
    is_first = first == np.arange(len(first))
    return ends.filter(is_first), (np.cumsum(is_first, dtype=np.int32) - 1)[first]


def _first_places(keys: pl.Series) -> pl.Series:
    return keys.to_frame("key").with_row_index().select(pl.col("index").first().over("key")).to_series()


def write_base(folder: Path, nodes: pl.DataFrame, facts: pl.DataFrame, relations: list[Relation]) -> None:
    """A segment that stands alone. Each relation's count of facts and usual kind are worked out here."""
    import scipy.sparse

    if len(facts) > MAX_FACTS:
        raise HoptrailError(
            f"A KB holds at most {MAX_FACTS:,} facts, and this one would have {len(facts):,}."
        )
    kinds = nodes["kind"].to_numpy()[facts["tail"].to_numpy()]
    cells = facts["relation"].to_numpy() * len(NodeKind) + kinds
    counts = np.bincount(cells, minlength=len(relations) * len(NodeKind)).reshape(len(relations), -1)
    relations = [
        replace(relation, facts=int(own.sum()), kind=int(own.argmax()) if own.any() else relation.kind)
        for relation, own in zip(relations, counts, strict=True)
    ]
    owners, edges = sorted_edges(facts, relations, first_fact=0)
    offsets = np.concatenate([[0], np.cumsum(np.bincount(owners, minlength=len(nodes)))])
    write_segment(folder, nodes, facts, (owners[:0], offsets, edges, fact_weights(facts)))
    shape = (len(nodes), 2 * len(relations))
    offered = scipy.sparse.csr_array((np.ones(len(edges), bool), edges[:, 0].copy(), offsets), shape)
    offered.sum_duplicates()
    overlap = (offered.T.astype(np.int32) @ offered.astype(np.int32)).tocoo()
    write_schema(
        folder, relations, pl.DataFrame({"step": overlap.row, "other": overlap.col, "count": overlap.data})
    )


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


def fact_weights(facts: pl.DataFrame) -> Array:
    weights = facts["weight"].fill_null(1).to_numpy()
    return weights if (weights != 1).any() else weights[:0]


def write_segment(
    folder: Path, nodes: pl.DataFrame, facts: pl.DataFrame, layer: Layer, removed: Array | None = None
) -> None:
    save_strings(folder, "ids", nodes["id"])
    save_strings(folder, "labels", nodes["label"])
    arrays = {
        "kinds": nodes["kind"].to_numpy(),
        "values": nodes["value"].to_numpy(),
        **dict(zip(("owners", "offsets", "edges", "weights"), layer, strict=True)),
        "sources": facts.select("file", "row").to_numpy(order="c"),
        "removed": np.asarray([] if removed is None else removed, np.int32),
    }
    save_arrays(folder, arrays)


def write_schema(folder: Path, relations: list[Relation], overlap: pl.DataFrame) -> None:
    """`overlap` has, for each `step` and `other`, the `count` of nodes that offer both."""
    (folder / "relations.json").write_bytes(orjson.dumps(relations))
    steps, others, counts = overlap.sort("step", "other").select("step", "other", "count").to_numpy().T
    step_counts = np.zeros(2 * len(relations), np.int64)
    step_counts[steps[steps == others]] = counts[steps == others]
    arrays = {
        "step_counts": step_counts,
        "overlap.offsets": np.searchsorted(steps, np.arange(len(step_counts) + 1)).astype(np.int64),
        "overlap.steps": others.astype(np.int32),
        "overlap.shares": (counts / step_counts[steps]).astype(np.float32),
        "overlap.counts": counts.astype(np.int32),
    }
    save_arrays(folder, arrays)
