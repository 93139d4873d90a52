from itertools import repeat

import torch

from hoptrail.training.loop import fit
from hoptrail.training.stopping import EarlyStopping


def test_early_stopping_waits_and_then_restores_the_best_weights():
    model, scores, seen = torch.nn.Linear(1, 1), iter([0.1, 0.5, 0.4, 0.3, 0.9]), []

    def score():
        assert not model.training
        seen.append(model.weight.item())
        return next(scores)

    stopping = EarlyStopping(score, every=2, patience=2)
    fit(model, lambda batch: model(batch).sum(), repeat(torch.ones(1)), 100, 0.1, "", stopping=stopping)
    assert (len(set(seen)), stopping.best, model.weight.item()) == (4, 0.5, seen[1])
