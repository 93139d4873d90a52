"""The time that each stage takes for one question, and the peak memory."""

import sys
import time
from dataclasses import replace
from statistics import median

import numpy as np
import torch

from hoptrail.experiments.study import Study
from hoptrail.experiments.table import Table
from hoptrail.models.pair_graphs import joined
from hoptrail.training.devices import best_device, making_on, placed
from hoptrail.training.pairs import teach
from hoptrail.training.workbench import asked

_WARM_UP, _TIMED, _TRAINING_STEPS = 3, 30, 3
_STAGES = ("concepts", "subgraphs", "text encoder", "graph branch and fusion")


def latency(study: Study) -> Table:
    """Medians. The weights are as training starts, since their values do not change the work."""
    settings, device = study.settings, best_device()
    model, grounder, marks = study.bench.model(settings, study.seed), study.bench.grounder(settings), []

    def now() -> float:
        if device.type == "cuda":
            torch.cuda.synchronize()
        return 1000 * time.perf_counter()

    with placed(model.network, device), making_on(device), torch.no_grad():
        for question in asked(study.test[: _WARM_UP + _TIMED].examples()):
            began = now()
            seeds, found = grounder.concepts([question])[0], now()
            graphs, gathered = grounder.subgraphs(seeds), now()
            texts = model.texts([question])
            read, encoded = model.network.read(texts.batch(np.arange(len(graphs))) if texts else None), now()
            model.network(read, joined(graphs, grounder.vectors))
            marks.append([began, found, gathered, encoded, now()])
    spans = np.diff(marks[min(_WARM_UP, len(marks) - 1) :])
    rows: list[tuple[str | float | None, ...]] = [
        (f"{stage}, ms", median(own)) for stage, own in zip(_STAGES, spans.T.tolist(), strict=True)
    ]
    rows += [
        ("all stages, ms", median(spans.sum(axis=1).tolist())),
        ("peak memory answering, MB", _peak(device)),
    ]
    some = study.train.whole(study.train[: _TRAINING_STEPS * settings.batch_size].examples())
    lessons = (study.bench.pairs(some, model, settings), some.answers())
    began = now()
    teach(model, lessons, None, replace(settings, epochs=1), study.seed, None)
    rows += [("questions trained a second", 1000 * len(some) / (now() - began))]
    return Table(("measure", "value"), [*rows, ("peak memory training, MB", _peak(device))])


def _peak(device: torch.device) -> float | None:
    if device.type == "cuda":
        return torch.cuda.max_memory_allocated() / 1e6
    if sys.platform == "win32":
        return None
    import resource

    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)
