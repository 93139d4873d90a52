"""Filtered MRR and Hits@k of embeddings, over both directions of each fact."""

import numpy as np

from hoptrail.arrays import Array
from hoptrail.inference.vectors import Vectors
from hoptrail.retrieval.links import query_keys


def filtered_ranks(vectors: Vectors, asked: Array, known: Array) -> Array:
    """The rank of each asked link's tail among the nodes that are not `known` tails of its head and step.

    A tie counts as half a place.
    """
    known = known[np.isin(query_keys(known), query_keys(asked))]
    known = known[np.argsort(query_keys(known))]
    keys, ranks = query_keys(known), []
    for links in vectors.portions(asked):
        lows, highs = (np.searchsorted(keys, query_keys(links), side) for side in ("left", "right"))
        rows = vectors.tail_scores(links[:, 0], links[:, 1])
        for scores, tail, low, high in zip(rows, links[:, 2], lows, highs, strict=True):
            own = scores[tail]
            scores[known[low:high, 2]] = scores[tail] = -np.inf
            ranks.append(1 + np.count_nonzero(scores > own) + np.count_nonzero(scores == own) / 2)
    return np.array(ranks)


def link_scores(ranks: Array) -> dict[str, float]:
    hits = {f"hits_at_{k}": float(np.mean(ranks <= k)) for k in (1, 3, 10)}
    return {"mrr": float(np.mean(1 / ranks)), **hits}
