"""Experiments that train variants of the model, and compare their accuracies."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from statistics import fmean, stdev
from typing import Any

import numpy as np
from scipy.stats import ttest_rel

from hoptrail.experiments.study import Study
from hoptrail.experiments.table import Table

SEEDS = (42, 123, 2024)

_Variants = dict[str, dict[str, Any]]

_BASELINES: _Variants = {"gatv2": {}, "text only": {"graph": "none"}}
_ABLATIONS: _Variants = _BASELINES | {
    "GAT": {"graph": "gat"},
    "no pruning": {"pruning": False},
    "frozen GNN": {"frozen_graph": True},
    "naive fusion": {"projection": False},
}
_CONTROLS: _Variants = _BASELINES | {
    "text and path counts": {"graph": "counts"},
    "GATv2 alone": {"text": False},
    "path counts alone": {"graph": "counts", "text": False},
}


def compared(studies: Mapping[str, Study]) -> Table:
    outcomes = {name: study.run() for name, study in studies.items()}
    return Table(
        ("variant", "dev", "test", "epochs", "nodes", "facts"),
        [
            (name, 100 * each.dev, 100 * each.test, each.epochs, each.nodes, each.facts)
            for name, each in outcomes.items()
        ],
    )


def baseline(study: Study) -> Table:
    return compared({name: study.having(**own) for name, own in _BASELINES.items()})


def control(study: Study) -> Table:
    return compared({name: study.having(**own) for name, own in _CONTROLS.items()})


def half(study: Study) -> Table:
    some = study.train[np.random.default_rng(study.seed).permutation(len(study.train))[::2]]
    return compared(
        {
            f"{name}, {len(train):,} questions": replace(study, train=train).having(**own)
            for name, own in _BASELINES.items()
            for train in (study.train, some)
        }
    )


def sweep(setting: str, values: Sequence[float], **fixed: Any) -> Callable[[Study], Table]:
    return lambda study: compared(
        {f"{setting}={value}": study.having(**{setting: value}, **fixed) for value in values}
    )


def ablations(study: Study) -> Table:
    """`p` is of a two-tailed t-test against the full model's test accuracies, paired by seed."""
    outcomes = {
        name: [replace(study, seed=seed).having(**own).run() for seed in SEEDS]
        for name, own in _ABLATIONS.items()
    }
    rows: list[tuple[str | float | None, ...]] = []
    full = [100 * each.test for each in outcomes["gatv2"]]
    for name, own in outcomes.items():
        dev, test = [100 * each.dev for each in own], [100 * each.test for each in own]
        rows.append((name, fmean(dev), stdev(dev), fmean(test), stdev(test), paired_p(test, full)))
    return Table(("variant", "dev", "dev deviation", "test", "test deviation", "p"), rows)


def paired_p(first: Sequence[float], second: Sequence[float]) -> float | None:
    """None where the differences do not vary, which leaves the test undefined."""
    return float(ttest_rel(first, second).pvalue) if np.ptp(np.subtract(first, second)) > 1e-9 else None
