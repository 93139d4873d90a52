from itertools import islice, repeat

import numpy as np
import pytest
import torch

from hoptrail.training import checkpoint
from hoptrail.training.devices import moved
from hoptrail.training.loop import fit, seeded, shuffled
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


def trained(path, interrupt_after=None):
    """The losses, the dev scores, the weights, and how many steps this call took."""
    with seeded(1):
        model = torch.nn.Sequential(torch.nn.Linear(3, 8), torch.nn.Dropout(0.3), torch.nn.Linear(8, 1))
        rows, taken = torch.randn(40, 3), []

        def loss_of(batch):
            if len(taken) == interrupt_after:
                raise KeyboardInterrupt
            taken.append(batch)
            return (model(rows[batch])[:, 0] - rows[batch].sum(dim=1)).square().mean()

        stopping = EarlyStopping(lambda: -model(rows).abs().mean().item(), every=5, patience=4)
        batches = shuffled(40, 8, np.random.default_rng(0))
        losses = fit(model, loss_of, batches, 30, 0.05, "", stopping=stopping, checkpoint=path)
    return losses, stopping.scores, [each.tolist() for each in model.parameters()], len(taken)


@pytest.mark.parametrize("step", [1, 5, 13])
def test_an_interrupted_run_ends_exactly_as_a_whole_one(tmp_path, monkeypatch, step):
    monkeypatch.setattr(checkpoint, "SECONDS_BETWEEN", 0)
    *whole, steps = trained(None)
    with pytest.raises(KeyboardInterrupt):
        trained(tmp_path / "checkpoint", step)
    assert trained(tmp_path / "checkpoint") == (*whole, steps - step)


def test_a_spoiled_checkpoint_starts_the_run_again(tmp_path):
    (tmp_path / "checkpoint").write_bytes(b"\0" * 100)
    assert trained(tmp_path / "checkpoint") == trained(None)


def test_each_place_comes_once_an_epoch():
    batches = islice(shuffled(10, 4, np.random.default_rng(0)), 3)
    assert sorted(np.concatenate(list(batches))) == list(range(10))


def test_batches_of_each_form_reach_the_device():
    from hoptrail.models.embeddings import LinkBatch
    from hoptrail.models.pair_encoder import TextBatch

    one, meta = torch.ones(1), torch.device("meta")
    assert moved(TextBatch(one, one, one), meta).mask.is_meta
    assert moved(LinkBatch(one, one, None, None, one, one), meta).rows.is_meta
