"""Trained embeddings as arrays, for predicting links without torch."""

from functools import cached_property
from pathlib import Path

import numpy as np

from hoptrail.arrays import Array, map_array, save_arrays
from hoptrail.inference import logistic
from hoptrail.models.score_functions import compare, query, tail_bias
from hoptrail.retrieval.links import query_keys

_SCORES_AT_ONCE = 8_000_000
_PROPOSALS = 3
_LEAST_GAPS = 30


class Vectors:
    def __init__(self, score: str, nodes: Array, steps: Array) -> None:
        self.score, self.nodes, self.steps = score, nodes, steps

    @classmethod
    def open(cls, folder: Path, score: str) -> "Vectors":
        return cls(score, map_array(folder, "nodes"), map_array(folder, "steps"))

    def save(self, folder: Path) -> None:
        save_arrays(folder, {"nodes": self.nodes, "steps": self.steps})

    @cached_property
    def _bias(self) -> Array:
        return tail_bias(self.score, self.nodes)

    def tail_scores(self, heads: Array, steps: Array) -> Array:
        """For each head and step, every node's score as the tail."""
        queries = query(np, self.score, self.nodes[heads], self.steps[steps])
        return compare(self.score, queries, self.nodes, self._bias)

    def portions(self, links: Array) -> list[Array]:
        """`links` in parts small enough for `tail_scores`."""
        return np.array_split(links, min(len(links), 1 + len(links) * len(self.nodes) // _SCORES_AT_ONCE))

    def proposals(self, heads: Array, steps: Array) -> tuple[Array, Array]:
        """For each head and step, the few likeliest tails other than the head, and their log odds."""
        scores = self.tail_scores(heads, steps)
        scores[np.arange(len(heads)), heads] = scores.min(axis=1) - 30
        count = min(_PROPOSALS, len(self.nodes))
        tails = np.argpartition(scores, -count, axis=1)[:, -count:]
        weights = np.exp(np.maximum(scores - scores.max(axis=1, keepdims=True), -30))
        shares = np.take_along_axis(weights, tails, axis=1) / weights.sum(axis=1, keepdims=True)
        return tails, np.log(shares / (1.001 - shares))


def calibrate(vectors: Vectors, held_out: Array, trained: Array) -> list[float] | None:
    """Logistic weights from a proposal's log odds to its chance of filling a gap, if there are gaps enough.

    A gap is a head and a step that have tails among the `held_out` links and none among the `trained` ones.
    """
    gaps = held_out[~np.isin(query_keys(held_out), query_keys(trained))]
    if len(gaps) < _LEAST_GAPS:
        return None
    missing = set(map(tuple, gaps.tolist()))
    odds, is_right = [], []
    for links in vectors.portions(np.unique(gaps[:, :2], axis=0)):
        tails, own = vectors.proposals(links[:, 0], links[:, 1])
        odds.append(own.reshape(-1, 1))
        for link, row in zip(links.tolist(), tails.tolist(), strict=True):
            is_right += [(*link, tail) in missing for tail in row]
    return logistic.fit(np.concatenate(odds), np.array(is_right)).tolist()  # type: ignore[no-any-return]


def embeddings_name(score: str) -> str:
    """What a KB's manifest calls the embeddings of a score function."""
    return f"embeddings-{score}"
