"""The command that repeats the experiments of the paper behind `gatv2`."""

from pathlib import Path
from typing import Annotated

import orjson
from typer import Argument, Option

import hoptrail
from hoptrail.cli import render
from hoptrail.cli.options import KB, Encoder, Json, Set, parse_settings
from hoptrail.errors import HoptrailError

_NAMES = "baseline, ablations, control, half, folds, tfidf, alignment, edges, leakage, errors, latency"


def experiment(
    kb: KB,
    names: Annotated[list[str], Argument(metavar="NAME...", help=f"Any of: {_NAMES}.")],
    train: Annotated[list[Path], Option(metavar="FILE", help="Questions with choices to learn from.")],
    dev: Annotated[list[Path], Option(metavar="FILE", help="Questions on which training stops early.")],
    out: Annotated[Path, Option("--out", "-o", metavar="FOLDER", help="Keeps the runs, to be used again.")],
    test: Annotated[list[Path] | None, Option(metavar="FILE", help="Questions to score.")] = None,
    in_house: Annotated[
        Path | None, Option(metavar="FILE", help="The ids to train on; the rest of --train is the test set.")
    ] = None,
    sample: Annotated[int | None, Option(metavar="N", min=2, help="Train on so many questions.")] = None,
    folds: Annotated[int, Option(metavar="N", min=2, help="For cross-validation.")] = 5,
    encoder: Encoder = None,
    seed: Annotated[
        int, Option(metavar="N", min=0, max=2**32 - 1, help="Unless the experiment has its own.")
    ] = 42,
    settings: Set = None,
    as_json: Json = False,
) -> None:
    """Train variants of the gatv2 model and compare them. The KB is not changed."""
    from hoptrail.models.settings import PAIR_ENCODER, Gatv2Settings
    from hoptrail.settings import parse

    if unknown := [name for name in names if name not in _NAMES.split(", ")]:
        raise HoptrailError(f"There is no experiment {unknown[0]!r}; choose from {_NAMES}.")
    opened, chosen = hoptrail.open(kb), parse(Gatv2Settings, parse_settings(settings))
    if chosen.graph == "none":
        raise HoptrailError("The experiments are about the graph, so they cannot go with graph=none.")
    from hoptrail.experiments.catalogue import experiments, read_splits
    from hoptrail.experiments.study import Study
    from hoptrail.training.workbench import Workbench

    taught, watched, tested = read_splits(train, dev, test or (), in_house)
    try:
        bench = Workbench(out, opened.names, taught, encoder or PAIR_ENCODER, seed)
        study = Study(bench, taught.sample(sample, seed) if sample else taught, watched, tested, chosen, seed)
        for name in names:
            table = experiments(folds)[name](study)
            if as_json:
                rows = [dict(zip(table.columns, row, strict=True)) for row in table.rows]
                line = orjson.dumps({"experiment": name, "rows": rows}, option=orjson.OPT_SERIALIZE_NUMPY)
                print(line.decode(), flush=True)
            else:
                render.line(name)
                render.table(table.columns, [list(map(_shown, table.columns, row)) for row in table.rows])
    except OSError as error:
        raise HoptrailError(f"{out} could not be written ({error.strerror or error}).") from None


def _shown(column: str, cell: str | float | None) -> str:
    if isinstance(cell, float):
        return f"{cell:.3f}" if column == "p" else f"{cell:.1f}"
    return "" if cell is None else str(cell)
