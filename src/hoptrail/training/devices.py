"""Where torch runs: on a GPU if there is one, and in bfloat16 where the hardware has it."""

import os
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import fields, is_dataclass, replace
from typing import Any, TypeVar, cast

import torch

Batch = TypeVar("Batch")


def best_device() -> torch.device:
    if not torch.cuda.is_available():
        return torch.device("cpu")
    return torch.device("cuda", int(os.environ.get("LOCAL_RANK", 0)) % torch.cuda.device_count())


@contextmanager
def placed(model: torch.nn.Module, device: torch.device) -> Iterator[None]:
    """For a while, `model` is on `device`."""
    home = next(model.parameters()).device
    try:
        model.to(device)
        yield
    finally:
        model.to(home)


@contextmanager
def making_on(device: torch.device) -> Iterator[None]:
    """New tensors, and those of `torch.as_tensor`, are on `device`."""
    if device.type == "cpu":  # the default, and asking for it slows every call
        yield
    else:
        with device:
            yield


def mixed_precision(device: torch.device, wanted: bool = True) -> AbstractContextManager[Any]:
    if device.type == "cuda":
        is_native = torch.cuda.is_bf16_supported(including_emulation=False)
    else:
        is_native = device.type == "cpu" and torch.cpu._is_avx512_bf16_supported()
    return torch.autocast("cuda" if device.type == "cuda" else "cpu", torch.bfloat16, wanted and is_native)


def moved(batch: Batch, device: torch.device) -> Batch:
    """A tensor, or a dataclass or named tuple of them. Anything else stays as it is."""
    given: Any = batch
    if isinstance(given, torch.Tensor):
        given = given.to(device)
    elif is_dataclass(given) and not isinstance(given, type):
        given = replace(
            given, **{each.name: moved(getattr(given, each.name), device) for each in fields(given)}
        )
    elif hasattr(given, "_make"):
        given = given._make(moved(each, device) for each in given)
    return cast(Batch, given)
