"""A control for graph networks: it only counts the kinds of path from a question's concepts to a choice's."""

import torch
from torch import Tensor, nn

from hoptrail.models.pair_graphs import GraphBatch

_MOST_KINDS = 8191  # a prime, since kinds beyond it share rows


class PathCounts(nn.Module):
    """g = ReLU(Σ_k log(1 + n_k) w_k), over the kinds k of path of one or two steps: [pairs, width]."""

    def __init__(self, steps: int, width: int) -> None:
        super().__init__()
        self._steps = steps
        self.kinds = nn.Embedding(min(steps * (steps + 1), _MOST_KINDS), width)
        nn.init.normal_(self.kinds.weight, std=0.05)

    def forward(self, batch: GraphBatch) -> Tensor:
        pairs, kinds, counts = self.counted(batch)
        terms: Tensor = self.kinds(kinds) * counts.log1p()[:, None]
        return terms.new_zeros(batch.pairs, terms.shape[1]).index_add(0, pairs, terms).relu()

    def counted(self, batch: GraphBatch) -> tuple[Tensor, Tensor, Tensor]:
        """Each pair and kind that occurs, and how often."""
        (sources, targets), steps, size = batch.edges, batch.steps, self.kinds.num_embeddings
        leaves, arrives = batch.marks[sources, 0] > 0, batch.marks[targets, 1] > 0
        firsts, (middles, order) = leaves.nonzero()[:, 0], sources[arrives].sort(stable=True)
        begins = torch.searchsorted(middles, targets[firsts])
        spans = torch.searchsorted(middles, targets[firsts], right=True) - begins
        places = torch.arange(int(spans.sum())) + (begins - spans.cumsum(0) + spans).repeat_interleave(spans)
        firsts, lasts = firsts.repeat_interleave(spans), arrives.nonzero()[order[places], 0]
        goes_on = sources[firsts] != targets[lasts]
        firsts, lasts, direct = firsts[goes_on], lasts[goes_on], leaves & arrives
        kinds = torch.cat([steps[direct], (steps[firsts] + 1) * self._steps + steps[lasts]]) % size
        pairs = batch.owners[torch.cat([sources[direct], sources[firsts]])]
        cells, counts = (pairs * size + kinds).unique(return_counts=True)
        return cells // size, cells % size, counts
