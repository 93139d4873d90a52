"""The subgraphs of many question-choice pairs as one graph."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor

from hoptrail.arrays import Array
from hoptrail.grounding.kernels import CHOICE, QUESTION
from hoptrail.grounding.subgraphs import PairGraph

MARKS = 3
"""What is known of a node beside its vector: whether the question names it, or the choice; its relevance."""


@dataclass(slots=True)
class GraphBatch:
    pairs: int
    owners: Tensor
    """[nodes]: the pair of each."""
    vectors: Tensor
    marks: Tensor
    """[nodes, MARKS]"""
    edges: Tensor
    """[2, edges]: sources and targets. Each fact gives an edge in each direction."""
    steps: Tensor
    """[edges]"""


def joined(graphs: Sequence[PairGraph], vectors: Array) -> GraphBatch:
    sizes = np.array([len(each.nodes) for each in graphs])
    nodes, roles, relevance, facts = (
        np.concatenate([getattr(each, name) for each in graphs])
        for name in ("nodes", "roles", "relevance", "facts")
    )
    firsts = np.repeat(sizes.cumsum() - sizes, [len(each.facts) for each in graphs])
    heads, relations, tails = facts[:, 0] + firsts, facts[:, 1].astype(np.int64), facts[:, 2] + firsts
    return GraphBatch(
        len(graphs),
        torch.as_tensor(np.repeat(np.arange(len(graphs)), sizes)),
        torch.as_tensor(vectors[nodes]).float(),
        torch.as_tensor(np.column_stack([roles & QUESTION > 0, roles & CHOICE > 0, relevance])),
        torch.as_tensor(np.block([[heads, tails], [tails, heads]])),
        torch.as_tensor(np.concatenate([2 * relations, 2 * relations + 1])),
    )
