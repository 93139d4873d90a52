"""The question-aware graph convolutional network: equations 1 to 10."""

from collections.abc import Iterator, Sequence
from functools import partial

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from hoptrail.arrays import Array
from hoptrail.graph.graph import Graph
from hoptrail.models.attention_layer import AttentionLayer, Edges, Scorer
from hoptrail.models.prediction import Chain, Prediction
from hoptrail.models.question_encoder import Query, QuestionEncoder, entity_vectors, pooled
from hoptrail.models.settings import GcnSettings
from hoptrail.retrieval.subgraph import END, LAST_STEP, MENTION, START, Subgraph, extract

_EDGES_AT_ONCE = 3000
_SHARE_OF_THE_BEST = 0.5


class QuestionGcn(nn.Module):
    """s_i = sigmoid(FF4(e_q; e_H; h_i)) for each node i of the question's subgraph.

    `table` holds the graph embeddings, which stay frozen and are scaled to length 1.
    """

    def __init__(self, graph: Graph, table: Array, words: int, settings: GcnSettings) -> None:
        super().__init__()
        self._graph, self._table, self._settings = graph, table, settings
        width, dropout, steps = settings.dimensions, settings.dropout, 2 * len(graph.schema.relations)
        self.encoder = QuestionEncoder(words, width, settings.encoder_layers, dropout)
        self.entity_keys = nn.Linear(width, width) if settings.pooling == "attention" else None
        self.layers = nn.ModuleList(
            AttentionLayer(steps, width, dropout, settings.question_attention, settings.entity_attention)
            for _ in range(settings.hops)
        )
        self.fusion = Scorer(2 * width, width, dropout)

    def forward(self, queries: Sequence[Query], subgraphs: Sequence[Subgraph]) -> tuple[Tensor, Tensor]:
        """The logits of all the subgraphs' nodes, end to end, and the attention, [layers, edges]."""
        question = self.encoder(queries)
        vectors, shares = entity_vectors(self._table, queries)
        keys = None if self.entity_keys is None else self.entity_keys(question)
        entities = pooled(functional.normalize(vectors, dim=2), shares, keys)
        owners, edges = _joined(subgraphs)
        nodes = torch.as_tensor(self._table[np.concatenate([each.nodes for each in subgraphs])])
        nodes, attention = functional.normalize(nodes, dim=1), []
        for layer in self.layers:
            nodes, weights = layer(nodes, edges, question, entities)
            attention.append(weights)
        return self.fusion(torch.cat([question, entities], dim=1), nodes, owners), torch.stack(attention)

    def loss(
        self, queries: Sequence[Query], answers: Sequence[Sequence[int]], subgraphs: Sequence[Subgraph]
    ) -> Tensor:
        """Binary cross-entropy, weighted so that a question's answers count as much as its other nodes."""
        labels = [np.isin(each.nodes, own) for each, own in zip(subgraphs, answers, strict=True)]
        weights = np.concatenate([1 / np.where(own, own.sum(), (~own).sum()) for own in labels])
        targets, scales = (torch.as_tensor(each).float() for each in (np.concatenate(labels), weights))
        logits, _ = self(queries, subgraphs)
        total = functional.binary_cross_entropy_with_logits(logits, targets, scales, reduction="sum")
        return total / len(queries)

    def predict(self, queries: Sequence[Query]) -> Iterator[Prediction]:
        waiting: list[tuple[Query, Subgraph]] = []
        for place, query in enumerate(queries, 1):
            waiting.append((query, extract(self._graph, query.starts, len(self.layers), self._settings.cap)))
            if place == len(queries) or sum(len(each.edges) for _, each in waiting) > _EDGES_AT_ONCE:
                yield from self._predict(*zip(*waiting, strict=True))
                waiting = []

    @torch.no_grad()
    def _predict(self, queries: Sequence[Query], subgraphs: Sequence[Subgraph]) -> list[Prediction]:
        logits, attention = (each.cpu() for each in self(queries, subgraphs))
        by_node = logits.split([len(each.nodes) for each in subgraphs])
        by_edge = attention.split([len(each.edges) for each in subgraphs], dim=1)
        predictions = []
        for query, subgraph, own, weights in zip(queries, subgraphs, by_node, by_edge, strict=True):
            chances, order = own.sigmoid().numpy(), own.argsort(descending=True, stable=True).numpy()
            order = order[~np.isin(subgraph.nodes[order], query.entities)]
            total = np.count_nonzero(chances[order] >= _SHARE_OF_THE_BEST * chances[order].max(initial=0))
            chains = partial(_chains, subgraph, _by_attention(subgraph, weights.numpy(), own.numpy()))
            predictions.append(Prediction(subgraph.nodes[order], chances[order], int(total), chains))
        return predictions


def _joined(subgraphs: Sequence[Subgraph]) -> tuple[Tensor, Edges]:
    """Each node's question, and the edges of all the subgraphs as one graph."""
    sizes = np.array([len(each.nodes) for each in subgraphs])
    owners = np.repeat(np.arange(len(sizes)), sizes)
    edges = np.concatenate(
        [
            each.edges + np.array([first, 0, first])
            for each, first in zip(subgraphs, sizes.cumsum() - sizes, strict=True)
        ]
    )
    senders, sources = np.unique(edges[:, 0], return_inverse=True)
    columns = (senders, owners[senders], sources, edges[:, 1].copy(), edges[:, 2].copy())
    return torch.as_tensor(owners), Edges(*map(torch.as_tensor, columns))


def _by_attention(subgraph: Subgraph, attention: Array, logits: Array) -> Array:
    """The walks, by the attention that carried a message along them to the last layer.

    Attention does not see relations, so two facts about the same nodes tie. Then the kind of walk whose
    nodes score best is the likelier meant.
    """
    firsts, lasts = subgraph.walk_edges.T
    carried = attention[-1, lasts] * np.where(subgraph.walks[:, LAST_STEP] < 0, 1, attention[0, firsts])
    ends, kinds = logits[np.searchsorted(subgraph.nodes, subgraph.walks[:, END])], subgraph.kinds
    return np.lexsort((-np.bincount(kinds, ends)[kinds] / np.bincount(kinds)[kinds], -carried.round(3)))


def _chains(subgraph: Subgraph, order: Array, node: int) -> list[Chain]:
    walks = order[subgraph.walks[order, END] == node]
    mentions, firsts = np.unique(subgraph.walks[walks, MENTION], return_index=True)
    return [
        Chain(mention, subgraph.walks.item(walk, START), subgraph.facts(walk), bool(subgraph.is_cut[walk]))
        for mention, walk in zip(mentions.tolist(), walks[firsts].tolist(), strict=True)
    ]
