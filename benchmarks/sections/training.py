"""A short run of `train` for each model: the small graph by command, and the large one in Python."""

import statistics
import time
from collections.abc import Iterator
from functools import partial
from itertools import pairwise, product
from pathlib import Path
from typing import NamedTuple

from sections.cases import INPUTS, Case, Cell, command, copy_of, peak_megabytes, seconds, size_name
from sections.graphs import folder_of, kb_of, prepare_graphs

CORNER = "Model"
SIZES = {0.01: "CLI", 0.05: "Python"}

_ASKED = 30


class Run(NamedTuple):
    file: str | None
    count: int
    settings: dict[str, object]
    encoder: str | None = None


# In this order, since the question models build on the embeddings.
RUNS = {
    "paths": Run("examples.jsonl", 100, {"practice": 1000, "practice_epochs": 1, "example_steps": 15}),
    "embeddings": Run(None, 0, {"epochs": 1}),
    "embedkgqa": Run("examples.jsonl", 300, {"epochs": 1}),
    "question-gcn": Run("examples.jsonl", 300, {"epochs": 1}),
    "fused": Run("choices.jsonl", 100, {}),
    "gatv2": Run(
        "choices.jsonl", 40, {"epochs": 1, "concepts": "dictionary"}, "sentence-transformers/all-MiniLM-L6-v2"
    ),
}


def prepare() -> None:
    prepare_graphs(*SIZES)


def cases() -> Iterator[Case]:
    for millions, model in product(SIZES, RUNS):
        yield Case(f"{model}, {size_name(millions)}", partial(_measure, model, millions))


def _measure(model: str, millions: float) -> list[Cell]:
    run, interface, size = RUNS[model], SIZES[millions], size_name(millions)
    path = INPUTS / f"trained-{size}" / ("embeddings" if model in ("embedkgqa", "question-gcn") else model)
    if path.name == model or not path.exists():
        copy_of(kb_of(millions), path)
    files = []
    if run.file:
        lines = (folder_of(millions) / run.file).read_text().splitlines(keepends=True)
        files = [path.with_name("train.jsonl"), path.with_name("test.jsonl")]
        files[0].write_text("".join(lines[: run.count]))
        files[1].write_text("".join(lines[-_ASKED:]))
    figures = (_by_command if interface == "CLI" else _in_python)(path, model, run, files)
    return [(f"`{model}`", f"{size}: {name}", figure) for name, figure in figures.items()]


def _by_command(path: Path, model: str, run: Run, files: list[Path]) -> dict[str, str]:
    options = [f"--set={name}={value}" for name, value in run.settings.items()]
    options += ["--encoder", run.encoder] if run.encoder else ["--forget"] * (model == "paths")
    took = seconds(command, "train", path, *files[:1], "--model", model, *options)
    return {"CLI, s": f"{took:.1f}", "MB": str(peak_megabytes("CLI"))}


def _in_python(path: Path, model: str, run: Run, files: list[Path]) -> dict[str, str]:
    from torch.optim.optimizer import register_optimizer_step_post_hook

    import hoptrail

    kb, steps = hoptrail.open(path), []
    register_optimizer_step_post_hook(lambda *_: steps.append(time.perf_counter()))
    took = seconds(
        kb.train, files[:1], model=model, encoder=run.encoder, settings=run.settings, forget=model == "paths"
    )
    figures = {"Python, s": f"{took:.1f}", "MB": str(peak_megabytes("Python"))}
    if len(steps) > 1:
        figures["batches a second"] = f"{1 / statistics.median(b - a for a, b in pairwise(steps)):.1f}"
    if files:
        kb.evaluate(files[1], model=model)  # loads the model
        figures["ms a question"] = f"{1000 * seconds(kb.evaluate, files[1], model=model) / _ASKED:.1f}"
    return figures
