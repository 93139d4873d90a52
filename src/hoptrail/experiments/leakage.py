"""Experiments that keep what the graph knows about the test questions from the model."""

from dataclasses import replace
from statistics import fmean

import numpy as np

from hoptrail.arrays import Array
from hoptrail.errors import HoptrailError
from hoptrail.experiments.comparisons import compared
from hoptrail.experiments.study import Study
from hoptrail.experiments.table import Table
from hoptrail.graph.kernels import CITATION, TARGET


def joining_facts(study: Study) -> Array:
    """A flag for each fact that joins a test question's concepts to those of any of its choices."""
    flags = np.zeros(study.bench.grounder(study.settings).fact_numbers, bool)
    for seeds in study.bench.seeds(study.test, study.settings):
        edges = study.edges_at(np.concatenate(seeds.choices))
        flags[edges[np.isin(edges[:, TARGET], seeds.question), CITATION] >> 1] = True
    return flags


def without_joining_facts(study: Study) -> Study:
    flags = joining_facts(study)
    return replace(study, hidden_in_training=flags, hidden_in_testing=flags)


def with_graph_split(study: Study) -> Study:
    """Half of the facts at random are for training, and the others, with those that join, for testing."""
    joining = joining_facts(study)
    is_for_testing = joining | (np.random.default_rng(study.seed).random(len(joining)) < 0.5)
    return replace(study, hidden_in_training=is_for_testing, hidden_in_testing=~is_for_testing)


def leakage(study: Study) -> Table:
    return compared(
        {
            "whole graph": study,
            "joining facts removed": without_joining_facts(study),
            "graph split in two": with_graph_split(study),
        }
    )


def cross_validation(study: Study, folds: int) -> Table:
    """Each fold of the training questions is the test set once. Training still stops early on dev."""
    if folds > len(study.train):
        raise HoptrailError(f"{len(study.train)} questions cannot make {folds} folds.")
    fold_of = np.random.default_rng(study.seed).permutation(len(study.train)) % folds
    scores = []
    for fold in range(folds):
        own = replace(study, train=study.train[fold_of != fold], test=study.train[fold_of == fold])
        scores.append([100 * each.run().test for each in (own, with_graph_split(own))])
    rows: list[tuple[str | float | None, ...]] = [(str(fold), *own) for fold, own in enumerate(scores, 1)]
    return Table(
        ("fold", "whole graph", "graph split in two"),
        [*rows, ("mean", *map(fmean, zip(*scores, strict=True)))],
    )
