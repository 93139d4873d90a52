"""The experiments by name, and the study that they share."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

import numpy as np

from hoptrail.choosing.examples import read_checked
from hoptrail.errors import HoptrailError
from hoptrail.experiments import comparisons, leakage
from hoptrail.experiments.latency import latency
from hoptrail.experiments.mistakes import error_analysis
from hoptrail.experiments.study import Study
from hoptrail.experiments.table import Table
from hoptrail.formats.in_house import in_house_split
from hoptrail.training.workbench import Split


def experiments(folds: int) -> dict[str, Callable[[Study], Table]]:
    return {
        "baseline": comparisons.baseline,
        "ablations": comparisons.ablations,
        "control": comparisons.control,
        "half": comparisons.half,
        "folds": partial(leakage.cross_validation, folds=folds),
        # With a floor on the number of phrases, the share would seldom matter.
        "tfidf": comparisons.sweep("tfidf", (0.2, 0.3, 0.4), fewest_phrases=1),
        "alignment": comparisons.sweep("alignment", (0.3, 0.4, 0.6, 1.0)),
        "edges": comparisons.sweep("edges", (0.25, 0.35, 0.45)),
        "leakage": leakage.leakage,
        "errors": error_analysis,
        "latency": latency,
    }


def read_splits(
    train: Sequence[Path], dev: Sequence[Path], test: Sequence[Path], in_house: Path | None
) -> tuple[Split, Split, Split]:
    if bool(test) == bool(in_house):
        raise HoptrailError("Give the test questions with either --test or --in-house.")
    taught, watched, tested = (
        Split.whole(read_checked(each, need_answers=True)) for each in (train, dev, test)
    )
    if in_house:
        ids = {each.id for each in in_house_split(taught.pool, in_house)[0]}
        is_taught = np.array([each.id in ids for each in taught.pool])
        taught, tested = taught[is_taught], taught[~is_taught]
    if len(taught) < 2 or not (watched and tested):
        raise HoptrailError("An experiment needs two training questions, a dev question and a test question.")
    return taught, watched, tested
