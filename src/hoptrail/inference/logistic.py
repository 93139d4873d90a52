"""Logistic regression for a few features. It is fitted while answering, so it needs nothing but numpy."""

import numpy as np

from hoptrail.arrays import Array

_ROUNDS = 30


def chances(weights: Array, features: Array) -> Array:
    """The last weight is the intercept."""
    found: Array = 0.5 + 0.5 * np.tanh((features @ weights[:-1] + weights[-1]) / 2)
    return found


def fit(features: Array, is_right: Array) -> Array:
    """Newton's method. A unit normal prior keeps a handful of cases from giving certainty."""
    columns = np.column_stack([features, np.ones(len(features))])
    prior = np.append(np.ones(features.shape[1]), 0.1)
    weights = np.zeros(columns.shape[1])
    for _ in range(_ROUNDS):
        predicted = chances(weights, features)
        curvature = (columns.T * (predicted * (1 - predicted))) @ columns + np.diag(prior)
        change = np.linalg.solve(curvature, columns.T @ (is_right - predicted) - prior * weights)
        size = np.abs(change).max()
        weights += change / max(1, size / 2)  # a long step may overshoot
        if size < 1e-3:
            break
    return weights
