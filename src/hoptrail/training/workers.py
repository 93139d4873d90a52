"""Processes that train one model together, as `torchrun` and `accelerate launch` start them."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from datetime import timedelta
from pathlib import Path
from typing import Any

import torch
from torch import Tensor, distributed

from hoptrail.errors import HoptrailError
from hoptrail.folder import Writer, rehearsing, writing
from hoptrail.training.devices import best_device

_LONGEST_WAIT = timedelta(hours=6)  # each worker prepares its own lessons, and machines differ


@dataclass(frozen=True, slots=True)
class Workers:
    rank: int = 0
    count: int = 1

    def share(self, batch: Any) -> tuple[Any, float]:
        """This worker's rows of `batch`, and the weight of their mean loss."""
        if len(batch) < self.count:
            return batch, 1 / self.count
        own = batch[self.rank :: self.count]
        return own, len(own) / len(batch)

    def add_up(self, loss: Tensor, parameters: Iterable[Tensor]) -> Tensor:
        """Sum the gradients over all workers, in one exchange, and give the summed loss."""
        trained = [each for each in parameters if each.requires_grad]
        slopes = [torch.zeros_like(each) if each.grad is None else each.grad for each in trained]
        flat = torch.cat([loss.reshape(1), *(each.flatten() for each in slopes)])
        distributed.all_reduce(flat)
        for parameter, summed in zip(
            trained, flat[1:].split([each.numel() for each in trained]), strict=True
        ):
            parameter.grad = summed.view_as(parameter)
        return flat[0].clone()

    def agree(self, tensors: Iterable[Tensor]) -> None:
        """Give `tensors` the first worker's values."""
        if self.count > 1:
            for tensor in tensors:
                distributed.broadcast(tensor.detach(), 0)

    def first_number(self, number: float) -> float:
        held = torch.tensor(number, dtype=torch.float64, device="cpu")
        self.agree([held])
        return held.item()

    def first_bytes(self, content: bytes) -> bytes:
        if self.count == 1 or not (size := int(self.first_number(len(content)))):
            return content if self.rank == 0 else b""
        buffer = bytearray(content if self.rank == 0 else size)
        self.agree([torch.frombuffer(buffer, dtype=torch.uint8)])
        return bytes(buffer)


_current: ContextVar[Workers | None] = ContextVar("workers", default=None)


def current_workers() -> Workers:
    return _current.get() or Workers()


@contextmanager
def writing_together(root: Path) -> Iterator[Writer]:
    """As `writing`, in every worker. All do the same work, and only the first one's is kept."""
    is_ours = not distributed.is_initialized()
    if is_ours:
        if (device := best_device()).type == "cuda":
            torch.cuda.set_device(device)
        try:
            backend = "cpu:gloo,cuda:nccl" if device.type == "cuda" else "gloo"
            distributed.init_process_group(backend, timeout=_LONGEST_WAIT)
        except ValueError as error:
            raise HoptrailError(f"Start distributed training with torchrun ({error}).") from None
    workers = Workers(distributed.get_rank(), distributed.get_world_size())
    token = _current.set(workers)
    try:
        with rehearsing(root) if workers.rank else writing(root) as writer:
            yield writer
            distributed.barrier()  # publishing deletes parts that the others may still be reading
        distributed.barrier()
    finally:
        _current.reset(token)
        if is_ours:
            distributed.destroy_process_group()
