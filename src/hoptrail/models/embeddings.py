"""Graph embeddings: a vector for each node and for each step, so a relation has one for each direction."""

import math
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

from hoptrail.models.score_functions import DISTANCES, compare, query, tail_bias


class LinkBatch(NamedTuple):
    """Queries, the candidates that they choose among, and which of those are right."""

    heads: Tensor
    steps: Tensor
    candidates: Tensor | None
    """None for every node."""
    log_chances: Tensor | None
    """Of each candidate's being in a batch."""
    rows: Tensor
    columns: Tensor
    """For each fact: its query, and its tail's place among the candidates."""


class Embeddings(nn.Module):
    def __init__(self, score: str, nodes: int, steps: int, dimensions: int) -> None:
        super().__init__()
        self.score = score
        self.nodes = nn.Parameter(torch.randn(nodes, dimensions).mul_(0.03))
        self.steps = nn.Parameter(torch.randn(steps, dimensions).mul_(0.1 if score == "transe" else 0.5))
        if score == "rotate":
            nn.init.uniform_(self.steps, -math.pi, math.pi)

    def loss(self, batch: LinkBatch, n3: float, dropout: float) -> Tensor:
        """Softmax cross-entropy of each fact's tail, plus the N3 penalty on the vectors that it uses."""
        if batch.candidates is None:
            heads, tails = self.nodes.index_select(0, batch.heads), self.nodes[:]
        else:  # the gradient then holds these rows alone
            used = functional.embedding(torch.cat([batch.heads, batch.candidates]), self.nodes, sparse=True)
            heads, tails = used.split([len(batch.heads), len(batch.candidates)])
        steps = self.steps.index_select(0, batch.steps)
        queries = query(torch, self.score, heads, steps)
        if dropout:
            queries = queries * torch.rand_like(queries).gt_(dropout).div_(1 - dropout)
        bias = tail_bias(self.score, tails) if self.score in DISTANCES else torch.zeros(len(tails))
        if batch.log_chances is not None:  # or common tails would be pushed down for being sampled often
            bias = bias - batch.log_chances
        scores = compare(self.score, queries, tails, bias)
        as_query = torch.bincount(batch.rows, minlength=len(heads)).float()
        as_tail = torch.bincount(batch.columns, minlength=len(tails)).float()
        with torch.no_grad():
            # The gradient is written out, since autograd would pass over this large matrix five times more.
            slopes = scores.softmax(dim=1).mul_(as_query[:, None])
            slopes.index_put_((batch.rows, batch.columns), torch.tensor(-1.0), accumulate=True)
            penalised = [(heads, as_query), (tails, as_tail), (steps, as_query)][
                : 2 + (self.score != "rotate")
            ]
            terms = [(each, each.abs().mul_(each).mul_(3 * n3 * uses[:, None])) for each, uses in penalised]
        parts = [_WithSlope.apply(*term) for term in [(scores, slopes), *terms]]  # type: ignore[no-untyped-call]
        return torch.stack(parts).sum()


class _WithSlope(torch.autograd.Function):
    """A term of the loss of which only the gradient is known. It must enter the loss unscaled."""

    @staticmethod
    def forward(context: torch.autograd.function.FunctionCtx, values: Tensor, slopes: Tensor) -> Tensor:
        context.save_for_backward(slopes)
        return values.new_zeros(())

    @staticmethod
    def backward(context: torch.autograd.function.FunctionCtx, _: Tensor) -> tuple[Tensor, None]:
        return context.saved_tensors[0], None  # type: ignore[attr-defined]
