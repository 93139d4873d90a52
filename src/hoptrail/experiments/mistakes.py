"""Where the model errs: by the size and the coverage of the right choice's subgraph, and by its rivals."""

import numpy as np

from hoptrail.arrays import Array
from hoptrail.experiments.study import Study
from hoptrail.experiments.table import Table
from hoptrail.graph.kernels import TARGET

_SPARSE_BELOW = 10  # nodes
_CLOSE_FROM = 0.6  # cosine
_COVERED_FROM = 50  # per cent


def error_analysis(study: Study) -> Table:
    """Coverage is the subgraph's share of the concepts, and of the nodes that join both sides in the KB."""
    wrong, grounder = 1 - study.run().credits, study.bench.grounder(study.settings)
    candidates, measures = study.bench.candidates(study.test, study.settings), []
    for found, seeds, answer in zip(
        candidates, grounder.seeds(candidates), study.test.answers(), strict=True
    ):
        nodes, sides = grounder.subgraphs(seeds)[answer].nodes, (seeds.question, seeds.choices[answer])
        from_question, from_choice = (study.edges_at(side)[:, TARGET] for side in sides)
        between = np.intersect1d(from_question, from_choice)
        relevant = np.unique(np.concatenate([between, *sides]))
        vectors = found.vectors[1:].astype(np.float32)
        nearest = np.delete(vectors @ vectors[answer], answer).max()
        measures.append((len(nodes), nearest, 100 * np.isin(relevant, nodes).mean() if len(relevant) else 0))
    sizes, nearness, coverage = np.array(measures).T
    groups = {
        "all": np.ones(len(wrong), bool),
        f"sparse subgraph (under {_SPARSE_BELOW} nodes)": sizes < _SPARSE_BELOW,
        f"close distractor (cosine {_CLOSE_FROM} or more)": nearness >= _CLOSE_FROM,
        f"coverage under {_COVERED_FROM}%": coverage < _COVERED_FROM,
    }
    return Table(
        ("questions", "share of all", "share of errors", "wrong", "coverage"),
        [
            (name, 100 * own.mean(), _mean(100 * own, wrong), _mean(100 * wrong, own), _mean(coverage, own))
            for name, own in groups.items()
        ],
    )


def _mean(values: Array, weights: Array) -> float | None:
    return float(np.average(values, weights=weights)) if weights.any() else None
