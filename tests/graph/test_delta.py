"""A base and a delta must read as one graph."""

import numpy as np
import polars as pl
import pytest
import scipy.sparse

from hoptrail.graph.compile import sorted_edges, write_schema, write_segment
from hoptrail.graph.graph import Graph
from hoptrail.graph.kernels import offered_steps
from hoptrail.linking.index import write_index
from hoptrail.linking.names import Names
from hoptrail.retrieval.execute import execute
from hoptrail.retrieval.reading import Branch, Reading


@pytest.fixture
def names(index, tmp_path):
    """a -> b -> c, then a delta that drops b -> c, and adds b -> new and a heavier b -> a."""
    base = index([("a", "r", "b"), ("b", "r", "c")]).graph
    relations = base.schema.relations
    nodes = pl.DataFrame({"id": ["new"], "kind": [0], "value": [np.nan]}).cast({"kind": pl.UInt8})
    columns = {"head": [1, 1], "relation": [0, 0], "tail": [3, 0], "file": [1, 1], "row": [7, 8]}
    facts = pl.DataFrame(columns).cast(pl.Int32).with_columns(weight=pl.Series([1, 2], dtype=pl.Float32))
    owners, edges = sorted_edges(facts, relations, first_fact=2)
    distinct, starts = np.unique(owners, return_index=True)
    write_segment(tmp_path, nodes, {}, facts, (distinct, np.append(starts, len(edges)), edges), np.array([1]))
    write_schema(tmp_path, relations, scipy.sparse.csr_array(np.full((2, 2), 2)))
    write_index(tmp_path, [("new", 0)], {}, first_node=3)
    return Names(Graph([base.segments[0].folder, tmp_path]))


def test_added_facts_are_walked_and_removed_ones_are_not(names):
    graph = names.graph
    outcome = execute(graph, Reading((Branch(0, (0, 0)),)))
    answers = {graph.identify(node)[0]: place for place, node in enumerate(outcome.nodes)}
    assert (graph.fact_count, sorted(answers)) == (3, ["a", "new"])
    assert [graph.source(fact[3]) for fact in outcome.evidence(answers["new"])] == [(0, 1), (1, 7)]
    assert offered_steps(graph.adjacency, 2).tolist() == []


def test_the_delta_has_its_own_names_and_weights(names):
    outcome = execute(names.graph, Reading((Branch(1, (0,)),)))
    assert outcome.nodes[outcome.ranking(0)].tolist() == names.nodes("a") + names.nodes("new") == [0, 3]
