"""Stopping when a model no longer improves."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field

import torch

from hoptrail.training.workers import current_workers

LEAST_TO_HOLD_OUT = 200
MOST_WATCHED = 1000
"""Without dev questions, a tenth of the examples stand in for them, within these bounds."""


@dataclass(slots=True)
class EarlyStopping:
    """Scores a model after every `every` batches, until `patience` scores in a row are below the best."""

    score: Callable[[], float]
    every: int
    patience: int
    scores: list[float] = field(default_factory=list)
    weights: dict[str, torch.Tensor] = field(default_factory=dict)

    @property
    def best(self) -> float:
        return max(self.scores, default=-math.inf)

    @property
    def is_done(self) -> bool:
        return bool(self.scores) and len(self.scores) - 1 - self.scores.index(self.best) >= self.patience

    def watch(self, model: torch.nn.Module) -> None:
        model.eval()
        with torch.no_grad():
            score = current_workers().first_number(self.score())  # so that all stop at the same step
        model.train()
        if score >= self.best:
            self.weights = {name: each.to("cpu", copy=True) for name, each in changing(model).items()}
        self.scores.append(score)


def changing(model: torch.nn.Module) -> dict[str, torch.Tensor]:
    """The model's state without its frozen weights."""
    frozen = {name for name, each in model.named_parameters() if not each.requires_grad}
    return {name: each for name, each in model.state_dict().items() if name not in frozen}
