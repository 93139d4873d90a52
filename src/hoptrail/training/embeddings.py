"""Training graph embeddings: a softmax over every node, or over a sample where there are many."""

import math
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import numpy as np
import torch

from hoptrail.arrays import Array
from hoptrail.evaluation.link_prediction import filtered_ranks, link_scores
from hoptrail.graph.graph import Graph
from hoptrail.inference.vectors import Vectors, calibrate
from hoptrail.models.embeddings import Embeddings, LinkBatch
from hoptrail.models.settings import MOST_NODES_UNSAMPLED, EmbeddingSettings
from hoptrail.retrieval.links import links_of, query_keys
from hoptrail.training.loop import fit, seeded, shuffled

_TAILS_OF_A_QUERY = 16
_UNIFORM_NEGATIVES = 64
_LEAST_BATCHES_AN_EPOCH = 20
_MOST_HELD_OUT = 1000
_HELD_OUT_SHARE = 0.05
_FINISHING_SHARE = 0.2


def teach_embeddings(graph: Graph, settings: EmbeddingSettings, seed: int, folder: Path) -> dict[str, Any]:
    """Write vectors into `folder`, and give their scores and calibration on held-out facts."""
    links, facts = links_of(graph)
    numbers = np.random.default_rng(seed).permutation(np.unique(facts))
    is_held = np.isin(facts, numbers[: min(_MOST_HELD_OUT, int(_HELD_OUT_SHARE * len(numbers)))])
    held, rest = links[is_held], links[~is_held]
    trainer = EmbeddingTrainer(graph.node_count, 2 * len(graph.schema.relations), settings, seed)
    trainer.learn(rest, settings.epochs * (1 - _FINISHING_SHARE))
    card: dict[str, Any] = {"calibration": calibrate(trainer.vectors, held, rest)}
    if len(held):
        card["scores"] = link_scores(filtered_ranks(trainer.vectors, held, links))
    # The held-out facts are repeated, so that each is met about as often as the others have been.
    trainer.learn(
        np.concatenate([rest, *[held] * round(1 / _FINISHING_SHARE)]), settings.epochs * _FINISHING_SHARE
    )
    trainer.vectors.save(folder)
    return card


class EmbeddingTrainer:
    def __init__(self, nodes: int, steps: int, settings: EmbeddingSettings, seed: int) -> None:
        self._settings, self._chance = settings, np.random.default_rng(seed)
        with seeded(seed):
            self._model = Embeddings(settings.score, nodes, steps, settings.dimensions)
        self._optimizer = _RowAdagrad(self._model.parameters())

    @property
    def vectors(self) -> Vectors:
        model = self._model
        return Vectors(model.score, model.nodes.detach().numpy(), model.steps.detach().numpy())

    def learn(self, links: Array, epochs: float) -> None:
        """`links` are rows of head, step and tail. A second call goes on from the first."""
        settings, nodes = self._settings, len(self._model.nodes)
        batches: Iterator[LinkBatch]
        if nodes <= MOST_NODES_UNSAMPLED:
            links, bounds = _grouped(links[self._chance.permutation(len(links))])
            queries, batches = len(bounds) - 1, self._over_all(links, bounds)
        else:
            queries, batches = len(links), self._over_samples(links, nodes)
        steps = math.ceil(epochs * max(queries / settings.batch_size, _LEAST_BATCHES_AN_EPOCH))
        with seeded(int(self._chance.integers(2**32))):
            fit(
                self._model,
                lambda batch: self._model.loss(batch, settings.n3, settings.dropout),
                batches,
                steps,
                settings.learning_rate,
                f"Learning {settings.score} embeddings",
                optimizer=self._optimizer,
                clip=False,
                divisible=False,
            )

    def _over_all(self, links: Array, bounds: Array) -> Iterator[LinkBatch]:
        for chosen in shuffled(len(bounds) - 1, self._settings.batch_size, self._chance):
            firsts, sizes = bounds[chosen], bounds[chosen + 1] - bounds[chosen]
            rows = np.repeat(np.arange(len(chosen)), sizes)
            places = np.arange(len(rows)) + (firsts - sizes.cumsum() + sizes)[rows]
            heads, steps, queries, tails = map(
                torch.from_numpy, (links[firsts, 0], links[firsts, 1], rows, links[places, 2])
            )
            yield LinkBatch(heads, steps, None, None, queries, tails)

    def _over_samples(self, links: Array, nodes: int) -> Iterator[LinkBatch]:
        """A batch's candidates are its own tails and a few nodes drawn evenly."""
        size = self._settings.batch_size
        expected = size * np.bincount(links[:, 2], minlength=nodes) / len(links) + _UNIFORM_NEGATIVES / nodes
        log_chances = np.log(-np.expm1(-expected)).astype(np.float32)
        for chosen in shuffled(len(links), size, self._chance):
            drawn = np.concatenate([links[chosen, 2], self._chance.integers(nodes, size=_UNIFORM_NEGATIVES)])
            candidates, columns = np.unique(drawn, return_inverse=True)
            rows = np.arange(len(chosen))
            arrays = (
                links[chosen, 0],
                links[chosen, 1],
                candidates,
                log_chances[candidates],
                rows,
                columns[rows],
            )
            yield LinkBatch(*map(torch.from_numpy, arrays))


def _grouped(links: Array) -> tuple[Array, Array]:
    """Links by head and step, and where each query begins. Its tails then share one row of scores."""
    links = links[np.argsort(query_keys(links), kind="stable")]
    keys = query_keys(links)
    within = np.arange(len(links)) - np.searchsorted(keys, keys)
    return links, np.append(np.flatnonzero(within % _TAILS_OF_A_QUERY == 0), len(links))


class _RowAdagrad(torch.optim.Optimizer):
    """Adagrad with one sum of squares for each vector. A sparse gradient costs only its own rows."""

    def __init__(self, tables: Iterable[torch.Tensor]) -> None:
        super().__init__(tables, {"lr": 0.0})
        for table in self.param_groups[0]["params"]:
            self.state[table]["squares"] = torch.full((len(table),), 1e-10)

    @torch.no_grad()
    def step(self, closure: Any = None) -> Any:
        (group,) = self.param_groups
        for table in group["params"]:
            squares, slopes = self.state[table]["squares"], table.grad
            if slopes.is_sparse:  # left uncoalesced, which saves a sort
                rows, slopes = slopes._indices()[0], slopes._values()
                squares.index_add_(0, rows, slopes.square().mean(dim=1))
                table.index_add_(0, rows, slopes * (-group["lr"] * squares[rows, None].rsqrt()))
            else:
                squares += slopes.square().mean(dim=1)
                table.addcmul_(slopes, squares[:, None].rsqrt(), value=-group["lr"])
