"""The training loop, for any model."""

import math
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from copy import deepcopy
from dataclasses import dataclass, field
from itertools import islice
from typing import TypeVar

import numpy as np
import torch

from hoptrail.arrays import Array
from hoptrail.progress import track

Batch = TypeVar("Batch")

_WARM_UP = 0.05


@dataclass(slots=True)
class EarlyStopping:
    """Scores a model after every `every` batches, until `patience` scores in a row are below the best."""

    score: Callable[[], float]
    every: int
    patience: int
    best: float = -math.inf
    weights: dict[str, torch.Tensor] = field(default_factory=dict)
    _misses: int = 0

    def is_done(self, model: torch.nn.Module) -> bool:
        model.eval()
        with torch.no_grad():
            score = self.score()
        model.train()
        self._misses = 0 if score > self.best else self._misses + 1
        if score >= self.best:
            self.best, self.weights = score, deepcopy(model.state_dict())
        return self._misses >= self.patience


def fit(
    model: torch.nn.Module,
    loss_of: Callable[[Batch], torch.Tensor],
    batches: Iterator[Batch],
    steps: int,
    learning_rate: float,
    description: str,
    *,
    optimizer: torch.optim.Optimizer | None = None,
    clip: bool = True,
    stopping: EarlyStopping | None = None,
) -> None:
    """Train for `steps` batches, the rate rising briefly and then falling to nothing.

    The optimizer is AdamW unless one is given. With `stopping`, the model ends with its best weights.
    """
    optimizer = optimizer or torch.optim.AdamW(model.parameters(), weight_decay=0.05, fused=True)
    warm_up = max(1, int(_WARM_UP * steps))
    model.train()
    for step, batch in enumerate(track(islice(batches, steps), description, steps)):
        for group in optimizer.param_groups:
            group["lr"] = learning_rate * min((step + 1) / warm_up, 1 - step / steps)
        optimizer.zero_grad()
        loss_of(batch).backward()
        if clip:
            torch.nn.utils.clip_grad_norm_(model.parameters(), 1.0, foreach=True)
        optimizer.step()
        if stopping and (step + 1) % stopping.every == 0 and stopping.is_done(model):
            break
    if stopping and stopping.weights:
        model.load_state_dict(stopping.weights)
    model.eval()


@contextmanager
def seeded(seed: int) -> Iterator[None]:
    """Seed torch for a while: the caller's random numbers are not ours to reset."""
    with torch.random.fork_rng(devices=[]):
        torch.manual_seed(seed)
        yield


def shuffled(count: int, size: int, chance: np.random.Generator) -> Iterator[Array]:
    """Endless batches of up to `size` places below `count`, each place once an epoch."""
    while True:
        yield from np.array_split(chance.permutation(count), math.ceil(count / size))
