"""One layer of the question-aware graph convolution: equations 4 to 8."""

from typing import NamedTuple

import torch
from torch import Tensor, nn

from hoptrail.models.dropout import dropped


class Edges(NamedTuple):
    """The edges of a batch of subgraphs. Few nodes send anything, so those are listed apart."""

    senders: Tensor
    """Places among the nodes."""
    questions: Tensor
    """For each sender, the question whose subgraph it is in."""
    sources: Tensor
    """For each edge, a place among the senders."""
    steps: Tensor
    targets: Tensor


def activated(values: Tensor, dropout: float) -> Tensor:
    return dropped(values.relu(), dropout)


class Scorer(nn.Module):
    """FF(context; node) as one number: [contexts, c], [n, width] and each node's context -> [n]."""

    def __init__(self, context_width: int, width: int, dropout: float) -> None:
        super().__init__()
        self.context, self.node = nn.Linear(context_width, width), nn.Linear(width, width, bias=False)
        self.out, self.dropout = nn.Linear(width, 1), dropout

    def forward(self, contexts: Tensor, nodes: Tensor, owners: Tensor) -> Tensor:
        hidden = self.context(contexts).index_select(0, owners) + self.node(nodes)
        scores: Tensor = self.out(activated(hidden, self.dropout * self.training))
        return scores[:, 0]


class AttentionLayer(nn.Module):
    """h'_v = sum over (u, r) in N(v) of a_u W1 m_urv + W2 h_v

    m_urv = FF1(h_u; h_r; h_v)
    a_u = softmax over N(v) of FF2(e_q; h_u) + FF3(e_H; h_u)

    A matrix times joined vectors is a sum of products with each, and W1 can wait for the sum. So matrices
    are applied to nodes alone, and an edge costs only additions.
    """

    def __init__(self, steps: int, width: int, dropout: float, by_question: bool, by_entities: bool) -> None:
        super().__init__()
        self.steps, self.dropout = nn.Embedding(steps, width), dropout
        self.of_source, self.of_target = (nn.Linear(width, width, bias=False) for _ in range(2))
        self.of_step = nn.Linear(width, width)
        self.neighbours, self.own = (nn.Linear(width, width, bias=False) for _ in range(2))
        self.by_question = Scorer(width, width, dropout) if by_question else None
        self.by_entities = Scorer(width, width, dropout) if by_entities else None

    def forward(
        self, nodes: Tensor, edges: Edges, question: Tensor, entities: Tensor
    ) -> tuple[Tensor, Tensor]:
        """[nodes, width] and twice [questions, width] -> [nodes, width], and the attention, [edges]."""
        senders = nodes.index_select(0, edges.senders)
        steps, step_places = edges.steps.unique(return_inverse=True)
        messages = (
            self.of_source(senders).index_select(0, edges.sources)
            + self.of_step(self.steps(steps)).index_select(0, step_places)
            + self.of_target(nodes).index_select(0, edges.targets)
        )
        scores = senders.new_zeros(len(senders))
        for scorer, context in ((self.by_question, question), (self.by_entities, entities)):
            if scorer is not None:
                scores = scores + scorer(context, senders, edges.questions)
        attention = _softmax_by(scores[edges.sources], edges.targets, len(nodes))
        weighted = activated(messages, self.dropout * self.training) * attention[:, None]
        received = torch.zeros_like(nodes).index_add_(0, edges.targets, weighted)
        return self.neighbours(received) + self.own(nodes), attention


def _softmax_by(scores: Tensor, groups: Tensor, count: int) -> Tensor:
    peaks = scores.new_zeros(count).scatter_reduce_(0, groups, scores.detach(), "amax", include_self=False)
    weights = (scores - peaks[groups]).exp()
    return weights / scores.new_zeros(count).index_add_(0, groups, weights)[groups]
