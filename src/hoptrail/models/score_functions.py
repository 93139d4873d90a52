"""The four ways to score a fact from embeddings, for numpy arrays and torch tensors alike.

Each makes a query from a head and a step, and compares it with tails, so scoring is one matrix product:

    transe    -|h + r - t|^2           distmult   <h * r, t>
    rotate    -|h * exp(i r) - t|^2    complex    Re <h * r, conj(t)>

A complex vector is its real half followed by its imaginary half. RotatE's angles are a step's first half.
"""

from types import ModuleType
from typing import Any, TypeVar

SCORE_FUNCTIONS = ("distmult", "complex", "transe", "rotate")
DISTANCES = ("transe", "rotate")

Vectors = TypeVar("Vectors", bound=Any)


def query(library: ModuleType, score: str, heads: Vectors, steps: Vectors) -> Vectors:
    """[n, d] and [n, d] -> [n, d]. `library` is numpy or torch."""
    found: Vectors
    if score in ("transe", "distmult"):
        found = heads + steps if score == "transe" else heads * steps
        return found
    half = heads.shape[1] // 2
    real, imaginary, across, up = heads[:, :half], heads[:, half:], steps[:, :half], steps[:, half:]
    if score == "rotate":
        across, up = library.cos(across), library.sin(across)
    found = library.concatenate([real * across - imaginary * up, real * up + imaginary * across], axis=1)
    return found


def tail_bias(score: str, tails: Vectors) -> Vectors:
    """[m, d] -> [m]: the part of a score that depends on the tail alone."""
    bias: Vectors = -(tails * tails).sum(1) if score in DISTANCES else tails[:, 0] * 0
    return bias


def compare(score: str, queries: Vectors, tails: Vectors, bias: Vectors) -> Vectors:
    """[n, d], [m, d] and `tail_bias` -> [n, m].

    A distance lacks its term `-|query|^2`, which changes neither a row's order nor its softmax.
    """
    scores: Vectors = (2 * queries if score in DISTANCES else queries) @ tails.T
    scores += bias
    return scores
