"""The training loop, for any model."""

from collections.abc import Callable, Iterator
from itertools import islice
from typing import TypeVar

import torch

from hoptrail.progress import track

Batch = TypeVar("Batch")

_WARM_UP = 0.05


def fit(
    model: torch.nn.Module,
    loss_of: Callable[[Batch], torch.Tensor],
    batches: Iterator[Batch],
    steps: int,
    learning_rate: float,
    description: str,
) -> None:
    """AdamW for `steps` batches, the rate rising briefly and then falling to nothing."""
    optimizer = torch.optim.AdamW(model.parameters(), learning_rate, weight_decay=0.05, fused=True)
    warm_up = max(1, int(_WARM_UP * steps))
    schedule = torch.optim.lr_scheduler.LambdaLR(
        optimizer, lambda step: min((step + 1) / warm_up, 1 - step / steps)
    )
    model.train()
    for batch in track(islice(batches, steps), description, steps):
        optimizer.zero_grad()
        loss_of(batch).backward()
        torch.nn.utils.clip_grad_norm_(model.parameters(), 1.0, foreach=True)
        optimizer.step()
        schedule.step()
    model.eval()
