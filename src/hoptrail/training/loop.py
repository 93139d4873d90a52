"""The training loop, for any model."""

import math
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import islice
from pathlib import Path
from typing import TypeVar

import numpy as np
import torch

from hoptrail.arrays import Array
from hoptrail.progress import track
from hoptrail.training.checkpoint import Checkpoint
from hoptrail.training.devices import best_device, making_on, mixed_precision, moved, placed
from hoptrail.training.stopping import EarlyStopping
from hoptrail.training.workers import current_workers

Batch = TypeVar("Batch")

_WARM_UP = 0.05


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
    divisible: bool = True,
    bfloat16: bool = False,
    checkpoint: Path | None = None,
) -> list[float]:
    """Train for `steps` batches, the rate rising briefly and then falling to nothing. Gives each one's loss.

    The optimizer is AdamW unless one is given, and a group's `pace` multiplies its rate. With `stopping`,
    the model ends with its best weights. Workers divide a batch between them if it is `divisible`:
    a sequence whose loss is the mean over its rows. Otherwise each trains alone.
    """
    device, workers = best_device(), current_workers()
    is_shared = divisible and workers.count > 1
    warm_up = max(1, int(_WARM_UP * steps))
    with placed(model, device):
        optimizer = optimizer or torch.optim.AdamW(model.parameters(), weight_decay=0.05, fused=True)
        optimizer.load_state_dict(optimizer.state_dict())  # which moves its state to the device
        saved = Checkpoint(checkpoint, model, optimizer, stopping) if checkpoint else None
        losses = saved.restore() if saved else []
        workers.agree(model.parameters())
        model.train()
        for batch in track(islice(batches, len(losses), steps), description, steps - len(losses)):
            if stopping and stopping.is_done:
                break
            rate = learning_rate * min((len(losses) + 1) / warm_up, 1 - len(losses) / steps)
            for group in optimizer.param_groups:
                group["lr"] = rate * group.get("pace", 1)
            optimizer.zero_grad()
            own, weight = workers.share(batch) if is_shared else (batch, 1)
            with making_on(device), mixed_precision(device, bfloat16):
                loss = loss_of(moved(own, device)) * weight
            loss.backward()
            losses.append(workers.add_up(loss.detach(), model.parameters()) if is_shared else loss.detach())
            if clip:
                torch.nn.utils.clip_grad_norm_(model.parameters(), 1.0, foreach=True)
            optimizer.step()
            if stopping and len(losses) % stopping.every == 0:
                with making_on(device), mixed_precision(device, bfloat16):
                    stopping.watch(model)
            if saved:
                saved.save_if_due(losses)
        optimizer.zero_grad()
        if stopping:
            model.load_state_dict(stopping.weights, strict=False)
    model.eval()
    return [loss.item() for loss in losses]


@contextmanager
def seeded(seed: int) -> Iterator[None]:
    """Seed torch for a while: the caller's random numbers are not ours to reset."""
    with torch.random.fork_rng(devices=[device] if (device := best_device()).type == "cuda" else []):
        torch.manual_seed(seed)
        yield


def shuffled(count: int, size: int, chance: np.random.Generator) -> Iterator[Array]:
    """Endless batches of up to `size` places below `count`, each place once an epoch."""
    while True:
        yield from np.array_split(chance.permutation(count), math.ceil(count / size))
