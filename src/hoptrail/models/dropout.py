"""Dropout that is quick on a CPU, where torch draws its masks on one core, 64 random bits to a place."""

import torch
from torch import Tensor

_LEVELS = 2**16


def dropped(values: Tensor, share: float) -> Tensor:
    if not share or not values.is_cpu:
        return torch.nn.functional.dropout(values, share)
    bits = torch.empty(-(-values.numel() // 4), dtype=torch.int64).random_(-(2**63), None)
    draws = bits.view(torch.int16)[: values.numel()].view(values.shape)
    return values * (draws >= int((share - 0.5) * _LEVELS)).to(values.dtype).div_(1 - share)
