"""EmbedKGQA, the paper's baseline: the question stands for a relation, and answering is link prediction."""

from collections.abc import Iterator, Sequence

import numpy as np
import torch
from torch import Tensor, nn

from hoptrail.arrays import Array
from hoptrail.graph.graph import Graph
from hoptrail.graph.kernels import connecting_steps
from hoptrail.models.prediction import Chain, Prediction
from hoptrail.models.question_encoder import Query, QuestionEncoder, entity_vectors, pooled
from hoptrail.models.score_functions import compare, query, tail_bias
from hoptrail.models.settings import QuestionSettings
from hoptrail.parallel import chunks
from hoptrail.retrieval.execute import Outcome, execute
from hoptrail.retrieval.reading import Branch, Reading
from hoptrail.retrieval.subgraph import Starts

_RANKED = 200
_SHARE_OF_THE_BEST = 0.2
_SCORES_AT_ONCE = 8_000_000
_HUB_SAMPLE = 200
_EDGES_OF_A_STEP = 50_000


class EmbedKgqa(nn.Module):
    """score(e_H, W e_q, t) for every node t, with the frozen graph embeddings in `table`."""

    _tails: Tensor
    _bias: Tensor

    def __init__(self, graph: Graph, table: Array, words: int, settings: QuestionSettings) -> None:
        super().__init__()
        self._graph, self._settings, self._table = graph, settings, np.array(table)
        self.register_buffer("_tails", torch.from_numpy(self._table), persistent=False)
        self.register_buffer("_bias", tail_bias(settings.score, self._tails), persistent=False)
        self._bias[list(graph.retired)] = -1e9
        self.encoder = QuestionEncoder(words, settings.dimensions, settings.encoder_layers, settings.dropout)
        self.relation = nn.Linear(settings.dimensions, settings.dimensions)
        self.log_sharpness = nn.Parameter(torch.zeros(()))  # a rotation has no scale of its own

    def forward(self, queries: Sequence[Query]) -> Tensor:
        """Log probabilities, [queries, nodes]. A query entity is no answer."""
        score, heads = self._settings.score, pooled(*entity_vectors(self._table, queries))
        asked = query(torch, score, heads, self.relation(self.encoder(queries)))
        scores = compare(score, asked, self._tails, self._bias) * self.log_sharpness.exp()
        scores[_cells([each.entities for each in queries])] = -1e9
        return scores.log_softmax(dim=1)

    def loss(self, queries: Sequence[Query], answers: Sequence[Sequence[int]]) -> Tensor:
        """Cross-entropy with an even share for each answer."""
        shares = torch.tensor([1 / len(own) for own in answers for _ in own])
        total: Tensor = -self(queries)[_cells(answers)] @ shares
        return total / len(queries)

    @torch.no_grad()
    def predict(self, queries: Sequence[Query]) -> Iterator[Prediction]:
        for some in chunks(queries, 1 + _SCORES_AT_ONCE // len(self._table)):
            best = self(some).topk(min(_RANKED, len(self._table)), dim=1)
            for each, nodes, shares in zip(
                some, best.indices.numpy(force=True), best.values.exp().numpy(force=True), strict=True
            ):
                total = int(np.count_nonzero(shares >= _SHARE_OF_THE_BEST * shares[0]))
                # Right answers split the probability between them, so together they show the confidence.
                chances = shares / shares[0] * shares[:total].sum()
                is_other = shares > 0  # not so for a query entity, or one whose facts were all removed
                finder = _ChainFinder(self._graph, each.starts, nodes[:total], self._settings.hops)
                yield Prediction(
                    nodes[is_other], chances[is_other], int(is_other[:total].sum()), finder.chains
                )


def _cells(columns: Sequence[Sequence[int]]) -> tuple[list[int], list[int]]:
    return [row for row, own in enumerate(columns) for _ in own], [each for own in columns for each in own]


class _ChainFinder:
    """The model sees no facts, so chains are sought afterwards, on the path that best fits its answers."""

    def __init__(self, graph: Graph, starts: Starts, answers: Array, hops: int) -> None:
        self._graph, self._starts, self._answers, self._hops = graph, starts, answers, hops
        self._followed: dict[Branch, tuple[float, Outcome]] = {}

    def chains(self, node: int) -> list[Chain]:
        chains = []
        for mention, starts in enumerate(self._starts):
            branches = [
                Branch(start, steps, False)
                for start in starts
                for padded in connecting_steps(self._graph.adjacency, start, node, _HUB_SAMPLE).tolist()
                if len(steps := tuple(step for step in padded if step >= 0)) <= self._hops
            ]
            branches.sort(key=lambda branch: (-self._follow(branch)[0], len(branch.steps), branch.steps))
            for branch in branches:
                outcome = self._follow(branch)[1]
                if len(places := np.flatnonzero(outcome.nodes == node)):
                    is_cut = len(self._answers) == _RANKED
                    chains.append(Chain(mention, branch.start, outcome.evidence(places.item(0)), is_cut))
                    break
        return chains

    def _follow(self, branch: Branch) -> tuple[float, Outcome]:
        if branch not in self._followed:
            outcome = execute(self._graph, Reading((branch,)), _EDGES_OF_A_STEP)
            fit = np.isin(self._answers, outcome.nodes).sum() / (len(self._answers) + len(outcome.nodes))
            self._followed[branch] = fit, outcome
        return self._followed[branch]
